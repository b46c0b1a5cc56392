"""Where attachments have been moved. History lacks their bytes, so a rollback can only move them back."""

from collections.abc import Iterable

from remind_ls.store.connection import Table

Move = tuple[str, str]


class Moves(Table):
    def unversioned(self, path: str) -> list[str]:
        """The files at or under a path, now or earlier, of which history has no bytes."""
        return self._values(
            """SELECT path FROM files WHERE (path = ?1 OR (path >= ?1 || '/' AND path < ?1 || '0'))
               AND NOT EXISTS (SELECT 1 FROM versions WHERE file_id = files.id) ORDER BY path""",
            path,
        )

    def add(self, snapshot_id: int, moves: Iterable[Move]) -> None:
        self._db.executemany(
            "INSERT INTO moves (snapshot_id, source, destination) VALUES (?, ?, ?)",
            [(snapshot_id, *move) for move in moves],
        )

    def after(self, snapshot_id: int) -> list[tuple[int, str, str]]:
        """Each later move with its snapshot, in order."""
        return self._rows(
            "SELECT snapshot_id, source, destination FROM moves WHERE snapshot_id > ? ORDER BY id", snapshot_id
        )

    def latest(self) -> set[Move]:
        """Those of the last snapshot that has any."""
        query = "SELECT source, destination FROM moves WHERE snapshot_id = (SELECT max(snapshot_id) FROM moves)"
        return set(self._rows(query))
