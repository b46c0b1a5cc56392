"""The questions that an editor asks about a note."""
