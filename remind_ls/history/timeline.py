"""Read history: what changed, when, and by whom."""

import difflib
from collections.abc import Iterable
from functools import cache

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.store.history.snapshots import Change, Snapshot
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session

_LONGEST_PAGE = 5000


@verb(group="history", effect=Effect.READS)
def delta(session: Session, since_snapshot: int = 0, *, limit: int = 500, budget: int | None = None) -> Json:
    """The changes after a snapshot, oldest first. A page that is cut short says how to go on."""
    limit = bounded(limit, 500, _LONGEST_PAGE)
    with (store := session.store).reading():
        head, hidden_history = store.history.head_id(), session.screen.hidden_history()
        found = store.history.changes(
            since_snapshot, head, limit=limit + 1, texts=session.screen.guarded, hidden_history=hidden_history
        )
        size_of = cache(lambda snapshot: sum(store.history.tally(snapshot - 1, snapshot, hidden_history).values()))

        def page(changes: list[Json]) -> Json:
            if len(changes) == len(found):
                return {"head": head, "changes": changes}
            cut = found[len(changes)].snapshot_id
            if whole := [change for change in changes if change["snapshot_id"] < cut]:
                changes, cut = whole, whole[-1]["snapshot_id"]
                note = f"there is more: go on with since_snapshot {cut}"
            else:
                size = size_of(cut)
                advice = f"a limit of {size}" if size <= _LONGEST_PAGE else f"diff from {cut - 1} to {cut}"
                advice += ", with no budget," if len(changes) < limit else ""
                note = (
                    f"snapshot {cut} has {size} changes and these are the first {len(changes)}; {advice} gives them all"
                )
            return {"head": head, "changes": changes, "next_since_snapshot": cut, "note": note}

        described = (_describe(screened(session, change)) for change in found[:limit])
        return page(fit(session, described, choose_budget(budget, None), page))


@verb(group="history", effect=Effect.READS)
def diff(session: Session, from_snapshot_id: int, to_snapshot_id: int, *, budget: int | None = None) -> Json:
    """Each node's net change after one snapshot and up to another."""
    if from_snapshot_id > to_snapshot_id:
        raise UsageError(f"from_snapshot_id ({from_snapshot_id}) is after to_snapshot_id ({to_snapshot_id})")
    net: dict[str, Change] = {}
    for change in session.store.history.changes(
        from_snapshot_id, to_snapshot_id, texts=True, hidden_history=session.screen.hidden_history()
    ):
        net[change.node_id] = change._replace(old_text=net.get(change.node_id, change).old_text)
    changed = [change for change in net.values() if change.old_text != change.new_text]

    def compared(change: Change) -> Json:
        old, new = change.old_text, change.new_text
        op = "add" if old is None else "rem" if new is None else "mod"
        hunks = unified(old.split("\n") if old else [], new.split("\n") if new else [])
        return _describe(change) | {"op": op, "old": old, "new": new, "diff": hunks}

    def reply(changes: list[Json]) -> Json:
        return {"changes": changes, "omitted": len(changed) - len(changes)}

    return reply(
        fit(session, (compared(screened(session, one)) for one in changed), choose_budget(budget, None), reply)
    )


@verb(group="history", effect=Effect.READS)
def history(session: Session, anchor: str, *, depth: int = 10) -> Json:
    """A node's latest changes, oldest first. It works for a removed node too."""
    with session.reading() as store:
        node_id = session.find(anchor, even_hidden=True).id
    with store.reading():
        stored = store.nodes.get(node_id)
        changes = []
        found = (
            store.history.of_node(stored.key, bounded(depth, 10, 128), session.screen.hidden_history())
            if stored
            else []
        )
        for change in (screened(session, one) for one in found):
            snapshot = store.history.get(change.snapshot_id)
            assert snapshot
            changes.append(
                _describe(change) | _origin(session, snapshot) | {"old": change.old_text, "new": change.new_text}
            )
    return {"node_id": node_id, "changes": changes}


@verb(group="history", effect=Effect.READS)
def snapshots(session: Session, *, file: str | None = None, limit: int = 50, run: int | None = None) -> Json:
    """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last.

    With `run`, the id of any snapshot in one, each of its saves is listed.
    """
    with (store := session.store).reading():
        file_ids = None
        if file:
            row = store.files.get(session.path_of(file))
            if row is None or session.screen.hides(row.path):
                raise NotFoundError(f"{file} is not in the workspace or its history")
            file_ids = store.versions.lineage(row.id, 0)
        limit = bounded(limit, 50, _LONGEST_PAGE)
        if run is None:
            runs = store.history.runs(limit, file_ids)
        elif saves := store.listings.saves_of_run(run):
            runs = [(save, 1) for save in map(store.history.get, saves[:limit]) if save]
        else:
            raise NotFoundError(f"snapshot {run} not found; the latest is {store.history.head_id()}")
        listed = [{"id": last.id, **_origin(session, last), "saves": length} for last, length in runs]
        return {"head": store.history.head_id(), "snapshots": listed}


def screened(session: Session, change: Change) -> Change:
    """A change, with its texts, as the caller may see it."""
    screen = session.screen
    if not screen.guarded:
        return change
    old, new = (text and screen.text(text) for text in (change.old_text, change.new_text))
    label = screen.label(change.label, change.new_text or change.old_text or "")
    return change._replace(label=label, old_text=old, new_text=new)


def unified(old: Iterable[str], new: Iterable[str]) -> str:
    """Unified diff hunks, without the lines that name files."""
    return "\n".join(list(difflib.unified_diff(list(old), list(new), lineterm=""))[2:])


def _describe(change: Change) -> Json:
    return {
        "op": change.op,
        "node_id": change.node_id,
        "snapshot_id": change.snapshot_id,
        "file": change.path,
        "line": None if change.line is None else change.line + 1,
        "label": change.label,
    }


def _origin(session: Session, snapshot: Snapshot) -> Json:
    return {
        "message": session.screen.titles([snapshot])[0],
        "author": snapshot.author,
        "git_head": snapshot.git_head,
        "created_at": int(snapshot.created_at),
    }
