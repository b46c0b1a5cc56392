"""The index of episodes and entities, and the text that waits to be ingested."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.episodes.changes import EpisodeChanges
from remind_ls.store.episodes.concepts import Concepts
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, Placed, read_entry
from remind_ls.syntax.memory_notes.merging import read_merged


class EpisodeRow(NamedTuple):
    id: str
    path: str
    line: int
    source: str
    created: float
    consolidated: bool
    node_id: str
    merged: str | None = None
    """Set where records of changes or a conflict bear on it, to what its `source` cannot tell about them."""
    written: str = ""
    """The lines of its note. Its `source` differs from these by the changes that records have made."""

    def read(self) -> EpisodeEntry:
        entry = read_entry(self.source, self.id, self.created)
        return read_merged(entry, self.merged) if self.merged else entry


class EntityRow(NamedTuple):
    id: str
    name: str
    mentions: int
    first_at: float


class BufferedText(NamedTuple):
    id: int
    text: str
    source: str
    added_at: float


_TAKEN_IN = "EXISTS (SELECT 1 FROM taken_in t WHERE t.episode_id = e.id AND t.mark = e.mark)"
_ACTIVE = "(e.type = 'task' AND e.status != 'done')"
_PENDING = f"NOT {_ACTIVE} AND NOT {_TAKEN_IN} AND e.side = ''"
_SEEN = f"NOT e.shadowed AND e.file_id NOT IN {EACH}"
_LIVE = f"e.deleted IS NULL AND {_SEEN}"
_SELECT = f"""
    SELECT e.id, path, e.line, e.source, e.created, {_TAKEN_IN} AND NOT {_ACTIVE},
           (SELECT id FROM nodes n WHERE n.file_id = e.file_id AND n.removed_at IS NULL AND n.line <= e.line
            ORDER BY n.line DESC LIMIT 1),
           (SELECT merged FROM merged_episodes m WHERE m.id = e.id AND NOT e.shadowed), coalesce(e.written, e.source)
    FROM episodes e CROSS JOIN files f ON f.id = e.file_id"""
_NAMING_CODE = """SELECT episode_key FROM mentions
    WHERE entity GLOB 'file:*' OR entity GLOB 'function:*' OR entity GLOB 'class:*'"""
_OLDEST_FIRST = "ORDER BY e.created, length(path), path, e.line"
_NEWEST_FIRST = "ORDER BY e.created DESC, length(path) DESC, path DESC, e.line DESC"


class Episodes(Table):
    """`hidden` has the ids of the files whose episodes the caller may not see."""

    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.concepts = Concepts(db)
        self.changes = EpisodeChanges(db)

    def set_file(self, file_id: int, entries: Sequence[Placed]) -> set[str]:
        """Returns the episodes that have come, gone or changed."""
        query = "SELECT id, coalesce(written, source), side, key, line FROM episodes WHERE file_id = ?"
        rows = self._rows(query, file_id)
        old = {(entry_id, source, side): (key, line) for entry_id, source, side, key, line in rows}
        new = []
        for placed in entries:
            key, line = old.pop((placed.entry.id, placed.source, placed.side), (None, None))
            if key is None:
                new.append(placed)
            elif line != placed.line:
                self._rows("UPDATE episodes SET line = ? WHERE key = ?", placed.line, key)
        if old:
            keys = each(key for key, _ in old.values())
            self._rows(f"DELETE FROM mentions WHERE episode_key IN {EACH}", keys)
            self._rows(f"DELETE FROM episodes WHERE key IN {EACH}", keys)
        for entry, line, source, side in new:
            times = [time.timestamp() for time in (entry.created, entry.updated, entry.deleted) if time]
            key = self._value(
                "INSERT INTO episodes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, NULL) RETURNING key",
                *(entry.id, file_id, line, entry.type, entry.status, times[0], max(times)),
                *(entry.deleted and times[-1], entry.mark, _said(entry.content), source, side),
            )
            self._db.executemany("INSERT INTO mentions VALUES (?, ?, ?)", [(i, key, n) for i, n in entry.entities])
        touched = {entry_id for entry_id, _, _ in old} | {placed.entry.id for placed in new}
        if touched:
            self._rows(
                f"""UPDATE episodes SET shadowed = key != (SELECT o.key FROM episodes o JOIN files f ON f.id = o.file_id
                    WHERE o.id = episodes.id ORDER BY o.changed DESC, length(path), path, o.line LIMIT 1)
                    WHERE id IN {EACH}""",
                each(touched),
            )
        return touched

    def show_as(self, entry: EpisodeEntry, source: str | None) -> None:
        """Have queries take an episode for this. With no `source`, it is as its note has it."""
        restore = "UPDATE episodes SET source = written, written = NULL WHERE id = ? AND written IS NOT NULL"
        self._rows(restore, entry.id)
        if source:
            self._rows(
                "UPDATE episodes SET written = source, source = ? WHERE id = ? AND NOT shadowed", source, entry.id
            )
        key = self._value(
            """UPDATE episodes SET type = ?, status = ?, deleted = ?, mark = ?, said = ?
               WHERE id = ? AND NOT shadowed RETURNING key""",
            *(entry.type, entry.status, entry.deleted and entry.deleted.timestamp()),
            *(entry.mark, _said(entry.content), entry.id),
        )
        self._rows("DELETE FROM mentions WHERE episode_key = ?", key)
        self._db.executemany("INSERT INTO mentions VALUES (?, ?, ?)", [(i, key, n) for i, n in entry.entities])

    def conflicted_file(self, episode_id: str) -> str:
        """A note in which git has a conflict over an episode, or over a record of a change to it."""
        query = """SELECT path FROM files WHERE id IN (SELECT file_id FROM episodes WHERE id = ?1 AND side != ''
                   UNION SELECT file_id FROM episode_changes WHERE episode_id = ?1 AND side != '') ORDER BY path"""
        return self._value(query, episode_id) or ""

    def _episodes(self, condition: str, *parameters: object) -> list[EpisodeRow]:
        return list(map(EpisodeRow._make, self._rows(f"{_SELECT} WHERE {condition}", *parameters)))

    def by_ids(self, ids: Iterable[str], hidden: Sequence[int]) -> list[EpisodeRow]:
        """Deleted ones too."""
        return self._episodes(f"e.id IN {EACH} AND {_SEEN} {_OLDEST_FIRST}", each(ids), each(hidden))

    def copies(self, episode_id: str) -> list[EpisodeRow]:
        return self._episodes("e.id = ?", episode_id)

    def ids_from(self, prefix: str, hidden: Sequence[int]) -> list[str]:
        query = f"SELECT id FROM episodes e WHERE id > ? AND id < ? || '~' AND {_SEEN} LIMIT 5"
        return self._values(query, prefix, prefix, each(hidden))

    def between(self, file_id: int, first: int, last: int) -> list[EpisodeRow]:
        """In a conflict, either side stands for the episode."""
        there = "SELECT id FROM episodes WHERE file_id = ?1 AND line BETWEEN ?2 AND ?3"
        condition = f"e.id IN ({there}) AND +e.file_id = ?1 AND e.deleted IS NULL AND NOT e.shadowed ORDER BY e.line"
        return self._episodes(condition, file_id, first, last)

    def ids_between(self, file_id: int, first: int, last: int) -> list[str]:
        """Of deleted episodes and of copies too."""
        query = "SELECT id FROM episodes WHERE file_id = ? AND line BETWEEN ? AND ? ORDER BY line"
        return self._values(query, file_id, first, last)

    def is_deleted(self, episode_id: str) -> bool:
        return bool(self._value("SELECT deleted FROM episodes WHERE id = ? AND NOT shadowed", episode_id))

    def any_in(self, file_id: int) -> bool:
        return bool(self._value("SELECT 1 FROM episodes WHERE file_id = ? LIMIT 1", file_id))

    def newest(
        self,
        hidden: Sequence[int],
        limit: int = -1,
        *,
        of_type: str | None = None,
        entity: str | None = None,
        status: str | None = None,
        since: float | None = None,
        until: float | None = None,
        pending: bool = False,
    ) -> list[EpisodeRow]:
        filters = {
            "e.type = ?": of_type,
            "e.key IN (SELECT episode_key FROM mentions WHERE entity = ?)": entity,
            "e.status = ?": status,
            "e.created >= ?": since,
            "e.created < ?": until,
        }
        used = {condition: value for condition, value in filters.items() if value is not None}
        condition = " AND ".join([*used, _LIVE, *[_PENDING] * pending])
        return self._episodes(f"{condition} {_NEWEST_FIRST} LIMIT ?", *used.values(), each(hidden), limit)

    def everything(self, hidden: Sequence[int]) -> list[EpisodeRow]:
        return self._episodes(f"{_SEEN} {_OLDEST_FIRST}", each(hidden))

    def deleted(self, hidden: Sequence[int], limit: int = -1) -> list[EpisodeRow]:
        return self._episodes(f"e.deleted IS NOT NULL AND {_SEEN} ORDER BY e.deleted DESC LIMIT ?", each(hidden), limit)

    def pending(self, hidden: Sequence[int], limit: int = -1) -> list[EpisodeRow]:
        return self._episodes(f"{_LIVE} AND {_PENDING} {_OLDEST_FIRST} LIMIT ?", each(hidden), limit)

    def consolidable(self, hidden: Sequence[int]) -> list[EpisodeRow]:
        """All but the active tasks, and the sources of deleted concepts."""
        unwanted = "SELECT episode_id FROM taken_in JOIN concepts c USING (file_id) WHERE c.deleted IS NOT NULL"
        condition = f"{_LIVE} AND NOT {_ACTIVE} AND e.side = '' AND e.id NOT IN ({unwanted})"
        return self._episodes(f"{condition} {_OLDEST_FIRST}", each(hidden))

    def count_pending(self, hidden: Sequence[int], *, path_part: str = "") -> int:
        query = f"SELECT count(*) FROM episodes e JOIN files f ON f.id = e.file_id WHERE {_LIVE} AND {_PENDING}"
        return int(self._value(f"{query} AND instr(path, ?)", each(hidden), path_part))

    def set_aside(self, hidden: Sequence[int], limit: int) -> list[EpisodeRow]:
        """The latest that were consolidated into no concept."""
        in_a_concept = "SELECT 1 FROM taken_in t JOIN concepts USING (file_id) WHERE t.episode_id = e.id"
        condition = f"{_LIVE} AND {_TAKEN_IN} AND NOT {_ACTIVE} AND NOT EXISTS ({in_a_concept})"
        return self._episodes(f"{condition} {_NEWEST_FIRST} LIMIT ?", each(hidden), limit)

    def has_said(self, content: str, hidden: Sequence[int]) -> bool:
        return bool(self._value(f"SELECT 1 FROM episodes e WHERE said = ? AND {_LIVE}", _said(content), each(hidden)))

    def saying(self, content: str, hidden: Sequence[int]) -> list[EpisodeRow]:
        """Those with this text, but for case, spaces and a full stop. The newest first."""
        return self._episodes(f"said = ? AND {_LIVE} {_NEWEST_FIRST} LIMIT 20", _said(content), each(hidden))

    def live_ids(self, hidden: Sequence[int]) -> set[str]:
        return set(self._values(f"SELECT id FROM episodes e WHERE {_LIVE}", each(hidden)))

    def sources_holding(self, text: str) -> list[str]:
        """Of deleted and private episodes too."""
        return self._values(
            """SELECT source FROM episodes WHERE instr(source, ?1)
               UNION ALL SELECT written FROM episodes WHERE instr(written, ?1)""",
            text,
        )

    def live_sources_from(self, time: float, hidden: Sequence[int], limit: int) -> list[str]:
        """Of the first episodes that were made at this time or later."""
        query = f"SELECT source FROM episodes e WHERE created >= ? AND {_LIVE} ORDER BY created LIMIT ?"
        return self._values(query, time, each(hidden), limit)

    def last_created_before(self, time: float, *, holding: str) -> float:
        """0 if no episode with this text in its source is that old."""
        query = "SELECT created FROM episodes WHERE created < ? AND instr(source, ?) ORDER BY created DESC LIMIT 1"
        return float(self._value(query, time, holding) or 0)

    def count_by_type(self, hidden: Sequence[int]) -> dict[str, int]:
        return dict(self._rows(f"SELECT type, count(*) FROM episodes e WHERE {_LIVE} GROUP BY 1", each(hidden)))

    def entities(self, hidden: Sequence[int], ids: Iterable[str] | None = None) -> list[EntityRow]:
        """The most mentioned first, each as it was first spelled."""
        rows = self._rows(
            f"""SELECT entity, name, count(*), min(created) FROM mentions CROSS JOIN episodes e ON e.key = episode_key
                WHERE {_LIVE} {"" if ids is None else f"AND entity IN {EACH}"} GROUP BY entity ORDER BY 3 DESC, 1""",
            each(hidden),
            *([] if ids is None else [each(ids)]),
        )
        return list(map(EntityRow._make, rows))

    def entity_ids(self) -> list[str]:
        """Those of deleted and private episodes too. It steps from one to the next, so it is quick."""
        return self._values(
            """WITH RECURSIVE steps (id) AS (SELECT min(entity) FROM mentions UNION ALL
               SELECT (SELECT min(entity) FROM mentions WHERE entity > id) FROM steps WHERE id IS NOT NULL)
               SELECT id FROM steps WHERE id IS NOT NULL"""
        )

    def about_code(self, entities: Iterable[str], paths: Iterable[str], hidden: Sequence[int]) -> list[EpisodeRow]:
        """Those that mention one of the entities, or a symbol or file while their source holds one of the paths."""
        named = f"SELECT episode_key FROM mentions WHERE entity IN {EACH}"
        holds_a_path = "EXISTS (SELECT 1 FROM json_each(?) p WHERE instr(e.source, p.value))"
        condition = f"e.key IN ({_NAMING_CODE}) AND (e.key IN ({named}) OR {holds_a_path}) AND {_LIVE}"
        return self._episodes(f"{condition} {_NEWEST_FIRST}", each(entities), each(paths), each(hidden))

    def first_about_code(self) -> float | None:
        """When the first episode that mentions a file or symbol was made."""
        time: float | None = self._value(f"SELECT min(created) FROM episodes WHERE key IN ({_NAMING_CODE})")
        return time

    def file_ids(self) -> set[int]:
        return set(self._values("SELECT id FROM files f WHERE EXISTS (SELECT 1 FROM episodes WHERE file_id = f.id)"))

    def nodes_holding(self, text: str) -> list[int]:
        return self._values("SELECT key FROM nodes WHERE removed_at IS NULL AND instr(content, ?)", text)

    def nodes_with_checkboxes(self) -> list[int]:
        return self._values(
            """SELECT key FROM nodes WHERE removed_at IS NULL AND type IN ('list', 'text')
               AND content GLOB '*[[][ xX/]] *'"""
        )

    def files_with_comments(self, file_ids: Iterable[int]) -> list[int]:
        """Those of these files that hold a `%%`."""
        return self._values(
            f"""SELECT DISTINCT file_id FROM nodes
                WHERE removed_at IS NULL AND file_id IN {EACH} AND instr(content, '%%')""",
            each(file_ids),
        )

    def buffer(self, text: str, source: str, now: float) -> None:
        self._rows("INSERT INTO ingested VALUES (NULL, ?, ?, ?)", text, source, now)

    def buffered(self) -> list[BufferedText]:
        return list(map(BufferedText._make, self._rows("SELECT * FROM ingested ORDER BY id")))

    def buffered_characters(self) -> int:
        return int(self._value("SELECT coalesce(sum(length(text) + 1) - 1, 0) FROM ingested"))

    def last_buffered_at(self) -> float | None:
        time: float | None = self._value("SELECT max(added_at) FROM ingested")
        return time

    def take_buffer_of(self, later: "Episodes") -> None:
        """In a copy from the past: what has been read since is not read again, and what still waits is not lost."""
        self.drop_buffered(later._value("SELECT seq FROM sqlite_sequence WHERE name = 'ingested'") or 0)
        self._db.executemany("INSERT INTO ingested VALUES (?, ?, ?, ?)", later.buffered())

    def drop_buffered(self, last_id: int) -> None:
        self._rows("DELETE FROM ingested WHERE id <= ?", last_id)


def _said(content: str) -> int:
    return content_hash(" ".join(content.lower().split()).rstrip("."))
