"""A plan and its estimates to results."""
