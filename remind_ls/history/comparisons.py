"""History for a person to pick from, and both sides of a change before it is made.

What was shown comes back with the request to go ahead, which is refused if the notes have moved on since.
"""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

from xxhash import xxh64_hexdigest

from remind_ls.episodes.concepts.update import keeping_concepts_true
from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.history import rollback as rollbacks
from remind_ls.history import timeline
from remind_ls.history.rollback import RollbackResult
from remind_ls.nodes import write
from remind_ls.nodes.revisions import meaning, op_between, select
from remind_ls.store.history.snapshots import Change, Snapshot
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.text.encoding import read_text
from remind_ls.verbs.declaration import Effect, editor_view
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.verbs.snapshot_titles import title_of
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.overrides import span_hash, span_of

_REVISED = {"summary": "summarised", "write": "rewritten"}
_OP_WORDS = {"add": "added", "rem": "removed", "mod": "changed"}
_MOST_CHANGES = 2000


class FileLine(TypedDict):
    file: str
    line: int
    """Counted from 1."""
    uri: NotRequired[str]


class Sides(TypedDict):
    """A note before and after a change. A side is None if the note is not there."""

    file: str
    old: str | None
    new: str | None
    uri: NotRequired[str]


class Version(TypedDict):
    snapshot_id: int
    previous: int
    """Its change is the one from this snapshot to `snapshot_id`."""
    title: str
    author: str
    created_at: int
    saves: int
    old: NotRequired[str | None]
    """Only a node's versions have `old` and `new` text."""
    new: NotRequired[str | None]


class VersionsResult(TypedDict):
    versions: list[Version]
    has_more: bool


class RestoreTarget(TypedDict):
    """The rollback that brings back a removed note, named by `file`, or a removed block, named by `node_id`."""

    snapshot_id: int
    created_at: int
    file: NotRequired[str]
    node_id: NotRequired[str]


class BlockChange(TypedDict):
    op: str
    """In words, such as `added`, `summarised` or `revision dropped`."""
    label: str
    old: str | None
    new: str | None
    by_revision: bool
    place: FileLine | None
    """Where the block is now."""
    restore: RestoreTarget | None


class NoteChanges(TypedDict):
    file: str
    changes: list[BlockChange]


class ChangesResult(TypedDict):
    notes: list[NoteChanges]
    until: int
    has_more: bool


class DeletedText(TypedDict):
    kind: Literal["note", "block"]
    file: str
    label: str
    text: str
    author: str
    created_at: int
    restore: RestoreTarget


class DeletedResult(TypedDict):
    items: list[DeletedText]
    has_more: bool


class RollbackPreview(TypedDict):
    sides: list[Sides]
    revisions: int
    moved: dict[str, str]
    left: list[str]
    effects: str
    """The same in words."""
    seen: str
    """A hash of the plan, with which to ask for it to be carried out."""


class UndoableRollback(RollbackResult):
    undo: int
    """The snapshot that holds what was replaced."""


class SummaryProposal(TypedDict):
    node_id: str
    """The node to keep the summary for."""
    original: str
    tokens: int
    label: str
    summary: str
    summary_tokens: NotRequired[int]
    refusal: NotRequired[str]
    """Why no summary can be made."""


def text_of(data: bytes | None) -> str | None:
    return None if data is None else "\n".join(read_text(data).lines)


def source_text(nodes: Iterable[NodeRow]) -> str:
    """Neighbouring nodes as their note has them."""
    text, end = "", None
    for node in nodes:
        text += ("" if end is None else "\n" * max(node.line - end, 1)) + node.content
        end = node.end_line
    return text


