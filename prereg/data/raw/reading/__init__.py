"""Finds a table's files, and reads them into one frame."""
