"""Sets blocks in one format each. No writer knows any statistics."""
