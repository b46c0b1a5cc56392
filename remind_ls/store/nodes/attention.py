"""When each note was last read and edited, in calendar time. Heat, in contrast, counts a server's hours."""

from collections.abc import Iterable

from remind_ls.store.connection import EACH, Table, each

_LAST_USE = "max(edited_at, read_at)"
"""NULL for a note that is not dated yet, which so never passes for an old one."""


class Attention(Table):
    def set_edited(self, file_id: int, time: float | None) -> None:
        """With None, the note waits among the `undated`."""
        self._rows(
            "INSERT INTO attention VALUES (?1, ?2, 0) ON CONFLICT (file_id) DO UPDATE SET edited_at = ?2", file_id, time
        )

    def carry(self, old_file_id: int, file_id: int) -> None:
        self._rows(
            "INSERT OR REPLACE INTO attention SELECT ?, edited_at, read_at FROM attention WHERE file_id = ?",
            *(file_id, old_file_id),
        )

    def undated(self) -> list[str]:
        return self._values(
            """SELECT path FROM attention INDEXED BY attention_undated CROSS JOIN files ON id = file_id
               WHERE edited_at IS NULL AND present"""
        )

    def date(self, times: Iterable[tuple[str, float]]) -> None:
        """Say when the undated note at each path was edited."""
        self._db.executemany(
            """UPDATE attention SET edited_at = ?2
               WHERE file_id = (SELECT id FROM files WHERE path = ?1) AND edited_at IS NULL""",
            times,
        )

    def set_read(self, node_ids: Iterable[str], now: float) -> None:
        """For the notes that hold these nodes."""
        self._rows(
            f"UPDATE attention SET read_at = ? WHERE file_id IN (SELECT file_id FROM nodes WHERE id IN {EACH})",
            *(now, each(node_ids)),
        )

    def last_use(self, path: str) -> float | None:
        query = f"SELECT {_LAST_USE} FROM files CROSS JOIN attention ON file_id = id WHERE path = ? AND present"
        found: float | None = self._value(query, path)
        return found

    def unused_since(self, time: float, least_tokens: int, *, by_size: bool = False) -> list[str]:
        """The notes of some size that were last read or edited before a time, the longest ago or the largest first."""
        return self._values(
            f"""SELECT path FROM attention a CROSS JOIN files f ON f.id = a.file_id
                CROSS JOIN nodes n ON n.file_id = f.id AND removed_at IS NULL
                WHERE {_LAST_USE} < ? GROUP BY a.file_id HAVING sum(tokens) >= ?
                ORDER BY {"sum(tokens) DESC" if by_size else _LAST_USE}, path""",
            *(time, least_tokens),
        )

    def any_unused_since(self, time: float) -> bool:
        query = f"SELECT 1 FROM attention CROSS JOIN files ON id = file_id WHERE {_LAST_USE} < ? AND present LIMIT 1"
        return bool(self._value(query, time))

    def linking_files(self, path: str, limit: int, hidden_files: Iterable[int] = ()) -> int:
        """How many other files link to one, counted up to a limit."""
        query = f"""SELECT DISTINCT file_id FROM relations
                    WHERE target_file_id = (SELECT id FROM files WHERE path = ?) AND file_id != target_file_id
                    AND style != 'definition' AND file_id NOT IN {EACH} LIMIT ?"""
        return len(self._rows(query, path, each(hidden_files), limit))
