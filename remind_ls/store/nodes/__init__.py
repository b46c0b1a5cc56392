"""The tables of files, nodes, links, tags and heat."""
