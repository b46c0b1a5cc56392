"""A look at a database that waits for nobody and changes nothing, for a hook. It imports none of the other tables."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.schema import APPLICATION_ID, MIGRATIONS
from remind_ls.store.search.fulltext import FullText, Translation
from remind_ls.store.search.words import SIZE_BITS, WAITING_FROM, Words
from remind_ls.syntax.query.parser import Term

_BUSY_SECONDS = 0.2
_MOST_MESSAGES = 300


class UnusableError(RemindError):
    """The database is missing, locked, damaged, or of another format or folder."""


class NoteBlock(NamedTuple):
    key: int
    id: str
    path: str
    line: int
    heading: str
    content: str
    """As its file has it."""
    shown: str
    updated_at: float


class Glance(Table):
    def __init__(self, db: sqlite3.Connection, language: str) -> None:
        super().__init__(db)
        self._words = Words(db)
        self._translation = Translation(self._words, language)
        self._in_messages = Translation(FullText(db, "message_words"), language)

    def version(self) -> list[object]:
        """Changes whenever a text, a name, a revision or a pin does."""
        return list(
            self._rows(
                f"""SELECT (SELECT id || cursor_hash || created_at FROM snapshots ORDER BY id DESC LIMIT 1),
                          (SELECT born_to FROM snapshots ORDER BY id DESC LIMIT 1),
                          (SELECT max(id) FROM changes), (SELECT value FROM meta WHERE key = 'names'), {WAITING_FROM},
                          (SELECT group_concat(key) FROM nodes WHERE removed_at IS NULL AND pinned)"""
            )[0]
        )

    def paths(self) -> list[str]:
        """Of every file that is or was there."""
        return [path for (path,) in self._at_once("path", "files")]

    def size(self) -> int:
        return self._words.totals()[0]

    def holding(self, word: str) -> set[int]:
        """The keys of the blocks that have a form of a word, in their text or in a revision of it."""
        return {abs(row >> SIZE_BITS) for row in self._words.matching(self._translation.of(Term((word,))))}

    def holding_in_a_row(self, words: Iterable[str]) -> set[int]:
        return {abs(row >> SIZE_BITS) for row in self._words.matching(f'"{" ".join(words)}"')}

    def keys_in(self, paths: Iterable[str], folder: str) -> set[int]:
        """Of the blocks of some files, and of all those in a folder."""
        files = f"SELECT id FROM files WHERE path IN {EACH} OR (path > ?2 || '/' AND path < ?2 || '0')"
        query = f"SELECT key FROM nodes WHERE removed_at IS NULL AND file_id IN ({files})"
        return set(self._values(query, each(paths), folder))

    def blocks(self, keys: Iterable[int]) -> list[NoteBlock]:
        """Those of them that are prose, and that no revision hides."""
        return self._blocks(f"n.key IN {EACH} AND n.type IN ('text', 'list', 'table')", each(keys))

    def blocks_under(self, folder: str) -> list[NoteBlock]:
        files = "SELECT id FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'"
        return self._blocks(f"n.file_id IN ({files}) AND n.type IN ('text', 'list', 'table', 'code')", folder)

    def pinned(self) -> list[NoteBlock]:
        return self._blocks("n.pinned AND n.type != 'preamble'")

    def changed_since(self, time: float, limit: int) -> list[str]:
        """The paths of the files that have changed since the first compile and since then, the latest first."""
        return self._values(
            """SELECT path FROM snapshots s CROSS JOIN versions v ON v.snapshot_id = s.id
               CROSS JOIN files f ON f.id = v.file_id
               WHERE s.created_at > ? AND s.id > (SELECT min(id) FROM snapshots) AND f.present
               GROUP BY f.id ORDER BY max(s.id) DESC, path LIMIT ?""",
            *(time, limit),
        )

    def typed_with(self, word: str, workspaces: Iterable[str], except_in: str, longest: int) -> list[int]:
        """The ids of the latest messages with a form of a word that the person typed, outside one conversation."""
        return self._values(
            f"""SELECT id FROM (SELECT rowid FROM message_words WHERE message_words MATCH ? ORDER BY rowid DESC
                                LIMIT {_MOST_MESSAGES}) AS found CROSS JOIN messages ON id = found.rowid
                WHERE role = 'user' AND source != 'ingest' AND workspace IN {EACH} AND conversation != ?
                AND length(content) <= ?""",
            *(self._in_messages.of(Term((word,))), each(workspaces), except_in, longest),
        )

    def messages(self, ids: Iterable[int]) -> list[tuple[int, str, float]]:
        """The id, text and time of each, the latest first."""
        query = f"SELECT id, content, created_at FROM messages WHERE id IN {EACH} ORDER BY created_at DESC, id DESC"
        return self._rows(query, each(ids))

    def _blocks(self, condition: str, *parameters: object) -> list[NoteBlock]:
        rows = self._rows(
            f"""SELECT n.key, n.id, path, n.line,
                       coalesce((SELECT p.content FROM nodes p WHERE p.id = n.parent_id AND p.type = 'heading'
                                 AND p.key NOT IN (SELECT node_key FROM overrides)), ''),
                       n.content, coalesce(o.content, n.content), n.updated_at
                FROM nodes n CROSS JOIN files f ON f.id = n.file_id LEFT JOIN overrides o ON o.node_key = n.key
                WHERE {condition} AND n.removed_at IS NULL AND coalesce(o.role, 'revised') = 'revised'
                ORDER BY path, n.line""",
            *parameters,
        )
        return list(map(NoteBlock._make, rows))


@contextmanager
def glance_at(path: Path, language: str, root: Path | None = None) -> Iterator[Glance]:
    """Every query inside sees the same state. Raises `UnusableError`, also for damage that a query meets."""
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        raise UnusableError(f"there is no database {path}")
    try:
        address = f"{path.as_uri()}?mode=rw"  # A read-only connection would leave its log files behind.
        with closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
            found = db.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
            if found != (APPLICATION_ID, len(MIGRATIONS)):
                raise UnusableError(f"{path} is not in this version's format")
            if root and db.execute("SELECT value FROM meta WHERE key = 'root'").fetchone() != (str(root),):
                raise UnusableError(f"{path} is not the index of {root}")
            yield Glance(db, language)
    except (sqlite3.Error, UnicodeError) as error:
        raise UnusableError(f"cannot read the database {path}: {error}") from error
