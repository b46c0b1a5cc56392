"""Where attachments have been moved. History lacks their bytes, so a rollback can only move them back."""

from collections.abc import Iterable
from typing import NamedTuple

from remind_ls.store.connection import Table

Move = tuple[str, str]


class MoveRow(NamedTuple):
    snapshot_id: int
    source: str
    destination: str
    stamp: str
    """Tells the file that was moved from another that takes its name later."""


class Moves(Table):
    def add(self, rows: Iterable[MoveRow]) -> None:
        self._db.executemany(f"INSERT INTO moves ({', '.join(MoveRow._fields)}) VALUES (?, ?, ?, ?)", rows)

    def between(self, after: int, until: int) -> list[MoveRow]:
        query = f"SELECT {', '.join(MoveRow._fields)} FROM moves WHERE snapshot_id > ? AND snapshot_id <= ? ORDER BY id"
        return [MoveRow(*row) for row in self._rows(query, after, until)]
