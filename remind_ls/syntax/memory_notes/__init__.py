"""How episodes and concepts are written in the notes of the memory folder."""
