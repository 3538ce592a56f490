"""A plan's tests, and their rules for H1."""
