"""Every version of every note, byte for byte.

A file's newest version is stored whole and each older one as a delta from the next, so a save costs
the same however long the history is.

A note that came with many others has nodes that hold nearly all its bytes. Its first version leans on them: it stores
only what their texts lack, until there is a newer version or one of those texts is about to change.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from remind_ls.store.connection import Table, each
from remind_ls.store.history import deltas

# Bounds the work of reading an old version.
_LONGEST_CHAIN = 500
_WHOLE = "data, first_key, last_key"


def leaning_on(texts: Iterable[str], data: bytes) -> bytes:
    """What a version stores of its bytes, given the texts of the nodes from its `first_key` to its `last_key`."""
    return deltas.make_delta(data, _joined(texts))


def _joined(texts: Iterable[str]) -> bytes:
    return "\n".join(texts).encode()


class Versions(Table):
    def add(self, file_id: int, snapshot_id: int, data: bytes | None, renamed_from: int | None = None) -> None:
        """Record a file's new bytes, or with None its removal."""
        rows = self._rows(
            f"""SELECT id, deltas_before, snapshot_id, {_WHOLE} FROM versions WHERE file_id = ?
               ORDER BY snapshot_id DESC LIMIT 1""",
            file_id,
        )
        latest_id, deltas_before, latest_snapshot, packed, *keys = rows[0] if rows else (0, 0, None, None)
        if latest_snapshot == snapshot_id:
            self.drop(file_id, snapshot_id - 1, snapshot_id)
            self.add(file_id, snapshot_id, data, renamed_from)
            return
        if packed is None and data is None:
            return
        chain = 0
        if packed is not None and data is not None and deltas_before < _LONGEST_CHAIN:
            with suppress(deltas.UnreadableError):  # Damage to the past must not stop a save.
                self._store(latest_id, self._whole(packed, *keys), data)
                chain = deltas_before + 1
        self._rows(
            """INSERT INTO versions (file_id, snapshot_id, renamed_from, deltas_before, is_delta, data)
               VALUES (?, ?, ?, ?, 0, ?)""",
            *(file_id, snapshot_id, renamed_from, chain, None if data is None else deltas.pack(data)),
        )

    def set_renamed(self, old_and_new_ids: Iterable[tuple[int, int]], snapshot_id: int) -> None:
        self._db.executemany(
            "UPDATE versions SET renamed_from = ? WHERE file_id = ? AND snapshot_id = ?",
            [(old_id, new_id, snapshot_id) for old_id, new_id in old_and_new_ids],
        )

    def exists(self, file_id: int) -> bool:
        """Whether the newest version is a file, rather than its removal or nothing."""
        return bool(
            self._value(
                "SELECT data IS NOT NULL FROM versions WHERE file_id = ? ORDER BY snapshot_id DESC LIMIT 1",
                file_id,
            )
        )

    def ever_existed(self, file_id: int) -> bool:
        return bool(self._value("SELECT 1 FROM versions WHERE file_id = ? LIMIT 1", file_id))

    def at(self, file_id: int, snapshot_id: int) -> bytes | None:
        """A file's bytes as of a snapshot. None if it was not there."""
        chain = self._rows(
            f"""WITH wanted (snapshot_id) AS
                   (SELECT max(snapshot_id) FROM versions WHERE file_id = ?1 AND snapshot_id <= ?2),
               whole (snapshot_id) AS (SELECT v.snapshot_id FROM versions v WHERE file_id = ?1 AND NOT is_delta
                   AND v.snapshot_id >= (SELECT * FROM wanted) ORDER BY 1 LIMIT 1)
               SELECT {_WHOLE} FROM versions WHERE file_id = ?1
               AND snapshot_id BETWEEN (SELECT * FROM wanted) AND (SELECT * FROM whole) ORDER BY snapshot_id DESC""",
            file_id,
            snapshot_id,
        )
        if not chain or chain[0][0] is None:
            return None
        data = self._whole(*chain[0])
        for delta, _, _ in chain[1:]:
            data = deltas.apply_delta(delta, data)
        return data

    def since(self, file_id: int, after: int) -> Iterator[bytes]:
        """The bytes that a file has had in the snapshots after one, newest first."""
        data = b""
        for is_delta, packed, *keys in self._rows(
            f"""SELECT is_delta, {_WHOLE} FROM versions WHERE file_id = ? AND snapshot_id > ? AND data IS NOT NULL
                ORDER BY snapshot_id DESC""",
            *(file_id, after),
        ):
            data = deltas.apply_delta(packed, data) if is_delta else self._whole(packed, *keys)
            yield data

    def stop_leaning_on(self, node_keys: Iterable[int]) -> None:
        """Call it before these nodes get other text or are deleted. The database refuses that otherwise."""
        for version_id, *whole in self._rows(
            f"""SELECT id, {_WHOLE} FROM versions WHERE id IN (
                    SELECT (SELECT iif(first_key <= j.value, id, NULL) FROM versions WHERE last_key >= j.value
                            ORDER BY last_key LIMIT 1) FROM json_each(?) j)""",
            each(node_keys),
        ):
            try:
                self._store(version_id, self._whole(*whole), None)
            except deltas.UnreadableError:  # It stays so, but must not hold up the nodes.
                self._rows("UPDATE versions SET first_key = NULL, last_key = NULL WHERE id = ?", version_id)

    def damaged_files(self) -> set[int]:
        """The ids of those with a version that cannot be read."""
        damaged = set()
        for file_id in self._values("SELECT DISTINCT file_id FROM versions"):
            try:
                for _ in self.since(file_id, -1):
                    pass
            except deltas.UnreadableError:
                damaged.add(file_id)
        return damaged

    def changed(self, after: int, until: int) -> dict[str, int]:
        """The path and id of each file that has a version in these snapshots."""
        return dict(
            self._rows(
                """SELECT DISTINCT path, file_id FROM versions JOIN files ON files.id = file_id
                   WHERE snapshot_id > ? AND snapshot_id <= ? ORDER BY path""",
                after,
                until,
            )
        )

    def snapshots_of(self, file_id: int, after: int) -> list[int]:
        """The later snapshots that changed a file, the newest first."""
        return self._values(
            "SELECT snapshot_id FROM versions WHERE file_id = ? AND snapshot_id > ? ORDER BY 1 DESC", file_id, after
        )

    def lineage(self, file_id: int, after: int) -> list[int]:
        """A file's id, and then the ids that it had under earlier names since a snapshot."""
        return [file_id, *(earlier for earlier, _ in self.earlier_names(file_id, after))]

    def earlier_names(self, file_id: int, after: int = 0) -> list[tuple[int, int]]:
        """The id that a file had under each earlier name, with the snapshot that renamed it. The latest first."""
        found, until = [], 2**62
        while rows := self._rows(
            """SELECT renamed_from, snapshot_id FROM versions WHERE file_id = ? AND renamed_from IS NOT NULL
               AND snapshot_id > ? AND snapshot_id < ? ORDER BY snapshot_id DESC LIMIT 1""",
            *(file_id, after, until),
        ):
            file_id, until = rows[0]
            found.append((file_id, until))
        return found

    def latest_name(self, file_id: int, after: int) -> int:
        """The id that a file has now, if it was renamed since a snapshot. Else its own."""
        while rows := self._rows(
            """SELECT file_id, snapshot_id FROM versions INDEXED BY versions_renamed
               WHERE renamed_from IS NOT NULL AND renamed_from = ? AND snapshot_id > ? ORDER BY snapshot_id LIMIT 1""",
            *(file_id, after),
        ):
            file_id, after = rows[0]
        return file_id

    def drop(self, file_id: int, after: int, until: int) -> None:
        """Erase a file's versions in these snapshots, and keep the others readable."""
        rows = self._rows(
            "SELECT id FROM versions WHERE file_id = ? AND snapshot_id <= ? ORDER BY snapshot_id DESC LIMIT 1",
            file_id,
            after,
        )
        earlier = self.at(file_id, after)
        following = self._value(
            "SELECT min(snapshot_id) FROM versions WHERE file_id = ? AND snapshot_id > ?", file_id, until
        )
        later = self.at(file_id, following) if following else None
        self._rows(
            "DELETE FROM versions WHERE file_id = ? AND snapshot_id > ? AND snapshot_id <= ?",
            file_id,
            after,
            until,
        )
        if earlier is not None:
            self._store(rows[0][0], earlier, later)

    def _whole(self, packed: bytes, first_key: int | None, last_key: int | None) -> bytes:
        if first_key is None:
            return deltas.unpack(packed)
        texts = self._values("SELECT content FROM nodes WHERE key BETWEEN ? AND ? ORDER BY key", first_key, last_key)
        return deltas.apply_delta(packed, _joined(texts))

    def _store(self, version_id: int, data: bytes, following: bytes | None) -> None:
        packed = deltas.pack(data) if following is None else deltas.make_delta(data, following)
        self._rows(
            "UPDATE versions SET is_delta = ?, data = ?, first_key = NULL, last_key = NULL WHERE id = ?",
            following is not None,
            packed,
            version_id,
        )
