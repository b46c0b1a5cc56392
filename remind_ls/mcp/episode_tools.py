"""Remind's tools."""

from remind_ls.mcp.tool import Tool

TOOLS: tuple[Tool, ...] = ()
