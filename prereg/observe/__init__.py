"""Observed summaries to the steps that give estimates."""
