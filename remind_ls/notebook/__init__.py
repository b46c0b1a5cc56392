"""The verbs on whole notes: check, move and make them."""
