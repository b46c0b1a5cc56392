"""The verbs. Each is a function of a `Session` and its arguments that returns one JSON result."""
