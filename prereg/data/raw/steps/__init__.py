"""The plan's exclusions, scores and joins, done to a table."""
