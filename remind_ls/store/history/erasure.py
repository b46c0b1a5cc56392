"""Take things out of history for good."""

from itertools import groupby

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.births import Births
from remind_ls.store.history.packs import OLD_TEXT, Packs
from remind_ls.store.history.revisions import Revisions
from remind_ls.store.history.versions import Versions
from remind_ls.store.search.titles import Titles
from remind_ls.store.search.vectors import Vectors
from remind_ls.store.search.words import Words


class Erasure(Table):
    def squash(self, after: int, last: int) -> int:
        """Fold the snapshots between these two into `last`, and return how many there were."""
        versions = Versions(self._db)
        for file_id in versions.changed(after, last).values():
            final = self._value(
                "SELECT max(snapshot_id) FROM versions WHERE file_id = ? AND snapshot_id <= ?", file_id, last
            )
            unchanged = versions.at(file_id, after) == versions.at(file_id, last)
            versions.drop(file_id, after, last if unchanged else final - 1)
        births = Births(self._db)
        births.write_out(births.keys(after, last - 1))
        self._squash_changes(after, last)
        between = "BETWEEN ?1 + 1 AND ?2"
        self._rows(f"DELETE FROM revisions WHERE made_in {between} AND ended_in {between}", after, last)
        for table, column in (
            ("versions", "snapshot_id"),
            ("changes", "snapshot_id"),
            ("moves", "snapshot_id"),
            ("revisions", "made_in"),
            ("revisions", "ended_in"),
        ):
            self._rows(f"UPDATE {table} SET {column} = ?2 WHERE {column} {between}", after, last)
        return len(self._rows("DELETE FROM snapshots WHERE id > ? AND id < ? RETURNING 1", after, last))

    def _squash_changes(self, after: int, last: int) -> None:
        """Leave each node one change, from its first old text, or none if it ends as it began."""
        rows = self._rows(
            f"""SELECT node_key, id, op, {OLD_TEXT}, file_id, label FROM changes INDEXED BY changes_by_snapshot
               WHERE snapshot_id > ? AND snapshot_id <= ? AND NOT by_revision ORDER BY node_key, id""",
            after,
            last,
        )
        kept = []
        for key, group in groupby(rows, lambda row: row[0]):
            steps = list(group)
            _, change_id, first_op, old_text, old_file, old_label = steps[0]
            _, final_id, final_op, _, file_id, label = steps[-1]
            new_text = self._value(
                f"""SELECT coalesce((SELECT {OLD_TEXT} FROM changes WHERE node_key = ?1 AND id > ?2
                   AND NOT by_revision ORDER BY id LIMIT 1), content) FROM nodes WHERE key = ?1""",
                key,
                final_id,
            )
            existed, exists = first_op != "add", final_op != "rem"
            if existed != exists or (exists and old_text != new_text):
                op = "mod" if existed and exists else "add" if exists else "rem"
                kept.append((op, *((file_id, label) if exists else (old_file, old_label)), change_id))
        self._db.executemany("UPDATE changes SET op = ?, file_id = ?, label = ? WHERE id = ?", kept)
        self._rows(
            f"DELETE FROM changes WHERE snapshot_id > ? AND snapshot_id <= ? AND id NOT IN {EACH}",
            *(after, last, each(row[-1] for row in kept)),
        )
        Packs(self._db).erase_unused()

    def removed_nodes_since(self, time: float, keys: list[int]) -> None:
        """Leave no removed node holding text that history no longer accounts for."""
        self._delete_nodes(
            self._values(
                """SELECT key FROM nodes WHERE removed_at IS NOT NULL AND (removed_at >= ?
                   OR key IN (SELECT value FROM json_each(?))) AND key NOT IN (SELECT node_key FROM changes)""",
                time,
                each(keys),
            )
        )
        Versions(self._db).stop_leaning_on(keys)
        self._rows(
            f"""UPDATE nodes SET (content, hash, label) = (SELECT {OLD_TEXT}, old_hash, label FROM changes
                WHERE node_key = key AND NOT by_revision AND op = 'rem' ORDER BY id DESC LIMIT 1)
                WHERE removed_at IS NOT NULL AND key IN {EACH}
                AND key IN (SELECT node_key FROM changes WHERE op = 'rem' AND NOT by_revision)""",
            each(keys),
        )

    def nodes_changed(self, after: int) -> list[int]:
        return self._values("SELECT DISTINCT node_key FROM changes WHERE snapshot_id > ?", after)

    def file(self, file_id: int) -> None:
        """Erase a file's versions, and all that its nodes once said. Its live nodes stay as they are."""
        keys = each(self._values("SELECT key FROM nodes WHERE file_id = ?", file_id))
        self._rows("DELETE FROM versions WHERE file_id = ?", file_id)
        self._rows("DELETE FROM moves WHERE (SELECT path FROM files WHERE id = ?) IN (source, destination)", file_id)
        self._rows("UPDATE versions SET renamed_from = NULL WHERE renamed_from = ?", file_id)
        self._rows(f"DELETE FROM changes WHERE file_id = ? OR node_key IN {EACH}", file_id, keys)
        Packs(self._db).erase_unused()
        Births(self._db).erase(file_id)
        Revisions(self._db).clear_overrides(file_id)
        self._rows(f"DELETE FROM revisions WHERE node_id IN (SELECT id FROM nodes WHERE key IN {EACH})", keys)
        self._delete_nodes(self._values("SELECT key FROM nodes WHERE file_id = ? AND removed_at IS NOT NULL", file_id))
        self._rows("DELETE FROM files WHERE id = ? AND NOT present", file_id)

    def file_until(self, file_id: int, snapshot_id: int) -> None:
        """Erase what a path held up to a snapshot, and keep the history of the file that has had it since."""
        keys = self._values(
            "DELETE FROM changes WHERE file_id = ? AND snapshot_id <= ? RETURNING node_key", file_id, snapshot_id
        )
        Packs(self._db).erase_unused()
        Births(self._db).erase(file_id, snapshot_id)
        self._rows("DELETE FROM versions WHERE file_id = ? AND snapshot_id <= ?", file_id, snapshot_id)
        self._delete_nodes(
            self._values(
                f"""SELECT key FROM nodes WHERE key IN {EACH} AND removed_at IS NOT NULL
                    AND key NOT IN (SELECT node_key FROM changes)""",
                each(keys),
            )
        )

    def _delete_nodes(self, keys: list[int]) -> None:
        ids = f"(SELECT id FROM nodes WHERE key IN {EACH})"
        self._rows(f"DELETE FROM revisions WHERE node_id IN {ids}", each(keys))
        self._rows(f"DELETE FROM relations WHERE source_id IN {ids} OR node_id IN {ids}", each(keys), each(keys))
        Versions(self._db).stop_leaning_on(keys)
        self._rows(f"DELETE FROM nodes WHERE key IN {EACH}", each(keys))

    def rebuild_words(self) -> None:
        """The index remembers deleted words until it is written anew."""
        Titles(self._db).rebuild()
        Vectors(self._db).drop_unused()
        words = Words(self._db)
        words.clear()
        words.add(self._rows("SELECT key, content FROM nodes WHERE removed_at IS NULL"))
        words.add(self._rows("SELECT -node_key, content FROM overrides WHERE role = 'revised'"))

    def scrub(self) -> bool:
        """Rewrite the file and empty its log. False if another process's read kept the log alive."""
        self._rows("VACUUM")
        return not self._value("PRAGMA wal_checkpoint(TRUNCATE)")
