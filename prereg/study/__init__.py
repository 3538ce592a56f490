"""The public verbs, with a file for each."""
