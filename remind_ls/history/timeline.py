"""Read history: what changed, when, and by whom."""

from functools import cache
from typing import NotRequired, TypedDict

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.nodes.revisions import op_between
from remind_ls.store.history.snapshots import Change, Op, Snapshot
from remind_ls.text.diff import unified
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file, find_item, user_item_id
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session

_LONGEST_PAGE = 5000


class ChangeEntry(TypedDict):
    """What one snapshot did to one node."""

    op: Op
    node_id: str
    snapshot_id: int
    file: str
    line: int | None
    label: str


class ChangeWithText(ChangeEntry):
    old: str | None
    """None if the node was added."""
    new: str | None
    """None if the node was removed."""


class SnapshotOrigin(TypedDict):
    message: str
    author: str
    git_head: str | None
    """The commit that was checked out."""
    created_at: int
    """In seconds since 1970."""


class DeltaResult(TypedDict):
    head: int
    """The latest snapshot."""
    changes: list[ChangeEntry]
    next_since_snapshot: NotRequired[int]
    """If there is more, the `since_snapshot` to go on with."""
    note: NotRequired[str]


class NetChange(ChangeWithText):
    diff: str
    """Unified diff hunks."""


class DiffResult(TypedDict):
    changes: list[NetChange]
    omitted: int
    """How many changes the budget left out."""


class HistoryEntry(ChangeWithText, SnapshotOrigin):
    pass


class HistoryResult(TypedDict):
    node_id: str
    changes: list[HistoryEntry]
    note: NotRequired[str]
    """For a personal entry, says whose snapshots these are."""


class SnapshotEntry(SnapshotOrigin):
    id: int
    saves: int
    """How many saves in a row it stands for."""


class SnapshotsResult(TypedDict):
    head: int
    """The latest snapshot."""
    snapshots: list[SnapshotEntry]


@verb(group="history", effect=Effect.READS)
def delta(session: Session, since_snapshot: int = 0, *, limit: int = 500, budget: int | None = None) -> DeltaResult:
    """The changes after a snapshot, oldest first. A page that is cut short says how to go on."""
    limit = bounded(limit, 500, _LONGEST_PAGE)
    store = session.store
    with store.reading():
        head = store.history.head_id()
        hidden_history = session.screen.hidden_history()
        found = store.history.changes(
            since_snapshot, head, limit=limit + 1, texts=session.screen.guarded, hidden_history=hidden_history
        )

        @cache
        def size_of(snapshot_id: int) -> int:
            return sum(store.history.tally(snapshot_id - 1, snapshot_id, hidden_history).values())

        def page(changes: list[ChangeEntry]) -> DeltaResult:
            """A page ends with a whole snapshot, unless the first is too large for it."""
            if len(changes) == len(found):
                return {"head": head, "changes": changes}
            cut = found[len(changes)].snapshot_id
            whole = [change for change in changes if change["snapshot_id"] < cut]
            if whole:
                changes, cut = whole, whole[-1]["snapshot_id"]
                note = f"there is more: go on with since_snapshot {cut}"
            else:
                size = size_of(cut)
                advice = f"a limit of {size}" if size <= _LONGEST_PAGE else f"diff from {cut - 1} to {cut}"
                if len(changes) < limit:
                    advice += ", with no budget,"
                note = (
                    f"snapshot {cut} has {size} changes and these are the first {len(changes)}; {advice} gives them all"
                )
            return {"head": head, "changes": changes, "next_since_snapshot": cut, "note": note}

        described = (_describe(screened(session, change)) for change in found[:limit])
        return page(fit(session, described, choose_budget(budget, None), page))


@verb(group="history", effect=Effect.READS)
def diff(session: Session, from_snapshot_id: int, to_snapshot_id: int, *, budget: int | None = None) -> DiffResult:
    """Each node's net change after one snapshot and up to another."""
    if from_snapshot_id > to_snapshot_id:
        raise UsageError(f"from_snapshot_id ({from_snapshot_id}) is after to_snapshot_id ({to_snapshot_id})")
    net: dict[str, Change] = {}
    for change in session.store.history.changes(
        from_snapshot_id, to_snapshot_id, texts=True, hidden_history=session.screen.hidden_history()
    ):
        net[change.node_id] = change._replace(old_text=net.get(change.node_id, change).old_text)
    changed = [change for change in net.values() if change.old_text != change.new_text]

    def compared(change: Change) -> NetChange:
        old, new = change.old_text, change.new_text
        hunks = unified(old.split("\n") if old else [], new.split("\n") if new else [])
        return {**_describe(change), "op": op_between(old, new), "old": old, "new": new, "diff": hunks}

    def reply(changes: list[NetChange]) -> DiffResult:
        return {"changes": changes, "omitted": len(changed) - len(changes)}

    described = (compared(screened(session, change)) for change in changed)
    return reply(fit(session, described, choose_budget(budget, None), reply))


