"""The Python API: the verbs as methods."""
