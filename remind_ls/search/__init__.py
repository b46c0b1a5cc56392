"""The verbs `search` and `similar`, and the ranker."""
