"""Obsidian's bases: their language, and the verb that runs one. Only `verb` and `blocks` are cheap to import."""
