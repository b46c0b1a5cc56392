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


class Writes(Table):
    def leases(self) -> list[Lease]:
        return [Lease(*row) for row in self._rows("SELECT path, holder, author FROM leases")]

    def set_leases(self, holder: str, author: str, paths: Iterable[str]) -> None:
        self._rows("DELETE FROM leases WHERE holder = ?", holder)
        self._db.executemany("INSERT INTO leases VALUES (?, ?, ?)", [(path, holder, author) for path in paths])

    def pending(self) -> list[PendingWrite]:
        return [PendingWrite(*row) for row in self._rows("SELECT * FROM pending_writes ORDER BY rowid")]

    def set_pending(self, writes: Iterable[PendingWrite]) -> None:
        self._rows("DELETE FROM pending_writes")
        self._db.executemany("INSERT INTO pending_writes VALUES (?, ?, ?, ?, ?, ?)", writes)
