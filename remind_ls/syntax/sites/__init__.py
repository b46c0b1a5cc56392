"""What site generators add to Markdown, and the plain values in their scripts."""