@editor_view()
def versions(
    session: Session, *, file: str | None = None, node_id: str | None = None, run: int | None = None, limit: int = 50
) -> VersionsResult:
    """The history of the workspace, a note or a node, the newest first. A run of saves is one entry.

    With `run`, the `snapshot_id` of such an entry, each of its saves is listed instead.
    """
    limit = bounded(limit, 50, 4999)
    history = session.store.history
    if node_id is None:
        runs = timeline.snapshots(session, file=file, run=run, limit=limit + 1)["snapshots"]
        found = [(history.get(entry["id"]), entry["saves"]) for entry in runs]
        listed = [_version(session, snapshot, saves, run) for snapshot, saves in found[:limit] if snapshot]
        return {"versions": listed, "has_more": len(found) > limit}
    of_node = _node_versions(session, node_id, run)
    listed = []
    for last, run_changes in of_node[:limit]:
        version = _version(session, last, len(run_changes), run)
        version["old"], version["new"] = run_changes[0].old_text, run_changes[-1].new_text
        listed.append(version)
    return {"versions": listed, "has_more": len(of_node) > limit}


def _version(session: Session, snapshot: Snapshot, saves: int, run: int | None) -> Version:
    title = title_of(session, snapshot)
    return {
        "snapshot_id": snapshot.id,
        "previous": session.store.history.before(snapshot.run_id if run is None else snapshot.id),
        "title": f"{title} ({saves} saves)" if saves > 1 else title,
        "author": snapshot.author,
        "created_at": int(snapshot.created_at),
        "saves": saves,
    }


def _node_versions(session: Session, anchor: str, run: int | None) -> list[tuple[Snapshot, list[Change]]]:
    """For each run of saves, or each save of one run, newest first: its last snapshot and its changes to a node."""
    with session.reading() as store:
        node_id = session.find(anchor, even_hidden=True).id
    last: dict[int, Snapshot] = {}
    grouped: dict[int, list[Change]] = {}
    with store.reading():
        stored = store.nodes.get(node_id)
        if stored is None:
            return []
        saves = None if run is None else store.listings.saves_of_run(run)
        for change in store.history.of_node(stored.key):
            snapshot = store.history.get(change.snapshot_id)
            if snapshot and (saves is None or snapshot.id in saves):
                key = snapshot.run_id if saves is None else snapshot.id
                last[key] = snapshot
                grouped.setdefault(key, []).append(change)
    return [(last[key], grouped[key]) for key in reversed(grouped)]


@editor_view()
def changes(session: Session, since: int, *, until: int | None = None, file: str | None = None) -> ChangesResult:
    """Each block's net change between two snapshots, and each revision that was made or dropped, by note.

    A block that came and went in between is listed too.
    """
    store = session.store
    with store.reading():
        until = store.history.head_id() if until is None else until
        every = store.history.changes(since, until, texts=True, limit=-1 if file else _MOST_CHANGES * 10)
        names = _names_of(session, file, since) if file else None
        wanted = [change for change in every if names is None or change.path in names]
        found = _text_changes(wanted) + _revision_changes(session, since, until, wanted)
        nodes = store.nodes.by_ids(change.node_id for _, change in found[:_MOST_CHANGES])
        notes: dict[str, list[BlockChange]] = {}
        for op, change in sorted(found[:_MOST_CHANGES], key=lambda pair: (pair[1].path, nodes[pair[1].node_id].line)):
            node = nodes[change.node_id]
            is_gone = node.removed_at is not None
            can_restore = is_gone and change.new_text is None and not change.by_revision
            notes.setdefault(change.path, []).append(
                {
                    "op": op,
                    "label": change.label,
                    "old": change.old_text,
                    "new": change.new_text,
                    "by_revision": bool(change.by_revision),
                    "place": None if is_gone else {"file": node.path, "line": node.line + 1},
                    "restore": _restore_target(session, node, change.snapshot_id) if can_restore else None,
                }
            )
    return {
        "notes": [{"file": path, "changes": in_note} for path, in_note in notes.items()],
        "until": until,
        "has_more": len(found) > _MOST_CHANGES or (not file and len(every) == _MOST_CHANGES * 10),
    }


def _text_changes(every: list[Change]) -> list[tuple[str, Change]]:
    """What happened to the text in the notes, which no revision touches."""
    first: dict[str, Change] = {}
    last: dict[str, Change] = {}
    for change in every:
        if not change.by_revision:
            first.setdefault(change.node_id, change)
            last[change.node_id] = change
    found = []
    for node_id, change in last.items():
        old, new = first[node_id].old_text, change.new_text
        if old is None and new is None:
            found.append(("added and removed", change))
        elif old != new:
            found.append((_OP_WORDS[op_between(old, new)], change._replace(old_text=old)))
    return found


