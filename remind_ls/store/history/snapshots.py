"""Snapshots, and what each did to nodes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.store.connection import EACH, Table, each

Op = Literal["add", "mod", "rem"]
HiddenHistory = Mapping[int, int]
"""For a file's id, the snapshot up to which its changes are left out."""


class Snapshot(NamedTuple):
    id: int
    run_id: int
    """The first snapshot of the run of saves that this one belongs to."""
    cursor_hash: str
    message: str
    author: str
    git_head: str
    created_at: float


class NewChange(NamedTuple):
    node_key: int
    op: Op
    file_id: int
    label: str
    old_hash: int | None = None
    old_text: str | None = None
    by_revision: bool = False
    revised_text: str | None = None


class Change(NamedTuple):
    snapshot_id: int
    node_id: str
    op: Op
    path: str
    label: str
    by_revision: bool
    line: int | None
    """Where the node is now, if it is still in that file."""
    old_text: str | None = None
    new_text: str | None = None


_SNAPSHOTS = f"SELECT {', '.join(Snapshot._fields)} FROM snapshots"
_CHANGES = """WITH hidden (file_id, until) AS MATERIALIZED (SELECT CAST(key AS INTEGER), value FROM json_each(?))
    SELECT c.snapshot_id, n.id, op, path, c.label, by_revision,
           iif(removed_at IS NULL AND n.file_id = c.file_id, n.line, NULL) {}
    FROM changes c CROSS JOIN nodes n ON n.key = node_key CROSS JOIN files f ON f.id = c.file_id
    LEFT JOIN hidden was ON was.file_id = c.file_id LEFT JOIN hidden now ON now.file_id = n.file_id
    WHERE c.snapshot_id > max(coalesce(was.until, 0), coalesce(now.until, 0))"""
# Text that moved out of a hidden file does not show what it said there.
_OLD_TEXT = """iif(op = 'mod' AND (SELECT file_id FROM changes earlier WHERE earlier.node_key = c.node_key
    AND earlier.id < c.id ORDER BY earlier.id DESC LIMIT 1) IN (SELECT file_id FROM hidden
    WHERE until >= c.snapshot_id), NULL, old_text)"""
_TEXTS = f""", {_OLD_TEXT},
    CASE WHEN op = 'rem' THEN NULL WHEN by_revision THEN revised_text ELSE coalesce(
    (SELECT old_text FROM changes later WHERE later.node_key = c.node_key AND later.id > c.id
     AND NOT later.by_revision ORDER BY later.id LIMIT 1), n.content) END"""


