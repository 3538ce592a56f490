"""Turns a plan and its results into blocks. All of a report's sentences are here."""
