"""A report as HTML or PDF."""
