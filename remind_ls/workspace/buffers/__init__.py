"""Unsaved text: an editor's open notes, laid over the store."""
