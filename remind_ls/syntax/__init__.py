"""Text to blocks and links. Pure: nothing here reads a file, a database or a clock."""
