"""The verbs on the workspace and its database."""
