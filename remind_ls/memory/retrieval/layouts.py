"""Who stands next to whom in a note, and under which headings."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from remind_ls.memory.retrieval.index import Index


class Layout:
    def __init__(self, keys: list[int], depths: list[int]) -> None:
        self.keys, self._depths = keys, depths
        self.places = {key: at for at, key in enumerate(keys)}

    def around(self, at: int, reach: int) -> range:
        return range(max(at - reach, 0), min(at + reach + 1, len(self.keys)))

    def above(self, at: int) -> Iterator[int]:
        """The places of a node's ancestors, the nearest first."""
        while (at := self._parents[at]) >= 0:
            yield at

    @cached_property
    def _parents(self) -> list[int]:
        parents, open_ones = [], [(-1, 0)]
        for at, depth in enumerate(self._depths):
            while open_ones[-1][1] >= depth:
                open_ones.pop()
            parents.append(open_ones[-1][0])
            open_ones.append((at, depth))
        return parents


def layouts_of(index: Index, files: Iterable[int]) -> dict[int, Layout]:
    """Each file's nodes, without those that a revision hides."""
    hidden = {key for key in index.stand_ins if -key not in index.stand_ins}
    layouts = {}
    for file, (keys, depths) in index.session.store.places.layouts(files).items():
        if hidden and not hidden.isdisjoint(keys):
            depths = [depth for key, depth in zip(keys, depths, strict=True) if key not in hidden]
            keys = [key for key in keys if key not in hidden]
        layouts[file] = Layout(keys, depths)
    return layouts
