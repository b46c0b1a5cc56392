"""The old texts of a large change to one file, compressed together.

A change keeps its old text in `inline_text`, or else names a range of a pack. Queries read either as `OLD_TEXT`.
A pack is stored whole, or as a delta from an earlier whole one, so reading it never takes more than two steps.
"""

import sqlite3
import weakref
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from xxhash import xxh3_64_digest

from remind_ls.store.connection import Table, add_function
from remind_ls.store.history import deltas

OLD_TEXT = """iif(pack_id IS NULL, inline_text,
    (SELECT unpacked(packs.id, packs.digest, pack_start, pack_end) FROM packs WHERE packs.id = pack_id))"""
"""Of the nearest `changes` in a query. Read many in the order of their ids, so that each pack is opened once."""

_LEAST_PACKED = 16_000
# A file that has drifted so far from the last whole pack gets a new one.
_LARGEST_DELTA = 0.75
# Comparing one snapshot's texts with the next one's needs both packs and what they are deltas from.
_LEAST_KEPT_OPEN = 4
_BYTES_KEPT_OPEN = 8_000_000


class KeptText(NamedTuple):
    """The columns of `changes` that hold an old text."""

    inline_text: str | None
    pack_id: int | None = None
    pack_start: int | None = None
    pack_end: int | None = None


class Packs(Table):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        # By digest, since an erasure or a restored backup gives an id other bytes. The last used is last.
        self._open: dict[bytes, bytes] = {}

    @classmethod
    def define_function(cls, db: sqlite3.Connection) -> None:
        """Let a connection's queries use `OLD_TEXT`."""
        # The collector cannot see what a connection's functions hold, so this one must not hold the connection.
        add_function(db, "unpacked", 4, cls(cast(sqlite3.Connection, weakref.proxy(db)))._text)

    def keep(self, texts: Sequence[tuple[int, str | None]]) -> list[KeptText]:
        """Takes each change's file and old text. Those of a file are packed if they are long enough together."""
        kept = [KeptText(text) for _, text in texts]
        by_file: dict[int, dict[int, bytes]] = defaultdict(dict)
        for index, (file_id, text) in enumerate(texts):
            if text is not None:
                by_file[file_id][index] = text.encode()
        for file_id, parts in by_file.items():
            if sum(map(len, parts.values())) < _LEAST_PACKED:
                continue
            pack_id, start = self._value("SELECT coalesce(max(id), 0) + 1 FROM packs"), 0
            self._store(pack_id, file_id, b"".join(parts.values()))
            for index, part in parts.items():
                kept[index] = KeptText(None, pack_id, start, start + len(part))
                start += len(part)
        return kept

    def erase_unused(self) -> None:
        """Take out the texts whose changes were deleted. Call it in the transaction that deletes them."""
        # The latest first, so that a delta which goes too is not made anew.
        for pack_id, file_id in self._rows("SELECT id, file_id FROM packs WHERE id IN spoiled_packs ORDER BY id DESC"):
            query = "SELECT id FROM packs WHERE file_id = ? AND base_id = ? ORDER BY id"
            later_ids = self._values(query, file_id, pack_id)
            try:
                old = self._read(pack_id)
            except deltas.UnreadableError:  # The text to be erased cannot be picked out, so all of it goes.
                for damaged_id in (pack_id, *later_ids):
                    self._empty(damaged_id)
                continue
            if used := self._rows("SELECT pack_start, pack_end FROM changes WHERE pack_id = ?", pack_id):
                left = bytearray(len(old))  # Zeros keep the other texts in their places, and compress to nothing.
                for start, end in used:
                    left[start:end] = old[start:end]
                self._store(pack_id, file_id, bytes(left))
            else:
                self._rows("DELETE FROM packs WHERE id = ?", pack_id)
            for later_id in later_ids:
                self._store_anew(later_id, file_id, old)
        self._rows("DELETE FROM spoiled_packs")

    def damaged(self) -> list[int]:
        """The ids of those that cannot be read. It unpacks them all."""
        damaged = []
        for pack_id in self._values("SELECT id FROM packs ORDER BY file_id, id"):
            try:
                self._read(pack_id)
            except deltas.UnreadableError:
                damaged.append(pack_id)
        return damaged

    def _store_anew(self, pack_id: int, file_id: int, old_base: bytes) -> None:
        """For a delta from a pack that has just been changed or deleted."""
        digest, delta = self._rows("SELECT digest, data FROM packs WHERE id = ?", pack_id)[0]
        try:
            self._store(pack_id, file_id, _checked(deltas.apply_delta(delta, old_base), digest))
        except deltas.UnreadableError:
            self._empty(pack_id)

    def _empty(self, pack_id: int) -> None:
        """For a damaged pack. While changes name it, its row stays, so that they read as damaged and not as blank."""
        self._rows("UPDATE packs SET base_id = NULL, data = x'' WHERE id = ?", pack_id)
        self._rows("DELETE FROM packs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM changes WHERE pack_id = ?1)", pack_id)

    def _store(self, pack_id: int, file_id: int, data: bytes) -> None:
        base_id, packed = None, deltas.pack(data)
        query = "SELECT max(id) FROM packs WHERE file_id = ? AND base_id IS NULL AND id < ?"
        if last_whole := self._value(query, file_id, pack_id):
            with suppress(deltas.UnreadableError):  # Damage to the past must not stop a save.
                delta = deltas.make_delta(data, self._read(last_whole))
                if len(delta) <= len(packed) * _LARGEST_DELTA:
                    base_id, packed = last_whole, delta
        self._rows(
            "INSERT OR REPLACE INTO packs (id, file_id, base_id, digest, data) VALUES (?, ?, ?, ?, ?)",
            *(pack_id, file_id, base_id, xxh3_64_digest(data), packed),
        )

    def _text(self, pack_id: int, digest: bytes, start: int, end: int) -> str:
        return self._opened(pack_id, digest)[start:end].decode()

    def _read(self, pack_id: int) -> bytes:
        return self._opened(pack_id, self._value("SELECT digest FROM packs WHERE id = ?", pack_id))

    def _opened(self, pack_id: int, digest: bytes) -> bytes:
        data = self._open.pop(digest, None)
        if data is None:
            base_id, packed = self._rows("SELECT base_id, data FROM packs WHERE id = ?", pack_id)[0]
            unpacked = deltas.apply_delta(packed, self._read(base_id)) if base_id else deltas.unpack(packed)
            data = _checked(unpacked, digest)
            while len(self._open) >= _LEAST_KEPT_OPEN and sum(map(len, self._open.values())) > _BYTES_KEPT_OPEN:
                del self._open[next(iter(self._open))]
        self._open[digest] = data
        return data


def _checked(data: bytes, digest: bytes) -> bytes:
    if xxh3_64_digest(data) != digest:
        raise deltas.UnreadableError
    return data
