"""Which paths have had their history erased. Git may still hold their past, and it must not come back from there."""

from collections.abc import Mapping
from hashlib import sha256

from remind_ls.store.connection import Table


class Purges(Table):
    def record(self, last_snapshots: Mapping[str, int]) -> None:
        """For each path, the snapshot before which nothing of it is known any more."""
        self._db.executemany(
            "INSERT INTO meta VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = max(value, excluded.value)",
            [(_key(path), snapshot_id) for path, snapshot_id in last_snapshots.items()],
        )

    def known_from(self, path: str) -> int:
        """That snapshot, or 0 for a path that was never purged."""
        recorded = self._value("SELECT value FROM meta WHERE key = ?", _key(path))
        # A purge by version 0.1.0 left only the text that it kept, under snapshot 0.
        kept = "SELECT 1 FROM versions WHERE snapshot_id = 0 AND file_id = (SELECT id FROM files WHERE path = ?)"
        return int(recorded or self._value(kept, path) or 0)


def _key(path: str) -> str:
    """A deleted note's name is erased with its text."""
    return f"purged {sha256(path.encode(errors='surrogatepass')).hexdigest()}"
