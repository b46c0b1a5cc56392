"""The additions that have no row in `changes`.

A node to which nothing has happened since it was added says so itself, in `born_in`: its file, label and text are
still those of that moment. Its addition gets a row before its first other change does.
"""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.syntax.markdown.labels import label_of

BORN = "snapshots s CROSS JOIN nodes n ON n.key BETWEEN s.born_from AND s.born_to AND n.born_in = s.id"
"""Each such node `n`, found from its snapshot `s`."""
LAST_SNAPSHOT = "coalesce((SELECT snapshot_id FROM changes WHERE node_key = n.key ORDER BY id DESC LIMIT 1), n.born_in)"
"""The one that last changed the node `n`, or 0."""
HIDDEN = "WITH hidden (file_id, until) AS MATERIALIZED (SELECT CAST(key AS INTEGER), value FROM json_each(?))"
_VISIBLE = """CROSS JOIN files f ON f.id = n.file_id LEFT JOIN hidden ON hidden.file_id = n.file_id
    WHERE n.born_in > coalesce(until, 0)"""
_FOR_LABEL = "label, type, source_height, content"
# Added to a node's key, it gives the id of its addition, which so comes before each other change of a snapshot or node.
_FIRST_ID = -(2**40)


class Birth(NamedTuple):
    snapshot_id: int
    change_id: int
    node_id: str
    path: str
    line: int
    label: str
    text: str


class Births(Table):
    def record(self, snapshot_id: int, first_key: int) -> None:
        """Say that the nodes from this key on were stored with that `born_in`."""
        self._rows(
            """UPDATE snapshots SET born_from = min(coalesce(born_from, ?1), ?1),
               born_to = max(coalesce(born_to, 0), (SELECT max(key) FROM nodes)) WHERE id = ?2""",
            *(first_key, snapshot_id),
        )

    def write_out(self, keys: Iterable[int]) -> None:
        """Give the additions of these nodes their rows. Call it before the nodes change."""
        query = f"SELECT key, born_in, file_id, {_FOR_LABEL} FROM nodes WHERE key IN {EACH} AND born_in"
        rows = [(*row[:3], label_of(*row[3:])) for row in self._rows(query, each(keys))]
        if rows:
            self._db.executemany(
                f"""INSERT OR REPLACE INTO changes (id, node_key, snapshot_id, op, file_id, label, by_revision)
                    VALUES (?1 + {_FIRST_ID}, ?1, ?2, 'add', ?3, ?4, 0)""",
                rows,
            )
            self._rows(f"UPDATE nodes SET born_in = 0 WHERE key IN {EACH}", each(row[0] for row in rows))

    def keys(self, after: int, until: int) -> list[int]:
        return self._values(f"SELECT key FROM {BORN} WHERE s.id > ? AND s.id <= ?", after, until)

    def erase(self, file_id: int, until: int = 2**62) -> None:
        self._rows("UPDATE nodes SET born_in = 0 WHERE file_id = ? AND born_in BETWEEN 1 AND ?", file_id, until)

    def count(self, after: int, until: int, hidden: Mapping[int, int]) -> int:
        query = f"{HIDDEN} SELECT count(*) FROM {BORN} {_VISIBLE} AND s.id > ? AND s.id <= ?"
        return int(self._value(query, json.dumps(hidden), after, until))

    def between(self, after: int, until: int, limit: int, hidden: Mapping[int, int]) -> list[Birth]:
        """The first ones of these snapshots."""
        return self._births(BORN, hidden, "s.id > ? AND s.id <= ? ORDER BY s.id, key LIMIT ?", after, until, limit)

    def of_node(self, key: int, hidden: Mapping[int, int]) -> list[Birth]:
        return self._births("nodes n", hidden, "key = ?", key)

    def in_files(self, file_ids: Iterable[int], limit: int, hidden: Mapping[int, int]) -> list[Birth]:
        """The latest ones."""
        condition = f"n.file_id IN {EACH} AND removed_at IS NULL ORDER BY born_in DESC, key DESC LIMIT ?"
        return self._births("nodes n", hidden, condition, each(file_ids), limit)

    def _births(self, source: str, hidden: Mapping[int, int], condition: str, *parameters: object) -> list[Birth]:
        rows = self._rows(
            f"""{HIDDEN} SELECT born_in, key + {_FIRST_ID}, n.id, path, line, {_FOR_LABEL}
                FROM {source} {_VISIBLE} AND {condition}""",
            *(json.dumps(hidden), *parameters),
        )
        return [Birth._make((*row[:5], label_of(*row[5:]), row[-1])) for row in rows]
