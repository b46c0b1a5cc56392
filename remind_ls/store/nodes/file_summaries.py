"""Figures and captions of each file, from which a caller picks the few files that it then reads."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.packs import OLD_TEXT

# A lead-in ends in a colon, or is a bold label.
_CAPTION = """CASE type WHEN 'heading' THEN {text}
    WHEN 'table' THEN substr({text}, 1, instr({text} || char(10), char(10)))
    WHEN 'kv' THEN substr({text}, 1, instr({text}, ':' || char(10)))
    WHEN 'text' THEN iif(substr({text}, -1) IN (':', '*'), substr({text}, -80), '') ELSE '' END"""


class FileFigures(NamedTuple):
    path: str
    temperature: float
    """Of its warmest node."""
    nodes: int
    """Those that memory shows, down to the depth that was asked for."""
    linked_from: int
    """How many other files link to it."""


class FileSummaries(Table):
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

    def captions(self, words: Sequence[str], file_ids: Sequence[int] | None) -> list[tuple[int, str]]:
        """Each heading, table header, lead-in or key of data, of now or of the past, that has one of these words.

        Each comes with its file. None means every file.
        """
        in_files = "" if file_ids is None else f"WHERE {{table}}.file_id IN {EACH}"
        ids = () if file_ids is None else (each(file_ids), each(file_ids))
        return self._rows(
            f"""WITH captions (file_id, caption) AS MATERIALIZED (
                    SELECT file_id, {_CAPTION.format(text="content")} FROM nodes {in_files.format(table="nodes")}
                    UNION ALL
                    SELECT c.file_id, {_CAPTION.format(text=OLD_TEXT)} FROM changes c
                    CROSS JOIN nodes ON key = node_key AND op = 'mod' {in_files.format(table="c")})
                SELECT DISTINCT file_id, caption FROM captions
                WHERE caption != '' AND ({" OR ".join(["caption LIKE ?"] * len(words))})""",
            *ids,
            *(f"%{word}%" for word in words),
        )
