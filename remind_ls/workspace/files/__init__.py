"""Changing the user's files safely, and reading those that a caller names."""