@verb(group="history", effect=Effect.READS)
def history(session: Session, anchor: str, *, depth: int = 10) -> HistoryResult:
    """The latest changes to an item, oldest first. It works for a removed block too."""
    user_item = user_item_id(session, anchor)
    if user_item:
        return _history_of_entry(session, user_item, depth)
    with session.reading() as store:
        item = find_item(session, anchor, even_hidden=True)
    depth = bounded(depth, 10, 128)
    with store.reading():
        stored = store.nodes.get(item.node.id)
        hidden_history = session.screen.hidden_history()
        file = store.files.get(item.node.path)
        found = []  # Text that has not been saved yet has no history.
        if item.is_whole_note and file:
            found = store.history.of_files(store.versions.lineage(file.id, 0), depth, hidden_history)
        elif stored:
            found = store.history.of_node(stored.key, depth, hidden_history)
        changes: list[HistoryEntry] = []
        for change in found:
            shown = screened(session, change)
            snapshot = store.history.get(shown.snapshot_id)
            assert snapshot
            changes.append(
                {**_describe(shown), **_origin(session, snapshot), "old": shown.old_text, "new": shown.new_text}
            )
    return {"node_id": item.node.id, "changes": changes}


def _history_of_entry(session: Session, name: str, depth: int) -> HistoryResult:
    """That of the block which holds a personal entry, in the personal workspace."""
    from remind_ls.personal.items import find_entry  # Slow to import, and seldom needed.
    from remind_ls.personal.mount import caught_up, open_personal

    entry = find_entry(session, name)
    if session.screen.guarded:  # It holds entries that the user has removed.
        raise RemindError("the history of personal memory is shown only to the user")
    with open_personal(session) as personal, caught_up(personal):
        result = history(Session(personal.workspace), f"{entry.path}:{(entry.line or 0) + 1}", depth=depth)
        root = personal.workspace.root.path
    for change in result["changes"]:
        change["file"] = str(root / change["file"])
    result["note"] = f"these are snapshots of the workspace {root}, so give that as the root to revert one"
    return result


@verb(group="history", effect=Effect.READS)
def snapshots(session: Session, file: str | None = None, *, limit: int = 50, run: int | None = None) -> SnapshotsResult:
    """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last.

    With `run`, the id of any snapshot in one, each of its saves is listed.
    """
    store = session.store
    with store.reading():
        file_ids = None
        if file:
            row = store.files.get(find_file(session, file, past=True))
            if row is None or session.screen.hides(row.path):
                raise NotFoundError(f"{file} is not in the workspace or its history")
            file_ids = store.versions.lineage(row.id, 0)
        limit = bounded(limit, 50, _LONGEST_PAGE)
        if run is None:
            runs = store.history.runs(limit, file_ids)
        else:
            saves = store.listings.saves_of_run(run)
            if not saves:
                raise NotFoundError(f"snapshot {run} not found; the latest is {store.history.head_id()}")
            runs = [(save, 1) for save in map(store.history.get, saves[:limit]) if save]
        listed: list[SnapshotEntry] = [
            {"id": last.id, **_origin(session, last), "saves": length} for last, length in runs
        ]
        return {"head": store.history.head_id(), "snapshots": listed}


def screened(session: Session, change: Change) -> Change:
    """A change, with its texts, as the caller may see it."""
    screen = session.screen
    if not screen.guarded:
        return change
    old, new = (text and screen.text_in(change.path, text) for text in (change.old_text, change.new_text))
    label = screen.label(change.label, change.new_text or change.old_text or "")
    return change._replace(label=label, old_text=old, new_text=new)


def _describe(change: Change) -> ChangeEntry:
    return {
        "op": change.op,
        "node_id": change.node_id,
        "snapshot_id": change.snapshot_id,
        "file": change.path,
        "line": None if change.line is None else change.line + 1,
        "label": change.label,
    }


def _origin(session: Session, snapshot: Snapshot) -> SnapshotOrigin:
    return {
        "message": session.screen.titles([snapshot])[0],
        "author": snapshot.author,
        "git_head": snapshot.git_head,
        "created_at": int(snapshot.created_at),
    }
