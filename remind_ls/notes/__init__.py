"""The questions that an editor asks about a note. Each takes a `View` and changes nothing."""
