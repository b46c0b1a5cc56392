"""Consolidating conversations: what holds everywhere goes to personal memory, and the rest to its project."""
