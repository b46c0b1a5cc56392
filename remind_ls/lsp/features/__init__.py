"""One module for each group of the protocol's language features."""
