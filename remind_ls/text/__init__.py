"""Text as such: bytes, lines, positions, differences, words and dates. It knows nothing of Markdown."""
