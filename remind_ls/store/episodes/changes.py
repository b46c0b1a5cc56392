"""The index of the records that change shared episodes and pins, and of what those episodes are now."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.syntax.memory_notes.changes import ChangeRecord, read_change
from remind_ls.syntax.memory_notes.episodes import Placed, read_entry
from remind_ls.syntax.memory_notes.merging import FieldHistory


class ChangeRow(NamedTuple):
    id: str
    path: str
    line: int
    written: str
    created: float


class ChangedEpisode(NamedTuple):
    line: int
    written: str
    source: str
    """What stands for those lines now."""
    is_deleted: bool


class EpisodeChanges(Table):
    def set_file(self, file_id: int, records: Sequence[tuple[Placed, ChangeRecord]]) -> set[str]:
        """Returns the episodes whose records have changed."""
        old = self._rows("DELETE FROM episode_changes WHERE file_id = ? RETURNING episode_id, source, side", file_id)
        new = [
            (change.episode_id, source, side, file_id, line, record.id, record.created.timestamp())
            for (record, line, source, side), change in records
        ]
        self._db.executemany("INSERT INTO episode_changes VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        return {row[0] for row in set(old) ^ {row[:3] for row in new}}

    def records_of(self, episode_id: str) -> list[ChangeRow]:
        """The oldest first."""
        query = """SELECT c.id, path, line, source, created FROM episode_changes c CROSS JOIN files f ON f.id = file_id
                   WHERE episode_id = ? ORDER BY created, path, line"""
        return list(map(ChangeRow._make, self._rows(query, episode_id)))

    def versions(self, episode_id: str) -> FieldHistory | None:
        """None if no note has the episode."""
        rows = self._rows(
            """SELECT coalesce(written, source), created, side FROM episodes WHERE id = ?1
               AND file_id = (SELECT file_id FROM episodes WHERE id = ?1 AND NOT shadowed) ORDER BY shadowed""",
            episode_id,
        )
        if not rows:
            return None
        originals = [(read_entry(source, episode_id, created), side) for source, created, side in rows]
        records = (read_entry(row.written, row.id, row.created) for row in self.records_of(episode_id))
        return FieldHistory(originals, list(filter(None, map(read_change, records))))

    def to_merge(self, touched: Iterable[str]) -> dict[str, bool]:
        """The episodes to merge anew after these have changed, each with whether it is more than its note says."""
        return dict(
            self._rows(
                """SELECT id, EXISTS (SELECT 1 FROM episode_changes WHERE episode_id = t.id)
                       OR EXISTS (SELECT 1 FROM episodes e WHERE e.id = t.id AND side != '') AS differs
                   FROM (SELECT value AS id FROM json_each(?) UNION SELECT id FROM merged_episodes WHERE contested) t
                   WHERE differs OR id IN (SELECT id FROM merged_episodes)""",
                each(touched),
            )
        )

    def set_merged(self, episode_id: str, merged: str | None, *, contested: bool = False) -> None:
        """One that is `contested` has several successors, so it depends on what becomes of those."""
        self._rows("DELETE FROM merged_episodes WHERE id = ?", episode_id)
        if merged is not None:
            self._rows("INSERT INTO merged_episodes VALUES (?, ?, ?)", episode_id, merged, contested)

    def changed_in(self, file_id: int) -> list[ChangedEpisode]:
        """The last first, and without those in a conflict."""
        query = """SELECT line, written, source, deleted IS NOT NULL FROM episodes
                   WHERE file_id = ? AND written != source AND side = '' ORDER BY line DESC"""
        return list(map(ChangedEpisode._make, self._rows(query, file_id)))

    def files_of(self, episode_ids: Iterable[str]) -> dict[str, int]:
        query = f"SELECT path, f.id FROM episodes e CROSS JOIN files f ON f.id = file_id WHERE e.id IN {EACH}"
        return dict(self._rows(query, each(episode_ids)))

    def quoting(self, file_ids: Iterable[int]) -> dict[str, int]:
        """The path and file of each note with a record on an episode in one of these files."""
        query = f"""SELECT DISTINCT path, f.id FROM episodes e CROSS JOIN episode_changes c ON c.episode_id = e.id
            CROSS JOIN files f ON f.id = c.file_id WHERE e.file_id IN {EACH}"""
        return dict(self._rows(query, each(file_ids)))

    def set_pins(self, file_id: int, turns: Mapping[str, int]) -> None:
        self._rows("DELETE FROM shared_pins WHERE file_id = ?", file_id)
        rows = [(target, file_id, turn) for target, turn in turns.items()]
        self._db.executemany("INSERT INTO shared_pins VALUES (?, ?, ?)", rows)

    def pins(self) -> dict[str, int]:
        """How often the team has pinned or unpinned each item. After an odd number of turns it is pinned."""
        return dict(self._rows("SELECT target, max(turn) FROM shared_pins GROUP BY target"))

    def pins_to_apply(self) -> dict[str, int]:
        query = """SELECT target, max(turn) FROM shared_pins p GROUP BY target
                   HAVING max(turn) > coalesce((SELECT turn FROM applied_pins WHERE target = p.target), 0)"""
        return dict(self._rows(query))

    def set_applied(self, target: str, turn: int) -> None:
        self._rows("INSERT OR REPLACE INTO applied_pins VALUES (?, ?)", target, turn)
