"""Reading and writing episodes and concepts in the memory folder."""
