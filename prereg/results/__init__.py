"""What prereg finds, as typed frozen data, and its JSON."""
