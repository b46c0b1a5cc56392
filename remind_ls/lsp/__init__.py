"""The language server: convert a request, ask the core, convert the answer."""
