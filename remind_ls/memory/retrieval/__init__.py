"""The parts of `memory.finding`."""
