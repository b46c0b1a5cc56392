"""The use and pins of personal entries, and the audit events."""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from remind_ls.store.connection import Table


class EntryRow(NamedTuple):
    target: str
    text: str
    said_at: float
    uses: float
    """As of `used_at`. They fade with time."""
    used_at: float
    pinned: bool = False
    gone_at: float | None = None
    archived: bool = False
    """It left for want of room, not because it was unwanted."""
    agent_may_unpin: bool = False


class Event(NamedTuple):
    type: str
    created_at: float
    author: str
    workspace: str
    snapshot_id: int | None
    payload: dict[str, Any]
    id: int = 0


class Entries(Table):
    def all(self) -> list[EntryRow]:
        return list(map(EntryRow._make, self._rows("SELECT * FROM entries")))

    def put(self, rows: Iterable[EntryRow]) -> None:
        self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def erase_absent(self, texts: Callable[[], Iterable[str]]) -> None:
        """Drop the rows of entries that none of the texts holds."""
        rows = self.all()
        if rows:
            present = " ".join("\n".join(texts()).split())  # An entry may be wrapped.
            absent = [row[:2] for row in rows if " ".join(row.text.split()) not in present]
            self._db.executemany("DELETE FROM entries WHERE target = ? AND text = ?", absent)


class Events(Table):
    def erase_texts(self, after_snapshot: int) -> None:
        """Who wrote when, and how much, stays."""
        self._rows(
            """UPDATE events SET payload = json_remove(payload, '$.content', '$.old_text', '$.changes', '$.archived')
               WHERE snapshot_id > ?""",
            after_snapshot,
        )

    def add(self, event: Event, pending_after: int | None = None) -> None:
        row = (*event[:5], json.dumps(event.payload, ensure_ascii=False), pending_after)
        self._rows("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)

    def has_pending(self) -> bool:
        return bool(self._value("SELECT 1 FROM events WHERE pending_after IS NOT NULL"))

    def settle(self, message_prefix: str) -> None:
        """Give each pending event the snapshot that its write made, or drop it if there is none."""
        self._rows(
            """UPDATE events SET snapshot_id = (SELECT min(id) FROM snapshots
                                                WHERE id > pending_after AND instr(message, ?) = 1)
               WHERE pending_after IS NOT NULL""",
            message_prefix,
        )
        self._rows("DELETE FROM events WHERE pending_after IS NOT NULL AND snapshot_id IS NULL")
        self._rows("UPDATE events SET pending_after = NULL WHERE pending_after IS NOT NULL")

    def latest(self, kind: str | None, limit: int) -> list[Event]:
        rows = self._rows(
            """SELECT type, created_at, author, workspace, snapshot_id, payload, id FROM events
               WHERE pending_after IS NULL AND type = coalesce(?, type) ORDER BY id DESC LIMIT ?""",
            *(kind, limit),
        )
        return [Event._make((*row[:5], json.loads(row[5]), row[6])) for row in rows]
