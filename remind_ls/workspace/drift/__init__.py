"""Whether git has moved on from what an episode says: its branch, and the code that it names."""
