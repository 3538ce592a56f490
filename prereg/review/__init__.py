"""What a reviewer does: verify a report, or audit a manuscript."""
