"""The full-text and vector indexes."""
