"""The settings of coding agents: what we put there, how it is merged in and taken out, and how it is checked."""
