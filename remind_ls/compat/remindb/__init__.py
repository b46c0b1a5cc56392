"""remindb's MCP tools and resources."""
