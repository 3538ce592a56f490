"""YAML with line numbers, typed and checked by a schema."""
