"""From changed files to nodes and history in the store."""
