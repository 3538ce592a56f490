"""Recomputes a report from what it carries."""
