"""What is wrong with a note, and the quick fixes."""
