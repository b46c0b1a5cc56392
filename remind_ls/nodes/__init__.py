"""The verbs on nodes: read, pin, relate, rewrite, summarise and forget them."""
