"""Raw tables to the summaries that a report carries."""
