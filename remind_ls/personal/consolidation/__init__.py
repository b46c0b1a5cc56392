"""Turning what the user said in conversations into entries."""
