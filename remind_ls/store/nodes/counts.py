"""Queries over the whole workspace: counts, the graph, and checks of the database itself."""

from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.packs import Packs
from remind_ls.store.nodes.heat import Heat, cooled

_SHOWN = f"""nodes n LEFT JOIN overrides o ON node_key = key
             WHERE removed_at IS NULL AND coalesce(role, 'revised') = 'revised' AND n.file_id NOT IN {EACH}"""
_LINKS = f"""relations r CROSS JOIN nodes n ON n.id = source_id AND n.removed_at IS NULL
             WHERE style != 'definition' AND n.file_id NOT IN {EACH} AND coalesce(target_file_id, 0) NOT IN {EACH}"""
_DANGLING = "snapshot_id NOT IN (SELECT id FROM snapshots) OR node_key NOT IN (SELECT key FROM nodes)"

_DANGLING_BIRTH = "born_in AND born_in NOT IN (SELECT id FROM snapshots)"


class GraphEdge(NamedTuple):
    source: str
    target: str
    weight: float
    origin: str


class PendingEdge(NamedTuple):
    """A link that reaches nothing. The `target_` fields are what it says about its target."""

    source: str
    target_label: str
    target_note: str
    target_id: str
    weight: float
    origin: str


class Counts(Table):
    """`hidden` are the ids of files to leave out."""

    def by_type(self, hidden: Sequence[int]) -> list[tuple[str, int, int]]:
        """For each type, how many nodes memory shows, and their tokens."""
        return self._rows(
            f"SELECT type, count(*), sum(coalesce(o.tokens, n.tokens)) FROM {_SHOWN} GROUP BY type ORDER BY type",
            each(hidden),
        )

    def by_file(self, hidden: Sequence[int]) -> list[tuple[str, int, int]]:
        return self._rows(
            f"""SELECT (SELECT path FROM files WHERE id = n.file_id), count(*), sum(coalesce(o.tokens, n.tokens))
                FROM {_SHOWN} GROUP BY n.file_id ORDER BY 1""",
            each(hidden),
        )

    def texts_in(self, file_ids: Sequence[int]) -> int:
        """How many rows these files have in the search index: one for each node, and one for its revision."""
        return int(
            self._value(
                f"""SELECT count(*) + total(role = 'revised') FROM nodes n LEFT JOIN overrides ON node_key = key
                    WHERE removed_at IS NULL AND n.file_id IN {EACH}""",
                each(file_ids),
            )
        )

    def heat(self, hidden: Sequence[int]) -> list[tuple[float, bool]]:
        """The temperature and pin of every node that memory shows."""
        clock = Heat(self._db).clock()
        rows = self._rows(f"SELECT heat, heat_clock, pinned FROM {_SHOWN}", each(hidden))
        return [(cooled(heat, then, pinned, clock), bool(pinned)) for heat, then, pinned in rows]

    def by_origin(self, hidden: Sequence[int]) -> dict[str, int]:
        """How many links are resolved, by origin, and how many are pending."""
        state = "iif(target_kind IS NULL, 'pending', origin)"
        return dict(self._rows(f"SELECT {state}, count(*) FROM {_LINKS} GROUP BY 1 ORDER BY 1", *[each(hidden)] * 2))

    def edges(self, hidden: Sequence[int]) -> list[GraphEdge]:
        rows = self._rows(
            f"""SELECT source_id, target_id, max(weight), origin FROM {_LINKS} AND target_id IS NOT NULL
                GROUP BY source_id, target_id, origin""",
            *[each(hidden)] * 2,
        )
        return [GraphEdge(*row) for row in rows]

    def pending(self, hidden: Sequence[int]) -> list[PendingEdge]:
        rows = self._rows(
            f"""SELECT source_id, name || iif(fragment = '', '', '#' || fragment), source, node_id, max(weight), origin
                FROM {_LINKS} AND target_kind IS NULL GROUP BY 1, 2, 3, 4, 6""",
            *[each(hidden)] * 2,
        )
        return [PendingEdge(*row) for row in rows]

    def manual_edges_version(self) -> object:
        """Differs after an edge was added, removed or given another weight or target."""
        return self._rows("SELECT source_id, target_id, name, weight FROM relations WHERE file_id IS NULL")

    def pins_version(self) -> object:
        return self._rows("SELECT count(*), total(key), total(heat) FROM nodes WHERE removed_at IS NULL AND pinned")

    def orphans(self) -> int:
        return int(
            self._value(
                """SELECT count(*) FROM nodes n WHERE removed_at IS NULL AND parent_id IS NOT NULL
                   AND NOT EXISTS (SELECT 1 FROM nodes WHERE id = n.parent_id AND removed_at IS NULL)"""
            )
        )

    def dangling_changes(self) -> int:
        births = f"SELECT count(*) FROM nodes WHERE {_DANGLING_BIRTH}"
        return int(self._value(f"SELECT count(*) + ({births}) FROM changes WHERE {_DANGLING}"))

    def mend(self) -> None:
        """Drop the changes of snapshots or nodes that are gone, and give a cursor to a snapshot without one."""
        self._rows(f"DELETE FROM changes WHERE {_DANGLING}")
        Packs(self._db).erase_unused()
        self._rows(f"UPDATE nodes SET born_in = 0 WHERE {_DANGLING_BIRTH}")
        self._rows("UPDATE snapshots SET cursor_hash = lower(hex(randomblob(8))) WHERE length(cursor_hash) != 16")
        self._rows("REINDEX")
