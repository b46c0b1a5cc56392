"""Where a link leads, and the table of links."""
