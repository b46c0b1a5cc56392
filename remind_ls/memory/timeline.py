"""Read history: what changed, when, and by whom."""

import difflib
from collections.abc import Iterable

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.memory.arguments import bounded
from remind_ls.memory.session import Json, Session
from remind_ls.store.history import Change, Snapshot

_LONGEST_PAGE = 5000


def delta(session: Session, since_snapshot: int = 0, *, limit: int = 500) -> Json:
    """The changes after a snapshot, oldest first. A page that is cut short says how to go on."""
    limit = bounded(limit, 500, _LONGEST_PAGE)
    with (store := session.store).reading():
        head = store.history.head_id()
        changes = store.history.changes(since_snapshot, head, limit=limit + 1)
        more: Json = {}
        if len(changes) > limit:
            cut = changes.pop().snapshot_id
            if whole := [change for change in changes if change.snapshot_id < cut]:
                changes, last = whole, whole[-1].snapshot_id
                more = {
                    "next_since_snapshot": last,
                    "note": f"there is more: go on with since_snapshot {last}",
                }
            else:
                size = sum(store.history.count_changes(cut).values())
                advice = f"a limit of {size}" if size <= _LONGEST_PAGE else f"diff from {cut - 1} to {cut}"
                note = f"snapshot {cut} has {size} changes and these are the first {limit}; {advice} gives them all"
                more = {"next_since_snapshot": cut, "note": note}
    return {"head": head, "changes": [_describe(change) for change in changes]} | more


def diff(session: Session, from_snapshot_id: int, to_snapshot_id: int) -> Json:
    """Each node's net change after one snapshot and up to another."""
    if from_snapshot_id > to_snapshot_id:
        raise UsageError(f"from_snapshot_id ({from_snapshot_id}) is after to_snapshot_id ({to_snapshot_id})")
    net: dict[str, Change] = {}
    for change in session.store.history.changes(from_snapshot_id, to_snapshot_id, texts=True):
        net[change.node_id] = change._replace(old_text=net.get(change.node_id, change).old_text)
    changes = []
    for change in net.values():
        old, new = change.old_text, change.new_text
        if old != new:
            op = "add" if old is None else "rem" if new is None else "mod"
            hunks = unified(old.split("\n") if old else [], new.split("\n") if new else [])
            changes.append(_describe(change) | {"op": op, "old": old, "new": new, "diff": hunks})
    return {"changes": changes}


def history(session: Session, anchor: str, *, depth: int = 10) -> Json:
    """A node's latest changes, oldest first. It works for a removed node too."""
    with session.reading() as store:
        node_id = session.find(anchor, even_hidden=True).id
    with store.reading():
        stored = store.nodes.get(node_id)
        changes = []
        for change in store.history.of_node(stored.key, bounded(depth, 10, 128)) if stored else ():
            snapshot = store.history.get(change.snapshot_id)
            assert snapshot
            changes.append(_describe(change) | _origin(snapshot) | {"old": change.old_text, "new": change.new_text})
    return {"node_id": node_id, "changes": changes}


def snapshots(session: Session, *, file: str | None = None, limit: int = 50) -> Json:
    """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last."""
    with (store := session.store).reading():
        file_ids = None
        if file:
            row = store.files.get(session.path_of(file))
            if row is None:
                raise NotFoundError(f"{file} is not in the workspace or its history")
            file_ids = store.versions.lineage(row.id, 0)
        runs = store.history.runs(bounded(limit, 50, _LONGEST_PAGE), file_ids)
        listed = [{"id": last.id, **_origin(last), "saves": length} for last, length in runs]
        return {"head": store.history.head_id(), "snapshots": listed}


def unified(old: Iterable[str], new: Iterable[str]) -> str:
    """Unified diff hunks, without the lines that name files."""
    return "\n".join(list(difflib.unified_diff(list(old), list(new), lineterm=""))[2:])


def _describe(change: Change) -> Json:
    return {
        "op": change.op,
        "node_id": change.node_id,
        "snapshot_id": change.snapshot_id,
        "file": change.path,
        "label": change.label,
    }


def _origin(snapshot: Snapshot) -> Json:
    return {
        "message": snapshot.message,
        "author": snapshot.author,
        "git_head": snapshot.git_head,
        "created_at": int(snapshot.created_at),
    }
