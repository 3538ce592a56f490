"""Means, slopes and models of the rows that are left, and their descriptives."""
