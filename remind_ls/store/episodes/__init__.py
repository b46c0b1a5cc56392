"""The index of episodes and concepts."""
