"""A concept and its note."""
