"""Recording, importing and searching the messages of conversations."""
