"""The MCP server: convert, call the core, put the result into words."""
