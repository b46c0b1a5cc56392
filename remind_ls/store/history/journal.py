"""What keeps writes to files safe: editors' leases on unsaved text, and the journal of a write."""

from collections.abc import Iterable
from typing import NamedTuple

from remind_ls.store.connection import Table


class Lease(NamedTuple):
    path: str
    holder: str
    author: str


class PendingWrite(NamedTuple):
    path: str
    before_hash: int | None
    data: bytes | None
    message: str
    author: str
    moved_to: str | None = None


class Journal(NamedTuple):
    steps: list[PendingWrite]
    steps_done: int
    """One more may have been made, but not yet counted."""
    base_snapshot: int
    """History has each file as it was before its step as of this snapshot."""


class Writes(Table):
    def leases(self) -> list[Lease]:
        return [Lease(*row) for row in self._rows("SELECT path, holder, author FROM leases")]

    def set_leases(self, holder: str, author: str, paths: Iterable[str]) -> None:
        self._rows("DELETE FROM leases WHERE holder = ?", holder)
        self._db.executemany("INSERT INTO leases VALUES (?, ?, ?)", [(path, holder, author) for path in paths])

    def pending(self) -> list[PendingWrite]:
        return [PendingWrite(*row) for row in self._rows("SELECT * FROM pending_writes ORDER BY rowid")]

    def journal(self) -> Journal:
        steps_done = self._value("SELECT value FROM meta WHERE key = 'journal steps done'")
        base = self._value(
            "SELECT coalesce((SELECT value FROM meta WHERE key = 'journal base'), max(id), 0) FROM snapshots"
        )
        return Journal(self.pending(), steps_done or 0, base)

    def begin(self, steps: Iterable[PendingWrite], base_snapshot: int) -> None:
        self.clear()
        self._db.executemany("INSERT INTO pending_writes VALUES (?, ?, ?, ?, ?, ?)", steps)
        self._rows("INSERT INTO meta VALUES ('journal base', ?)", base_snapshot)

    def set_steps_done(self, count: int) -> None:
        self._rows("INSERT OR REPLACE INTO meta VALUES ('journal steps done', ?)", count)

    def clear(self) -> None:
        self._rows("DELETE FROM pending_writes")
        self._rows("DELETE FROM meta WHERE key IN ('journal base', 'journal steps done')")
