"""A document as a Word file, which is XML in a zip (ECMA-376)."""
