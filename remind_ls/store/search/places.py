"""What search asks about many nodes at once: where they stand, and which of them a filter lets through."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each


class Narrowing(NamedTuple):
    files: frozenset[int] | None = None
    types: frozenset[str] | None = None
    pinned: bool | None = None
    heat: tuple[float, float] = (-1e300, 1e300)
    """The logarithm of the temperature is at least the first and under the second."""


_LOG_HEAT = "(warmth - iif(pinned, heat_clock, (SELECT decay FROM clock)))"
_NARROWED = f"""(?2 IS NULL OR type IN (SELECT value FROM json_each(?2))) AND (?3 IS NULL OR pinned = ?3)
                AND (?4 IS NULL OR {_LOG_HEAT} >= ?4 AND {_LOG_HEAT} < ?5)"""


class Places(Table):
    def files_of(self, keys: Iterable[int], narrowing: Narrowing) -> dict[int, int]:
        """The file of each of these nodes that is let through."""
        rows = self._rows(
            f"SELECT key, file_id FROM nodes WHERE key IN (SELECT value FROM json_each(?1)) AND {_NARROWED}",
            *(each(keys), *_parameters(narrowing)),
        )
        return {key: file for key, file in rows if narrowing.files is None or file in narrowing.files}

    def warmest(self, narrowing: Narrowing, limit: int) -> list[int]:
        """The keys of the warmest nodes that are let through and that memory shows."""
        return self._values(
            f"""SELECT key FROM nodes WHERE removed_at IS NULL AND {_NARROWED}
                AND (?1 IS NULL OR file_id IN (SELECT value FROM json_each(?1)))
                AND key NOT IN (SELECT node_key FROM overrides WHERE role != 'revised')
                ORDER BY round({_LOG_HEAT}, 6) DESC, file_id, line LIMIT ?6""",
            *(None if narrowing.files is None else each(narrowing.files), *_parameters(narrowing), limit),
        )

    def layouts(self, file_ids: Iterable[int]) -> dict[int, tuple[list[int], list[int]]]:
        """The keys of each file's nodes in reading order, and their depths."""
        rows = self._rows(
            """SELECT value, (SELECT json_group_array(key << 8 | min(depth, 255)) FROM (
                   SELECT key, depth FROM nodes WHERE file_id = value AND removed_at IS NULL ORDER BY line, nth))
               FROM json_each(?)""",
            each(file_ids),
        )
        packed = ((file_id, json.loads(nodes)) for file_id, nodes in rows)
        return {file_id: ([one >> 8 for one in nodes], [one & 255 for one in nodes]) for file_id, nodes in packed}

    def keys_in(self, file_ids: Iterable[int]) -> list[int]:
        return self._values(f"SELECT key FROM nodes WHERE file_id IN {EACH} AND removed_at IS NULL", each(file_ids))

    def tops(self, file_ids: Iterable[int]) -> list[int]:
        """The keys of the nodes that stand for these files."""
        query = f"SELECT key FROM files f CROSS JOIN nodes n ON n.id = top_id WHERE f.id IN {EACH}"
        return self._values(query, each(file_ids))

    def linked_from(self, file_id: int) -> set[int]:
        """The files that a file's links and manual edges lead to."""
        return set(
            self._values(
                """SELECT target_file_id FROM nodes n CROSS JOIN relations ON source_id = n.id
                   WHERE n.file_id = ? AND removed_at IS NULL AND target_file_id IS NOT NULL""",
                file_id,
            )
        )

    def hashes(self, keys: Iterable[int]) -> list[tuple[int, int]]:
        return self._rows(f"SELECT key, hash FROM nodes WHERE key IN {EACH}", each(keys))

    def openings(self, keys: Iterable[int]) -> list[tuple[int, str]]:
        """How the text that memory shows for each node begins."""
        return self._rows(
            f"""SELECT key, substr(iif(role = 'revised', o.content, n.content), 1, 80)
                FROM nodes n LEFT JOIN overrides o ON node_key = key WHERE key IN {EACH}""",
            each(keys),
        )

    def texts(self, keys: Iterable[int]) -> list[tuple[int, str]]:
        """What the index was given for these keys."""
        return self._rows(
            """SELECT key, content FROM nodes WHERE key IN (SELECT value FROM json_each(?1)) UNION ALL
               SELECT -node_key, content FROM overrides WHERE node_key IN (SELECT -value FROM json_each(?1))""",
            each(keys),
        )

    def stand_ins(self) -> dict[int, int | None]:
        """For each key in the index that a revision bears on, the node that its words find, if any.

        A summary is found by the words that it stands for. Rewritten or forgotten words are gone.
        """
        return dict(
            self._rows(
                """SELECT node_key, iif(r.kind = 'summary' AND role != 'forgotten', n.key, NULL) FROM overrides
                   CROSS JOIN revisions r ON r.id = revision_id CROSS JOIN nodes n ON n.id = owner_id
                   UNION ALL SELECT -node_key, node_key FROM overrides WHERE role = 'revised'"""
            )
        )

    def tagged(self, keys: Iterable[str]) -> list[tuple[int, str]]:
        """The files that use these folded tags, or tags nested under them, each with the spelling."""
        return self._rows(
            """SELECT DISTINCT file_id, name FROM json_each(?) CROSS JOIN tags t
               WHERE t.key >= value AND t.key < value || '0' AND (t.key = value OR t.key >= value || '/')""",
            each(keys),
        )


def _parameters(narrowing: Narrowing) -> tuple[object, ...]:
    heat = (None, None) if narrowing.heat == Narrowing().heat else narrowing.heat
    return None if narrowing.types is None else each(narrowing.types), narrowing.pinned, *heat
