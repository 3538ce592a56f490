"""JSON Schemas of the plan, the observations and the results."""
