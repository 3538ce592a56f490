"""Observed summaries, and the steps that give each its estimate and SE."""
