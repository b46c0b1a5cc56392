"""Queries over a whole workspace, for an editor's lists and pictures."""

from collections.abc import Iterable

from remind_ls.store.connection import Table

_REVIEWED = "reviewed "
_AWAITING_SAVE = "awaiting save "


class Listings(Table):
    def cold_files(self, warmth: float, least_tokens: int) -> list[tuple[str, int]]:
        """The files with this many tokens in unpinned nodes under a warmth, the most first."""
        return self._rows(
            """SELECT path, total FROM (SELECT file_id, sum(tokens) AS total FROM nodes
                   WHERE removed_at IS NULL AND NOT pinned AND warmth < ? GROUP BY +file_id HAVING total >= ?)
               CROSS JOIN files ON id = file_id ORDER BY total DESC, path""",
            *(warmth, least_tokens),
        )

    def pinned_files(self) -> list[str]:
        return self._values(
            """SELECT path FROM files WHERE id IN (SELECT file_id FROM nodes WHERE removed_at IS NULL AND pinned)
               ORDER BY path"""
        )

    def file_links(self) -> list[tuple[str, str]]:
        """Each pair of files of which the first links to the second."""
        return self._rows(
            """SELECT s.path, t.path FROM (
                   SELECT DISTINCT file_id AS source, target_file_id AS target FROM relations
                   WHERE origin = 'parsed' AND style != 'definition'
                   UNION SELECT n.file_id, target_file_id FROM relations
                   CROSS JOIN nodes n ON n.id = source_id AND removed_at IS NULL WHERE relations.file_id IS NULL)
               CROSS JOIN files s ON s.id = source CROSS JOIN files t ON t.id = target
               WHERE source != target AND s.present AND t.present"""
        )

    def unreviewed(self, authors: str, scripts: tuple[str, str], folder: str, message: str) -> list[int]:
        """The snapshots that changed files and that nobody has accepted or undone in a review, the newest first.

        Their author matches the pattern `authors`, or else is one of `scripts` and wrote under `folder`.
        One with the `message` counts whoever made it.
        """
        return self._values(
            """SELECT id FROM snapshots s WHERE (author GLOB ?1 OR author IN (?2, ?3) OR message = ?6) AND EXISTS (
                   SELECT 1 FROM versions v CROSS JOIN files f ON f.id = v.file_id WHERE snapshot_id = s.id
                   AND (author GLOB ?1 OR message = ?6 OR substr(path, 1, length(?4)) = ?4))
               AND NOT EXISTS (SELECT 1 FROM meta WHERE key = ?5 || s.id)
               ORDER BY id DESC""",
            *(authors, *scripts, folder + "/", _REVIEWED, message),
        )

    def last_removals(self, limit: int) -> list[tuple[str, int]]:
        """The id of each node that is in no note any more, with the snapshot that removed it, the latest first."""
        return self._rows(
            """SELECT n.id, max(snapshot_id) FROM nodes n CROSS JOIN changes c ON c.node_key = n.key
               WHERE removed_at IS NOT NULL AND op = 'rem' AND NOT by_revision
               GROUP BY n.key ORDER BY 2 DESC, n.file_id, n.line LIMIT ?""",
            limit,
        )

    def saves_of_run(self, snapshot_id: int) -> list[int]:
        """The snapshots in the same run of saves as this one, the newest first."""
        query = "SELECT id FROM snapshots WHERE run_id = (SELECT run_id FROM snapshots WHERE id = ?) ORDER BY id DESC"
        return self._values(query, snapshot_id)

    def set_reviewed(self, snapshot_id: int) -> None:
        self._rows("INSERT OR IGNORE INTO meta VALUES (?, 1)", f"{_REVIEWED}{snapshot_id}")

    def await_save(self, revision_ids: Iterable[int]) -> None:
        """Mark revisions that were accepted into a buffer. They stay open until that is saved."""
        for revision_id in revision_ids:
            self._rows("INSERT OR IGNORE INTO meta VALUES (?, 1)", f"{_AWAITING_SAVE}{revision_id}")

    def stop_awaiting_save(self, revision_id: int) -> None:
        self._rows("DELETE FROM meta WHERE key = ?", f"{_AWAITING_SAVE}{revision_id}")

    def awaiting_save(self) -> set[int]:
        """The ids of the marked revisions that are still open."""
        query = """SELECT id FROM revisions r WHERE ended_in IS NULL
                   AND EXISTS (SELECT 1 FROM meta WHERE key = ? || r.id)"""
        return set(self._values(query, _AWAITING_SAVE))