class History(Table):
    def _snapshots(self, rest: str, *parameters: object) -> list[Snapshot]:
        return [Snapshot(*row) for row in self._rows(f"{_SNAPSHOTS} {rest}", *parameters)]

    def head(self) -> Snapshot | None:
        return next(iter(self._snapshots("ORDER BY id DESC LIMIT 1")), None)

    def head_id(self) -> int:
        return int(self._value("SELECT coalesce(max(id), 0) FROM snapshots"))

    def get(self, snapshot_id: int) -> Snapshot | None:
        return next(iter(self._snapshots("WHERE id = ?", snapshot_id)), None)

    def before(self, snapshot_id: int) -> int:
        return int(self._value("SELECT coalesce(max(id), 0) FROM snapshots WHERE id < ?", snapshot_id))

    def count(self) -> int:
        return int(self._value("SELECT count(*) FROM snapshots"))

    def runs(self, limit: int, file_ids: Sequence[int] | None = None) -> list[tuple[Snapshot, int]]:
        """The last snapshot of each run and the run's length, newest first; or of these files' runs."""
        touching = f"""WHERE id IN (SELECT snapshot_id FROM versions WHERE file_id IN {EACH} UNION
                       SELECT snapshot_id FROM changes WHERE by_revision AND file_id IN {EACH})"""
        lengths = dict(
            self._rows(
                f"""SELECT max(id), count(*) FROM snapshots {"" if file_ids is None else touching}
                    GROUP BY run_id ORDER BY 1 DESC LIMIT ?""",
                *([] if file_ids is None else [each(file_ids)] * 2),
                limit,
            )
        )
        found = self._snapshots(f"WHERE id IN {EACH} ORDER BY id DESC", each(lengths))
        return [(snapshot, lengths[snapshot.id]) for snapshot in found]

    def commands_on(self, node_id: str, after: int) -> list[int]:
        """The later snapshots that a verb made on this node, the newest first."""
        return self._values(
            "SELECT id FROM snapshots WHERE id > ? AND message GLOB '[a-z]*:' || ? ORDER BY id DESC", after, node_id
        )

    def long_runs(self, ended_before: float) -> list[tuple[int, int]]:
        """The first and last snapshot of each old run that has several."""
        return self._rows(
            "SELECT min(id), max(id) FROM snapshots GROUP BY run_id HAVING count(*) > 1 AND max(created_at) < ?",
            ended_before,
        )

    def begin(self, message: str, author: str, git_head: str, now: float, run_id: int | None = None) -> int:
        head = self.head()
        cursor = xxh64_hexdigest(f"{head and (head.id, head.cursor_hash)} {now} {message}".encode())
        snapshot_id = self._value(
            f"INSERT INTO snapshots ({', '.join(Snapshot._fields[1:])}) VALUES (0, ?, ?, ?, ?, ?) RETURNING id",
            *(cursor, message, author, git_head, now),
        )
        self._rows("UPDATE snapshots SET run_id = ? WHERE id = ?", run_id or snapshot_id, snapshot_id)
        return int(snapshot_id)

    def record(self, snapshot_id: int, changes: Iterable[NewChange]) -> None:
        self._db.executemany(
            f"INSERT INTO changes (snapshot_id, {', '.join(NewChange._fields)}) VALUES (?{', ?' * 8})",
            [(snapshot_id, *change) for change in changes],
        )

    def record_births(self, snapshot_id: int, first_key: int) -> None:
        """Record the nodes from this key on as added."""
        self._rows(
            """INSERT INTO changes (snapshot_id, node_key, op, file_id, label, by_revision)
               SELECT ?, key, 'add', file_id, label, 0 FROM nodes WHERE key >= ? ORDER BY key""",
            *(snapshot_id, first_key),
        )

    def turn_removal_into_move(self, snapshot_id: int, change: NewChange) -> bool:
        """A node that one snapshot both removed and added has moved. False if it was not removed."""
        return bool(
            self._rows(
                """UPDATE changes INDEXED BY changes_by_node SET op = 'mod', file_id = ?, label = ?
                   WHERE node_key = ? AND snapshot_id = ? AND op = 'rem' AND NOT by_revision RETURNING 1""",
                *(change.file_id, change.label, change.node_key, snapshot_id),
            )
        )

    def changes(
        self,
        after: int,
        until: int,
        *,
        limit: int = -1,
        texts: bool = False,
        hidden_history: HiddenHistory | None = None,
    ) -> list[Change]:
        rows = self._rows(
            f"""{_CHANGES.format(_TEXTS if texts else "")} AND c.snapshot_id > ? AND c.snapshot_id <= ?
                ORDER BY c.snapshot_id, c.id LIMIT ?""",
            *(json.dumps(hidden_history or {}), after, until, limit),
        )
        return [Change(*row) for row in rows]

    def tally(self, after: int, until: int, hidden_history: HiddenHistory | None = None) -> dict[str, int]:
        """How many changes these snapshots made, by operation."""
        changes = f"{_CHANGES.format('')} AND c.snapshot_id > ? AND c.snapshot_id <= ?"
        return dict(
            self._rows(
                f"SELECT op, count(*) FROM ({changes}) GROUP BY op", json.dumps(hidden_history or {}), after, until
            )
        )

    def listed(self, limit: int = -1) -> list[Snapshot]:
        """Newest first."""
        return self._snapshots("ORDER BY id DESC LIMIT ?", limit)

    def version(self) -> tuple[object, ...]:
        """Changes whenever a node does, also between the batches of one snapshot."""
        head = self.head()
        return head and head.cursor_hash, self._value("SELECT max(id) FROM changes")

    def maybe_made_public(self) -> list[tuple[int, str, int, str, int, bool]]:
        """Each change to a block that may have made its note private, oldest first.

        That is the file's id and path, the block's line and old text, the snapshot, and whether the file is empty now.
        """
        return self._rows(
            """SELECT f.id, path, n.line, old_text, snapshot_id,
                      NOT EXISTS (SELECT 1 FROM nodes WHERE file_id = f.id AND removed_at IS NULL)
               FROM changes c INDEXED BY changes_maybe_private
               CROSS JOIN nodes n ON n.key = node_key CROSS JOIN files f ON f.id = c.file_id
               WHERE instr(lower(old_text), 'private') AND NOT by_revision ORDER BY snapshot_id"""
        )

    def concepts_citing(self, names: Iterable[str]) -> list[tuple[int, str, int | None]]:
        """The id and path of each concept that links to an episode in a note of one of these names.

        With it comes None if it still does, and else a snapshot that took such a link out.
        """
        cites = "EXISTS (SELECT 1 FROM json_each(?1) WHERE instr({}, '[[' || value || '#^'))"
        return self._rows(
            f"""WITH concept AS (SELECT id, path FROM files WHERE path GLOB '*/concepts/*')
                SELECT concept.id, path, NULL FROM concept CROSS JOIN nodes ON file_id = concept.id
                WHERE removed_at IS NULL AND {cites.format("content")} UNION
                SELECT concept.id, path, snapshot_id FROM changes CROSS JOIN concept ON concept.id = file_id
                WHERE old_hash IS NOT NULL AND {cites.format("old_text")}""",
            each(names),
        )

    def old_texts_holding(self, text: str) -> list[str]:
        return self._values("SELECT DISTINCT old_text FROM changes WHERE instr(old_text, ?)", text)

    def of_node(self, node_key: int, limit: int = -1, hidden_history: HiddenHistory | None = None) -> list[Change]:
        """A node's latest changes, oldest first."""
        rows = self._rows(
            f"{_CHANGES.format(_TEXTS)} AND node_key = ? ORDER BY c.id DESC LIMIT ?",
            json.dumps(hidden_history or {}),
            node_key,
            limit,
        )
        return [Change(*row) for row in reversed(rows)]

    def of_files(self, file_ids: Iterable[int], limit: int, hidden_history: HiddenHistory) -> list[Change]:
        """The latest changes to the nodes of some files, oldest first."""
        rows = self._rows(
            f"{_CHANGES.format(_TEXTS)} AND c.file_id IN {EACH} ORDER BY c.id DESC LIMIT ?",
            *(json.dumps(hidden_history), each(file_ids), limit),
        )
        return [Change(*row) for row in reversed(rows)]

    def former_texts(self, hashes: Iterable[int]) -> list[tuple[int, int, str]]:
        """Which node each of these hashes belonged to, and in which file: the latest first."""
        return self._rows(
            f"""SELECT old_hash, c.file_id, n.id FROM changes c CROSS JOIN nodes n ON key = node_key
                WHERE old_hash IN {EACH} AND old_hash IS NOT NULL ORDER BY c.id DESC""",
            each(hashes),
        )
