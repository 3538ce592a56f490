"""The reports' style sheets and script, and the starter plan."""
