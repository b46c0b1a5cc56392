"""The embeddings of texts, by the hash of each. All are from one model."""

import secrets
from collections.abc import Iterable

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.births import BORN

_LACKS_VECTOR = "removed_at IS NULL AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.hash = n.hash)"


class Vectors(Table):
    def state(self) -> tuple[str, str, int]:
        """The model, a token that changes when vectors are deleted, and the snapshot up to which none is missing."""
        model, era, complete_at = self._rows("SELECT model, era, complete_at FROM vector_state")[0]
        return model, era, complete_at

    def start_over(self, model: str) -> None:
        self._rows("DELETE FROM vectors")
        self._rows("UPDATE vector_state SET model = ?, era = ?, complete_at = 0", model, secrets.token_hex(8))

    def set_complete(self, snapshot_id: int) -> None:
        self._rows("UPDATE vector_state SET complete_at = ?", snapshot_id)

    def missing(self, after_snapshot: int) -> list[int]:
        """The hashes of the live texts that have no vector, the newest last."""
        keys = f"SELECT node_key FROM changes WHERE snapshot_id > ?1 UNION SELECT key FROM {BORN} WHERE s.id > ?1"
        changed = f"key IN ({keys})" if after_snapshot else "NOT ?"
        return self._values(
            f"SELECT hash FROM nodes n WHERE {changed} AND {_LACKS_VECTOR} GROUP BY hash ORDER BY max(key)",
            after_snapshot,
        )

    def texts_to_embed(self, hashes: Iterable[int]) -> list[tuple[int, str]]:
        query = f"SELECT hash, content FROM nodes n WHERE hash IN {EACH} AND {_LACKS_VECTOR} GROUP BY hash"
        return self._rows(query, each(hashes))

    def add(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        """A text that was removed while it was being embedded may have been erased, so it leaves no vector."""
        self._db.executemany(
            """INSERT OR IGNORE INTO vectors (hash, vector) SELECT ?1, ?2
               WHERE EXISTS (SELECT 1 FROM nodes WHERE hash = ?1 AND removed_at IS NULL)""",
            vectors,
        )

    def after(self, last_id: int, limit: int) -> list[tuple[int, int, bytes]]:
        return self._rows("SELECT id, hash, vector FROM vectors WHERE id > ? ORDER BY id LIMIT ?", last_id, limit)

    def holders(self, hashes: Iterable[int], most: int) -> list[tuple[int, int]]:
        """The key and hash of the first few live nodes with each of these texts."""
        return self._rows(
            """SELECT n.key, n.hash FROM json_each(?) j CROSS JOIN nodes n
               WHERE n.key IN (SELECT key FROM nodes WHERE hash = j.value AND removed_at IS NULL LIMIT ?)""",
            *(each(hashes), most),
        )

    def count(self) -> int:
        return int(self._value("SELECT count(*) FROM vectors"))

    def drop_unused(self) -> None:
        self._rows("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM nodes WHERE removed_at IS NULL)")
        self._rows("UPDATE vector_state SET era = ?, complete_at = 0", secrets.token_hex(8))
