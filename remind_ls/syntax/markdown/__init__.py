"""Markdown to blocks, links and an outline."""
