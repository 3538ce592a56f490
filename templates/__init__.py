"""Pages, figures and the starter plan."""