def _revision_changes(session: Session, since: int, until: int, every: list[Change]) -> list[tuple[str, Change]]:
    """One entry for a revision, however many blocks it stands for. One that was accepted shows as its edit."""
    store = session.store
    then = {meaning(revision): revision for revision in store.revisions.open_at(since)}
    now = {meaning(revision): revision for revision in store.revisions.open_at(until)}
    shown = {change.node_id: change for change in every if change.by_revision}
    found = []
    for key, revision in (then | now).items():
        change = shown.get(revision.node_id)
        is_replaced = key not in now and any(other.node_id == revision.node_id for other in now.values())
        if change is None or (key in then and key in now) or is_replaced:
            continue
        node = store.nodes.by_ids([revision.node_id])[revision.node_id]
        in_file = store.nodes.in_file(node.path)
        span = span_of(in_file, in_file.index(node), revision.kind) if node in in_file else []
        is_current = span_hash(span) == revision.base_hash
        change = change._replace(label=node.label)
        if key in now:
            original = source_text(span) if is_current else change.old_text
            op = _REVISED.get(revision.kind, "hidden")
            found.append((op, change._replace(old_text=original, new_text=revision.text or None)))
        else:
            original = source_text(span) if is_current else change.new_text
            found.append(("revision dropped", change._replace(old_text=revision.text or None, new_text=original)))
    return found


@editor_view()
def deleted(session: Session, *, limit: int = 500) -> DeletedResult:
    """The notes and blocks that are gone, the latest first, each with the way to bring it back."""
    limit = bounded(limit, 500, 4999)
    items: list[DeletedText] = []
    whole_notes = set()
    store = session.store
    with store.reading():
        removals = store.listings.last_removals(_MOST_CHANGES * 10)
        nodes = store.nodes.by_ids(node_id for node_id, _ in removals)
        for node_id, snapshot_id in removals:
            node = nodes[node_id]
            snapshot = store.history.get(snapshot_id)
            if snapshot is None or (node.path, snapshot_id) in whole_notes or len(items) > limit:
                continue
            restore = _restore_target(session, node, snapshot_id)
            if restore is None:
                continue
            text = node.content
            if "file" in restore:
                whole_notes.add((node.path, snapshot_id))
                text = text_of(store.versions.at(node.file_id, restore["snapshot_id"])) or ""
            items.append(
                {
                    "kind": "note" if "file" in restore else "block",
                    "file": node.path,
                    "label": node.path if "file" in restore else node.label,
                    "text": shorten(text, 300),
                    "author": snapshot.author,
                    "created_at": int(snapshot.created_at),
                    "restore": restore,
                }
            )
    return {"items": items[:limit], "has_more": len(items) > limit}


def _restore_target(session: Session, node: NodeRow, removed_in: int) -> RestoreTarget | None:
    """The rollback that restores a removed block: that of its whole note, if the two went together."""
    store = session.store
    previous = store.history.get(store.history.before(removed_in))
    file = store.files.get(node.path)
    if previous is None or file is None:
        return None
    target: RestoreTarget = {"snapshot_id": previous.id, "created_at": int(previous.created_at)}
    if not file.present and store.versions.at(file.id, removed_in) is None:
        # A note that is still there has only been ignored.
        return None if session.workspace.locate(node.path).exists() else {**target, "file": node.path}
    return None if derived_format(node.path) else {**target, "node_id": node.id}


def _names_of(session: Session, file: str, since: int) -> set[str]:
    """Each path that a note has had since a snapshot."""
    store = session.store
    row = store.files.get(session.path_of(file))
    if row is None:
        raise NotFoundError(f"{file} is not in the workspace or its history")
    return {store.files.path(file_id) for file_id in store.versions.lineage(row.id, since)}


