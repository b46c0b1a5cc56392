"""The properties in a note's front matter: their typed values, and their rows in the index."""
