"""A plan's quantities, and where each one's SE comes from."""
