"""What may be wrong in a table, with a file for each kind of doubt."""
