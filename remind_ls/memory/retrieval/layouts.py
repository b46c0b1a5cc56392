"""Who stands next to whom in a note, and under which headings."""

from collections.abc import Iterable
from functools import cached_property

from remind_ls.memory.retrieval.index import Index


class Layout:
    def __init__(self, keys: list[int], depths: list[int]) -> None:
        self.keys, self._depths = keys, depths
        self.places = dict(zip(keys, range(len(keys)), strict=True))

    def neighbours(self, key: int, distance: int) -> tuple[int, int]:
        """The keys that far before and after a node, or 0."""
        at = self.places[key]
        before = self.keys[at - distance] if at >= distance else 0
        return before, self.keys[at + distance] if at + distance < len(self.keys) else 0

    def ancestors(self, key: int) -> list[int]:
        found, at = [], self.places[key]
        while (at := self._parents[at]) >= 0:
            found.append(self.keys[at])
        return found

    @cached_property
    def _parents(self) -> list[int]:
        depths, parents = self._depths, [-1] * len(self.keys)
        for at, depth in enumerate(depths):
            parent = at - 1
            while parent >= 0 and depths[parent] >= depth:
                parent = parents[parent]
            parents[at] = parent
        return parents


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
