"""A plan's raw tables, their steps and their models."""
