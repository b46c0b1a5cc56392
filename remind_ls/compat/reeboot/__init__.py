"""Reeboot's MCP tools for personal memory."""
