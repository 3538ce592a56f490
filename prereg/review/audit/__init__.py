"""Bayes factors without a plan, and audits of printed ones."""
