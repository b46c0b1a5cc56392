"""Gathering episodes into concepts: by rule, with a model, or by the calling agent."""
