"""Plans for moves, renames and other edits. Planning writes nothing."""
