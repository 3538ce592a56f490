"""Raw tables to summaries: reading, steps, estimators and models."""
