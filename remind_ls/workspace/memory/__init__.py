"""Where the memory folder lies, and how it passes between a work tree and the repository."""