@editor_view()
def note_between(session: Session, file: str, since: int, until: int) -> Sides:
    """A whole note at two snapshots."""
    store = session.store
    path = session.path_of(file)
    with store.reading():
        row = store.files.get(path)
        if row is None:
            raise NotFoundError(f"{file} is not in the workspace or its history")
        old = store.versions.at(store.versions.lineage(row.id, since)[-1], since)
        new = store.versions.at(store.versions.lineage(row.id, until)[-1], until)
    return {"file": path, "old": text_of(old), "new": text_of(new)}


@editor_view()
def plan_rollback(
    session: Session, snapshot_id: int, *, file: str | None = None, node_id: str | None = None
) -> RollbackPreview:
    """What `rollback` would do: each note's text now and then, and the same in words."""
    with session.workspace.exclusive():
        catch_up(session.workspace)
        if session.store.history.get(snapshot_id) is None:
            raise NotFoundError("that version is no longer in history")
        plan = rollbacks.plan_rollback(session, snapshot_id, file, node_id)
    sides: list[Sides] = [
        {"file": edit.source.path, "old": text_of(edit.source.data), "new": text_of(edit.data)} for edit in plan.edits
    ]
    removed = sum(side["new"] is None for side in sides)
    revisions = len({revision.node_id for revision in (*plan.end, *plan.add)})
    effects = []
    if len(sides) > removed:
        effects.append(f"changes {count(len(sides) - removed, 'note')}")
    if removed:
        effects.append(f"deletes {count(removed, 'note')}")
    if plan.moves:
        effects.append(f"moves {count(len(plan.moves), 'attachment')} back")
    if revisions:
        effects.append(f"restores or drops {count(revisions, 'revision')}")
    return {
        "sides": sides,
        "revisions": revisions,
        "moved": dict(plan.moves),
        "left": plan.left,
        "effects": ", ".join(effects),
        "seen": xxh64_hexdigest(
            ascii((sides, plan.moves, [*map(meaning, plan.end)], [*map(meaning, plan.add)])).encode()
        ),
    }


@editor_view(effect=Effect.WRITES_FILES, wrapper=keeping_concepts_true)
def rollback(
    session: Session,
    snapshot_id: int,
    seen: str,
    *,
    file: str | None = None,
    node_id: str | None = None,
    force: bool = False,
) -> UndoableRollback:
    """Carry out the plan that `seen` came from."""
    with session.workspace.exclusive():
        if plan_rollback(session, snapshot_id, file=file, node_id=node_id)["seen"] != seen:
            raise ConflictError("the notes changed meanwhile, so nothing was done", code="changed")
        head = session.store.history.head_id()
        result = rollbacks.rollback(session, snapshot_id, file=file, node_id=node_id, force=force)
        made = result["snapshot_id"]
        return {**result, "undo": head if made == head else session.store.history.before(made)}


@editor_view()
def propose_summary(session: Session, node_id: str) -> SummaryProposal:
    """The text that a summary would stand for, and the summary that it has or else a proposal."""
    node, span = select(session, node_id, "summary")
    if node.role == "covered" and node.owner_id:  # The summary of its section stands for it.
        node, span = select(session, node.owner_id, "summary")
    result: SummaryProposal = {
        "node_id": node.id,
        "original": source_text(span),
        "tokens": sum(block.tokens for block in span),
        "label": node.label,
        "summary": "",
    }
    for revision in session.store.revisions.open_on([node.id]):
        if revision.kind == "summary":
            return {**result, "summary": revision.text, "summary_tokens": session.workspace.tokens.count(revision.text)}
    try:
        proposal = write.summarize(session, node_id, dry_run=True)
    except UsageError:
        raise
    except RemindError as error:
        return {**result, "refusal": str(error)}
    return {**result, "summary": proposal["summary"], "summary_tokens": proposal["tokens_after"]}


@editor_view(effect=Effect.WRITES_FILES)
def keep_summary(
    session: Session, node_id: str, summary: str, *, original: str | None = None, apply: bool = False
) -> write.SummarizeResult:
    """`summarize`, unless the text is no longer the `original` that the summary was written for."""
    with session.workspace.exclusive():
        if original is not None and source_text(select(session, node_id, "summary").span) != original:
            raise ConflictError("the original was edited meanwhile", code="changed")
        return write.summarize(session, node_id, summary, apply=apply)
