"""Results as a few lines for the terminal."""
