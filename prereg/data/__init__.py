"""What is learned after the plan: summaries, raw tables and answers to questions about them."""
