"""The search query language, and where a text matches a query."""
