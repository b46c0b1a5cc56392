"""Read history: what changed, when, and by whom."""

from functools import cache
from itertools import islice
from typing import NotRequired, TypedDict

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.history.by_note import ChangedNote, changed_notes
from remind_ls.history.moments import Moment, moment_of, snapshot_of
from remind_ls.history.past import Recorded, past_at
from remind_ls.nodes.revisions import op_between
from remind_ls.store.history.snapshots import Change, Op, Snapshot
from remind_ls.text.diff import unified
from remind_ls.text.display import when
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file, find_item, user_item_id
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.verbs.snapshot_titles import title_of
from remind_ls.workspace.compile.recorder import FIRST_COMPILE

_LONGEST_PAGE = 5000


class ChangeEntry(TypedDict):
    """What one snapshot did to one block."""

    op: Op
    node_id: str
    snapshot_id: int
    file: str
    line: int | None
    label: str


class ChangeWithText(ChangeEntry):
    old: str | None
    """None if the block was added."""
    new: str | None
    """None if the block was removed."""


class SnapshotOrigin(TypedDict):
    message: str
    title: str
    """The message with words in place of ids."""
    author: str
    git_head: str | None
    """The commit that was checked out."""
    created_at: int
    """In seconds since 1970."""


class DeltaResult(TypedDict):
    head: int
    """The latest snapshot."""
    changes: list[ChangeEntry]
    notes: NotRequired[list[ChangedNote]]
    """Each note's net change in words. Only when asked by a time, or with `since`."""
    more_notes: NotRequired[bool]
    """Whether the limit or the budget left out some of `notes`."""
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
def delta(
    session: Session,
    since_snapshot: int | str = 0,
    *,
    limit: int = 500,
    budget: int | None = None,
    since: int | str | None = None,
) -> DeltaResult:
    """The changes after a snapshot, oldest first. A page that is cut short says how to go on.

    since: list them by note too, in words: a snapshot, or a time such as 2026-03-01, monday or "2 hours ago"
    """
    if since is not None and since_snapshot:
        raise UsageError("give since or since_snapshot, not both")
    budget = choose_budget(budget, None)
    limit = bounded(limit, 500, _LONGEST_PAGE)
    store = session.store
    with store.reading():
        name, given = ("since_snapshot", since_snapshot) if since is None else ("since", since)
        start = moment_of(session, name, given, start=True)
        head = store.history.head_id()
        by_note = None if since is None and start.time is None else _by_note(session, start, limit, budget)
        hidden_history = session.screen.hidden_history()
        found = store.history.changes(
            start.snapshot_id, head, limit=limit + 1, texts=session.screen.guarded, hidden_history=hidden_history
        )

        @cache
        def size_of(snapshot_id: int) -> int:
            return sum(store.history.tally(snapshot_id - 1, snapshot_id, hidden_history).values())

        def page(changes: list[ChangeEntry]) -> DeltaResult:
            """A page ends with a whole snapshot, unless the first is too large for it."""
            if len(changes) == len(found):
                return {**by_note, "changes": changes} if by_note else {"head": head, "changes": changes}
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
            if by_note:
                return {**by_note, "changes": changes, "next_since_snapshot": cut}
            return {"head": head, "changes": changes, "next_since_snapshot": cut, "note": note}

        described = (_describe(screened(session, change)) for change in found[:limit])
        return page(fit(session, described, budget, page))


def _by_note(session: Session, start: Moment, limit: int, budget: int | None) -> DeltaResult:
    history = session.store.history
    result: DeltaResult = {"head": history.head_id(), "changes": []}
    past, first = past_at(session, start), history.first()
    if past is None and first and first.message == FIRST_COMPILE:  # The text that it found is of unknown age.
        past = Recorded(session, first.id)
        result["note"] = f"history begins at {when(first.created_at)}, so earlier changes are not known"
    notes = list(islice(changed_notes(session, past or Recorded(session, 0)), limit + 1))

    def reply(kept: list[ChangedNote]) -> DeltaResult:
        return {**result, "notes": kept, "more_notes": len(kept) < len(notes)}

    # The budget must also have room for saying where `changes` go on.
    return reply(
        fit(session, notes[:limit], budget, lambda kept: {**reply(kept), "next_since_snapshot": result["head"]})
    )


@verb(group="history", effect=Effect.READS)
def diff(
    session: Session, from_snapshot_id: int | str, to_snapshot_id: int | str, *, budget: int | None = None
) -> DiffResult:
    """Each block's net change after one snapshot and up to another.

    from_snapshot_id: or a time, such as 2026-03-01, monday or "2 hours ago"; a day means its start
    to_snapshot_id: or a time, such as now; a day means its end
    """
    start = moment_of(session, "from_snapshot_id", from_snapshot_id, start=True)
    end = moment_of(session, "to_snapshot_id", to_snapshot_id)
    if start.snapshot_id > end.snapshot_id or (start.time and end.time and start.time >= end.time):
        raise UsageError(f"from_snapshot_id ({from_snapshot_id}) is after to_snapshot_id ({to_snapshot_id})")
    net: dict[str, Change] = {}
    for change in session.store.history.changes(
        start.snapshot_id, end.snapshot_id, texts=True, hidden_history=session.screen.hidden_history()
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
def snapshots(
    session: Session, file: str | None = None, *, limit: int = 50, run: int | str | None = None
) -> SnapshotsResult:
    """The snapshots of the workspace or of one note, newest first. A run of saves shows as its last.

    With `run`, the id or the time of any snapshot in one, each of its saves is listed.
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
            saves = store.listings.saves_of_run(snapshot_of(session, "run", run).id)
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
        "title": title_of(session, snapshot),
        "author": snapshot.author,
        "git_head": snapshot.git_head,
        "created_at": int(snapshot.created_at),
    }
