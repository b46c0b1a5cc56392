"""HTML and data files to blocks. Their text is derived from the source, and they keep its line numbers."""
