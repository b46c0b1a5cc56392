"""What search asks about many nodes at once: where they stand, and which of them a filter lets through."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.births import LAST_SNAPSHOT
from remind_ls.store.search.conditions import Condition
from remind_ls.store.search.filters import EPISODES_IN_NODE, LOG_HEAT
from remind_ls.store.search.note_filters import has_checkbox, has_word, link_names
from remind_ls.syntax.names import fold


class NodeOrigin(NamedTuple):
    """The episodes or the concept that a node is part of, and the snapshot that last changed its text."""

    episodes: int
    episode_id: str | None
    """That of any one of them."""
    episode_created: float | None
    concept_id: str | None
    snapshot_id: int | None
    message: str | None
    author: str | None
    git_head: str | None
    changed_at: float | None


class Places(Table):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        db.create_function("fold", 1, fold, deterministic=True)  # SQLite's own lower() knows only ASCII.
        db.create_function("has_checkbox", 1, has_checkbox, deterministic=True)
        db.create_function("has_word", 2, has_word, deterministic=True)
        db.create_function("link_names", 2, link_names, deterministic=True)

    def files_of(self, keys: Iterable[int], condition: Condition) -> dict[int, int]:
        """The file of each of these nodes that satisfies a condition."""
        rows = self._rows(
            f"""SELECT n.key, f.id FROM nodes n CROSS JOIN files f ON f.id = n.file_id
                WHERE n.key IN {EACH} AND ({condition.sql})""",
            each(keys),
            *condition.parameters,
        )
        return dict(rows)

    def files_passing(self, file_ids: Iterable[int], condition: Condition) -> set[int]:
        """Those of these files in which a node satisfies a condition."""
        query = f"""SELECT j.value FROM json_each(?) j WHERE EXISTS (
                        SELECT 1 FROM files f CROSS JOIN nodes n ON n.file_id = f.id
                        WHERE f.id = j.value AND n.removed_at IS NULL AND {condition.sql})"""
        return set(self._values(query, each(file_ids), *condition.parameters))

    def warmest(self, condition: Condition, limit: int) -> list[int]:
        """The keys of the warmest nodes that satisfy a condition and that no revision hides."""
        return self._values(
            f"""SELECT n.key FROM files f CROSS JOIN nodes n ON n.file_id = f.id
                WHERE n.removed_at IS NULL AND {condition.sql}
                AND n.key NOT IN (SELECT node_key FROM overrides WHERE role != 'revised')
                ORDER BY round({LOG_HEAT}, 6) DESC, f.id, n.line LIMIT ?""",
            *condition.parameters,
            limit,
        )

    def origins(self, keys: Iterable[int]) -> dict[int, NodeOrigin]:
        rows = self._rows(
            f"""SELECT n.key, (SELECT count(*) FROM {EPISODES_IN_NODE}), (SELECT e.id FROM {EPISODES_IN_NODE}),
                       (SELECT e.created FROM {EPISODES_IN_NODE}), c.id,
                       s.id, s.message, s.author, s.git_head, s.created_at
                FROM nodes n LEFT JOIN concepts c ON c.file_id = n.file_id
                LEFT JOIN snapshots s ON s.id = {LAST_SNAPSHOT}
                WHERE n.key IN {EACH}""",
            each(keys),
        )
        return {row[0]: NodeOrigin._make(row[1:]) for row in rows}

    def any_holds_memories(self, file_ids: Iterable[int]) -> bool:
        """Whether one of these files has an episode, or is a concept."""
        query = """SELECT 1 FROM json_each(?) WHERE EXISTS (SELECT 1 FROM episodes WHERE file_id = value)
                   OR EXISTS (SELECT 1 FROM concepts WHERE file_id = value) LIMIT 1"""
        return bool(self._value(query, each(set(file_ids))))

    def episode_ids(self, keys: Iterable[int]) -> list[str]:
        """Those of the episodes in these nodes, in the order of the nodes."""
        query = f"""SELECT e.id FROM json_each(?) j CROSS JOIN nodes n CROSS JOIN {EPISODES_IN_NODE}
                    AND n.key = j.value ORDER BY j.key, e.line"""
        return self._values(query, each(keys))

    def layouts(self, file_ids: Iterable[int]) -> dict[int, tuple[list[int], list[int], list[int]]]:
        """The keys of each file's nodes in reading order, their depths, and their lengths in characters."""
        rows = self._rows(
            """SELECT value, (SELECT json_group_array((key << 24) + (min(depth, 255) << 16) + min(size, 65535)) FROM (
                   SELECT key, depth, length(content) AS size FROM nodes
                   WHERE file_id = value AND removed_at IS NULL ORDER BY line, nth))
               FROM json_each(?)""",
            each(file_ids),
        )
        layouts = {}
        for file_id, array in rows:
            packed = json.loads(array)
            layouts[file_id] = (
                [number >> 24 for number in packed],
                [number >> 16 & 255 for number in packed],
                [number & 65535 for number in packed],
            )
        return layouts

    def keys_in(self, file_ids: Iterable[int]) -> list[int]:
        query = f"SELECT json_group_array(key) FROM nodes WHERE file_id IN {EACH} AND removed_at IS NULL"
        keys: list[int] = json.loads(self._value(query, each(file_ids)))
        return keys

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

    def beginnings(self, keys: Iterable[int], length: int) -> list[tuple[int, str]]:
        """How the text that memory shows for each node begins."""
        return self._rows(
            f"""SELECT key, substr(iif(role = 'revised', o.content, n.content), 1, ?)
                FROM nodes n LEFT JOIN overrides o ON node_key = key WHERE key IN {EACH}""",
            length,
            each(keys),
        )

    def files(self, keys: Iterable[int]) -> dict[int, int]:
        return dict(self._rows(f"SELECT key, file_id FROM nodes WHERE key IN {EACH}", each(keys)))

    def with_episodes(self, file_ids: Iterable[int]) -> set[int]:
        query = "SELECT j.value FROM json_each(?) j WHERE EXISTS (SELECT 1 FROM episodes WHERE file_id = j.value)"
        return set(self._values(query, each(file_ids)))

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
                   CROSS JOIN nodes n ON n.id = owner_id LEFT JOIN revisions r ON r.id = revision_id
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
