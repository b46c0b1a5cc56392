"""The index of front matter, and when each note was made and last changed."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.search.conditions import Condition
from remind_ls.syntax.properties.rows import PropertyRow

_FRONT_MATTER = """files f CROSS JOIN nodes n ON n.file_id = f.id
    AND n.removed_at IS NULL AND n.line = 0 AND n.type = 'preamble'"""


class StoredFrontMatter(NamedTuple):
    file_id: int
    path: str
    text: str
    shown: str
    """What memory shows of it, which a revision may have changed or emptied."""


class FileTimes(NamedTuple):
    """In seconds since 1970."""

    created: float
    modified: float


class Properties(Table):
    def set(self, file_id: int, rows: Sequence[PropertyRow]) -> None:
        self._rows("DELETE FROM properties WHERE file_id = ?", file_id)
        self._db.executemany(
            "INSERT INTO properties VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [(file_id, *row) for row in rows]
        )

    def front_matter(self, file_ids: Collection[int]) -> list[StoredFrontMatter]:
        rows = self._rows(
            f"""SELECT f.id, f.path, n.content, CASE WHEN role IS NULL THEN n.content
                                                     WHEN role = 'revised' THEN o.content ELSE '' END
                FROM {_FRONT_MATTER} LEFT JOIN overrides o ON node_key = n.key WHERE f.id IN {EACH}""",
            each(file_ids),
        )
        return list(map(StoredFrontMatter._make, rows))

    def front_matter_hashes(self) -> dict[int, int | None]:
        """By file. None where a revision bears on it."""
        source = f"{_FRONT_MATTER} LEFT JOIN overrides o ON node_key = n.key"
        return dict(self._at_once("f.id, iif(role IS NULL, n.hash, NULL)", source))

    def has(self, key: str, condition: Condition) -> bool:
        """Whether any row `p` of a property satisfies a condition."""
        query = f"SELECT 1 FROM properties p WHERE key = ? AND {condition.sql} LIMIT 1"
        return bool(self._value(query, key, *condition.parameters))

    def values(self, key: str, condition: Condition) -> list[str]:
        query = f"SELECT DISTINCT value FROM properties p WHERE key = ? AND type != 'null' AND {condition.sql}"
        return self._values(query, key, *condition.parameters)

    def firsts(self, key: str, condition: Condition) -> dict[int, tuple[str, str, float | None]]:
        """For each file, the type, the folded text and the number of a property's first value."""
        query = f"""SELECT file_id, type, folded, number, min(nth) FROM properties p
                    WHERE key = ? AND value != '' AND {condition.sql} GROUP BY file_id"""
        return {row[0]: row[1:4] for row in self._rows(query, key, *condition.parameters)}

    def name_counts(self) -> dict[str, int]:
        """How many notes have each spelling of a name."""
        source = "(SELECT name, count(DISTINCT file_id) AS notes FROM properties GROUP BY key, name)"
        return dict(self._at_once("name, notes", source))

    def value_counts(self, key: str) -> list[tuple[str, str, int]]:
        """The type, the spelling and the number of uses of each of a property's values."""
        source = "(SELECT type, value, count(*) AS uses FROM properties WHERE key = ? AND value != '' GROUP BY 1, 2)"
        return self._at_once("type, value, uses", source, key)

    def commonest_values(self, key: str, without_files: Iterable[int], limit: int) -> list[tuple[str, int]]:
        query = f"""SELECT value, count(*) FROM properties WHERE key = ? AND value != '' AND file_id NOT IN {EACH}
                    GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"""
        return self._rows(query, key, each(without_files), limit)

    def files_with(self, key: str) -> list[tuple[int, str]]:
        return self._rows("SELECT DISTINCT id, path FROM properties JOIN files ON id = file_id WHERE key = ?", key)

    def set_times(self, path: str, created: float, modified: float) -> None:
        """A file was made no later than any time at which it is known to have been there."""
        self._rows(
            """INSERT INTO file_times SELECT id, min(?1, ?2), ?2 FROM files WHERE path = ?3
               ON CONFLICT (file_id) DO UPDATE SET created = min(created, excluded.created), modified = ?2""",
            created,
            modified,
            path,
        )

    def carry_times(self, old_file_id: int, file_id: int) -> None:
        self._rows(
            "INSERT OR REPLACE INTO file_times SELECT ?, created, modified FROM file_times WHERE file_id = ?",
            file_id,
            old_file_id,
        )

    def times(self, file_ids: Iterable[int]) -> dict[int, FileTimes]:
        rows = self._rows(f"SELECT file_id, created, modified FROM file_times WHERE file_id IN {EACH}", each(file_ids))
        return {file_id: FileTimes(*times) for file_id, *times in rows}
