"""Remind's commands, MCP tools and Python interface."""
