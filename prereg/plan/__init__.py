"""YAML to an immutable Plan."""
