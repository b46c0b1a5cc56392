"""Who stands next to whom in a note, and under which headings."""

from collections.abc import Iterable

from remind_ls.search.index import Index


class Layout:
    def __init__(self, keys: list[int], depths: list[int]) -> None:
        self.keys, self._depths = keys, depths
        self.places = dict(zip(keys, range(len(keys)), strict=True))
        self._parents: list[int] = []

    def neighbours(self, key: int, distance: int) -> tuple[int, int]:
        """The keys that far before and after a node, or 0."""
        at = self.places[key]
        before = self.keys[at - distance] if at >= distance else 0
        return before, self.keys[at + distance] if at + distance < len(self.keys) else 0

    def heads_a_section(self, key: int) -> bool:
        at = self.places[key]
        return at + 1 < len(self.keys) and self._depths[at + 1] > self._depths[at]

    def ancestors(self, key: int) -> list[int]:
        found, at = [], self.places[key]
        depths, parents = self._depths, self._parents
        for child in range(len(parents), at + 1):  # Only as far into the note as has been asked for.
            parent = child - 1
            while parent >= 0 and depths[parent] >= depths[child]:
                parent = parents[parent]
            parents.append(parent)
        while (at := parents[at]) >= 0:
            found.append(self.keys[at])
        return found


class Layouts(dict[int, Layout]):
    """By file, without the nodes that a revision hides."""

    def __init__(self, index: Index) -> None:
        self._places = index.session.store.places
        self._hidden = {key for key in index.stand_ins if -key not in index.stand_ins}

    def load(self, files: Iterable[int]) -> None:
        for file, (keys, depths) in self._places.layouts(set(files) - self.keys()).items():
            if self._hidden and not self._hidden.isdisjoint(keys):
                depths = [depth for key, depth in zip(keys, depths, strict=True) if key not in self._hidden]
                keys = [key for key in keys if key not in self._hidden]
            self[file] = Layout(keys, depths)
