"""Figures for each file, from which an overview picks the few files that it then reads."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each


class FileFigures(NamedTuple):
    path: str
    temperature: float
    """Of its warmest node."""
    nodes: int
    """Those that memory shows, down to the depth that was asked for."""
    linked_from: int
    """How many other files link to it."""


class Survey(Table):
    def files(self, depth: int, clock: float, hidden: Iterable[int]) -> list[FileFigures]:
        """The files that have nodes, apart from the hidden ones, whose links do not count either."""
        left_out = each(hidden)
        linked_from = dict(
            self._rows(
                f"""SELECT target_file_id, count(DISTINCT file_id) FROM relations
                    WHERE target_file_id != file_id AND file_id NOT IN {EACH} GROUP BY target_file_id""",
                left_out,
            )
        )
        rows = self._rows(
            f"""SELECT id, path, heat, shallow FROM (
                SELECT file_id, max(warmth - iif(pinned, heat_clock, ?)) AS heat, sum(depth <= ?) AS shallow
                FROM nodes WHERE removed_at IS NULL GROUP BY file_id
                ) CROSS JOIN files ON id = file_id WHERE id NOT IN {EACH}""",
            *(clock, depth, left_out),
        )
        return [
            FileFigures(path, math.exp(min(heat, 0.0)), count, linked_from.get(file_id, 0))
            for file_id, path, heat, count in rows
        ]

    def linked_files(self, hidden: Iterable[int]) -> set[int]:
        """The files that link to another, or that another links to."""
        rows = self._rows(
            f"""SELECT DISTINCT file_id, target_file_id FROM relations
                WHERE target_file_id != file_id AND file_id NOT IN {EACH} AND target_file_id NOT IN {EACH}""",
            *[each(hidden)] * 2,
        )
        return {file_id for row in rows for file_id in row}

    def revised_files(self) -> set[str]:
        """The files in which a revision hides nodes, so that their figures may be too high."""
        return set(
            self._values("SELECT DISTINCT path FROM overrides CROSS JOIN files ON id = file_id WHERE role != 'revised'")
        )
