"""The reports' styles and script, and the starter plan."""
