"""The order of a note's blocks, and the headings above each."""

from collections.abc import Sequence


class Layout:
    def __init__(self, keys: list[int], depths: list[int], lengths: Sequence[float] = ()) -> None:
        self.keys = keys
        """In reading order."""
        self.positions = dict(zip(keys, range(len(keys)), strict=True))
        self.lengths = lengths
        """Those of the blocks, roughly, in characters. Only a note's layout has them."""
        self._depths = depths
        self._parents: list[int] = []

    def neighbours(self, key: int, distance: int) -> tuple[int, int]:
        """The keys that far before and after a node, or 0 where the note ends."""
        position = self.positions[key]
        before = self.keys[position - distance] if position >= distance else 0
        after = self.keys[position + distance] if position + distance < len(self.keys) else 0
        return before, after

    def heads_a_section(self, key: int) -> bool:
        position = self.positions[key]
        return position + 1 < len(self.keys) and self._depths[position + 1] > self._depths[position]

    def ancestors(self, key: int) -> list[int]:
        position = self.positions[key]
        depths, parents = self._depths, self._parents
        for child in range(len(parents), position + 1):  # Only as far into the note as has been asked for.
            parent = child - 1
            while parent >= 0 and depths[parent] >= depths[child]:
                parent = parents[parent]
            parents.append(parent)
        found = []
        position = parents[position]
        while position >= 0:
            found.append(self.keys[position])
            position = parents[position]
        return found
