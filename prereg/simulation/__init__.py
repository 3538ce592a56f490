"""Sample size and the chance of each verdict, by simulation."""
