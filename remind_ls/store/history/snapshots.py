"""Snapshots, and what each did to nodes."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.births import HIDDEN, Birth, Births
from remind_ls.store.history.packs import OLD_TEXT, KeptText, Packs
from remind_ls.syntax.markdown.private_flag import may_say_private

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


class PastText(NamedTuple):
    """What a node said until a snapshot changed or removed it."""

    snapshot_id: int
    changed_at: float
    node_key: int
    path: str
    text: str
    took_the_note: bool
    """The node was removed, and its file left that path."""


_SNAPSHOTS = f"SELECT {', '.join(Snapshot._fields)} FROM snapshots"
_VISIBLE_CHANGES = """FROM changes c CROSS JOIN nodes n ON n.key = node_key CROSS JOIN files f ON f.id = c.file_id
    LEFT JOIN hidden was ON was.file_id = c.file_id LEFT JOIN hidden now ON now.file_id = n.file_id
    WHERE c.snapshot_id > max(coalesce(was.until, 0), coalesce(now.until, 0))"""
_CHANGES = f"""{HIDDEN} SELECT c.snapshot_id, c.id, n.id, op, path, c.label, by_revision,
    iif(removed_at IS NULL AND n.file_id = c.file_id, n.line, NULL) {{}} {_VISIBLE_CHANGES}"""
# Text that moved out of a hidden file does not show what it said there.
_SHOWN_OLD_TEXT = f"""iif(op = 'mod' AND (SELECT file_id FROM changes earlier WHERE earlier.node_key = c.node_key
    AND earlier.id < c.id ORDER BY earlier.id DESC LIMIT 1) IN (SELECT file_id FROM hidden
    WHERE until >= c.snapshot_id), NULL, {OLD_TEXT})"""
_TEXTS = f""", {_SHOWN_OLD_TEXT},
    CASE WHEN op = 'rem' THEN NULL WHEN by_revision THEN revised_text ELSE coalesce(
    (SELECT {OLD_TEXT} FROM changes later WHERE later.node_key = c.node_key AND later.id > c.id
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

    def first(self) -> Snapshot | None:
        return next(iter(self._snapshots("ORDER BY id LIMIT 1")), None)

    def last_before(self, time: float) -> int:
        """The id of the latest snapshot that is older than a time, or 0."""
        return int(self._value("SELECT id FROM snapshots WHERE created_at < ? ORDER BY id DESC LIMIT 1", time) or 0)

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

    def relabel(self, snapshot_id: int, message: str, author: str, run_id: int) -> None:
        self._rows(
            "UPDATE snapshots SET message = ?, author = ?, run_id = ? WHERE id = ?",
            message,
            author,
            run_id,
            snapshot_id,
        )

    def record(self, snapshot_id: int, changes: Sequence[NewChange]) -> None:
        """Call it before the nodes change."""
        Births(self._db).write_out(change.node_key for change in changes)
        last_id = self._value("SELECT coalesce(max(id), 0) FROM changes WHERE id > 0")
        texts = Packs(self._db).keep([(change.file_id, change.old_text) for change in changes])
        rows = []
        for change_id, (change, kept) in enumerate(zip(changes, texts, strict=True), last_id + 1):
            key, op, file_id, label, old_hash, old_text, by_revision, revised_text = change
            maybe_private = may_say_private(old_text or "")
            values = key, op, file_id, label, old_hash, by_revision, revised_text, maybe_private
            rows.append((change_id, snapshot_id, *values, *kept))
        self._db.executemany(
            f"""INSERT INTO changes (id, snapshot_id, node_key, op, file_id, label, old_hash, by_revision, revised_text,
                                     maybe_private, {", ".join(KeptText._fields)}) VALUES (?{", ?" * 13})""",
            rows,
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
        changes = _in_order(rows, Births(self._db).between(after, until, limit, hidden_history or {}), texts=texts)
        return changes if limit < 0 else changes[:limit]

    def tally(self, after: int, until: int, hidden_history: HiddenHistory | None = None) -> dict[str, int]:
        """How many changes these snapshots made, by operation."""
        changes = f"{_CHANGES.format('')} AND c.snapshot_id > ? AND c.snapshot_id <= ?"
        query = f"SELECT op, count(*) FROM ({changes}) GROUP BY op"
        counts = Counter(add=Births(self._db).count(after, until, hidden_history or {}))
        return dict(counts + Counter(dict(self._rows(query, json.dumps(hidden_history or {}), after, until))))

    def listed(self, limit: int = -1) -> list[Snapshot]:
        """Newest first."""
        return self._snapshots("ORDER BY id DESC LIMIT ?", limit)

    def version(self) -> tuple[object, ...]:
        """Changes whenever a node does, also between the batches of one snapshot."""
        query = """SELECT cursor_hash, born_to, (SELECT max(id) FROM changes WHERE id > 0)
                   FROM snapshots ORDER BY id DESC LIMIT 1"""
        return tuple(self._rows(query))

    def maybe_made_public(self) -> list[tuple[int, str, int, str, int, bool]]:
        """Each change to a block that may have made its note private, oldest first.

        That is the file's id and path, the block's line and old text, the snapshot, and whether the file is empty now.
        """
        return self._rows(
            f"""SELECT f.id, path, n.line, {OLD_TEXT}, snapshot_id,
                      NOT EXISTS (SELECT 1 FROM nodes WHERE file_id = f.id AND removed_at IS NULL)
               FROM changes c INDEXED BY changes_maybe_private
               CROSS JOIN nodes n ON n.key = node_key CROSS JOIN files f ON f.id = c.file_id
               WHERE maybe_private AND NOT by_revision ORDER BY snapshot_id"""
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
                WHERE +file_id IN (SELECT id FROM concept) AND +old_hash IS NOT NULL AND {cites.format(OLD_TEXT)}""",
            each(names),
        )

    def past_texts(
        self, hidden_history: HiddenHistory, condition: str, parameters: Sequence[object]
    ) -> Iterator[PastText]:
        """The latest first. The condition is about the node `n` and the file `f` that it was in."""
        rows = self._rows(
            f"""{HIDDEN} SELECT c.snapshot_id, (SELECT created_at FROM snapshots WHERE id = c.snapshot_id),
                    node_key, f.path, {_SHOWN_OLD_TEXT},
                    op = 'rem' AND EXISTS (SELECT 1 FROM versions v WHERE v.file_id = c.file_id
                                           AND v.snapshot_id = c.snapshot_id AND v.data IS NULL)
                {_VISIBLE_CHANGES} AND NOT by_revision AND +old_hash IS NOT NULL
                AND (n.removed_at IS NOT NULL OR old_hash != n.hash) AND ({condition})
                ORDER BY c.snapshot_id DESC, c.id""",
            *(json.dumps(hidden_history), *parameters),
        )
        return (PastText(*row) for row in rows if row[4])

    def old_texts_holding(self, text: str, *, skip_damaged: bool = False) -> list[str]:
        skipped = Packs(self._db).damaged() if skip_damaged else []
        return self._values(
            f"SELECT DISTINCT {OLD_TEXT} FROM changes WHERE iif(pack_id IN {EACH}, 0, instr({OLD_TEXT}, ?))",
            *(each(skipped), text),
        )

    def files_with_damaged_texts(self) -> set[int]:
        """The ids of those with an old text that cannot be read."""
        damaged = Packs(self._db).damaged()
        return set(self._values(f"SELECT file_id FROM changes WHERE pack_id IN {EACH}", each(damaged)))

    def of_node(self, node_key: int, limit: int = -1, hidden_history: HiddenHistory | None = None) -> list[Change]:
        """A node's latest changes, oldest first."""
        rows = self._rows(
            f"{_CHANGES.format(_TEXTS)} AND node_key = ? ORDER BY c.id DESC LIMIT ?",
            json.dumps(hidden_history or {}),
            node_key,
            limit,
        )
        return _in_order(rows, Births(self._db).of_node(node_key, hidden_history or {}) if limit else [])

    def of_files(self, file_ids: Sequence[int], limit: int, hidden_history: HiddenHistory) -> list[Change]:
        """The latest changes to the nodes of some files, oldest first."""
        rows = self._rows(
            f"{_CHANGES.format(_TEXTS)} AND c.file_id IN {EACH} ORDER BY c.snapshot_id DESC, c.id DESC LIMIT ?",
            *(json.dumps(hidden_history), each(file_ids), limit),
        )
        changes = _in_order(rows, Births(self._db).in_files(file_ids, limit, hidden_history))
        return changes if limit < 0 else changes[-limit:]

    def former_texts(self, hashes: Iterable[int]) -> list[tuple[int, int, str]]:
        """Which node each of these hashes belonged to, and in which file: the latest first."""
        return self._rows(
            f"""SELECT old_hash, c.file_id, n.id FROM changes c CROSS JOIN nodes n ON key = node_key
                WHERE old_hash IN {EACH} AND old_hash IS NOT NULL ORDER BY c.id DESC""",
            each(hashes),
        )


def _in_order(rows: list[Any], births: list[Birth], *, texts: bool = True) -> list[Change]:
    """The rows of `_CHANGES` and the additions that have none, oldest first."""
    added = [
        (snapshot_id, change_id, node_id, "add", path, label, False, line, None, text if texts else None)
        for snapshot_id, change_id, node_id, path, line, label, text in births
    ]
    return [Change(row[0], *row[2:]) for row in sorted(rows + added, key=lambda row: row[:2])]
