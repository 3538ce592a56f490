"""Bytes to cells, for each format of file."""
