"""History for a person to pick from, and both sides of a change before it is made.

What was shown comes back with the request to go ahead, which is refused if the notes have moved on since.
"""

import re
from collections.abc import Iterable

from xxhash import xxh64_hexdigest

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.history import rollback as restoring
from remind_ls.history import timeline
from remind_ls.nodes import write
from remind_ls.nodes.revisions import meaning, select
from remind_ls.store.history.snapshots import Change, Snapshot
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import format_of
from remind_ls.text.display import count, when
from remind_ls.text.encoding import read_text
from remind_ls.verbs.declaration import Effect, editor_view
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.overrides import span_hash, span_of

_ON_A_NODE = re.compile(r"(summarize|write|forget|accept|discard)(?::\w+)?:([0-9A-Za-z]{11})")
_GOING_BACK = re.compile(r"(rollback to|revert) (\d+)")
_DEEDS = {
    "summarize": "summarize",
    "write": "rewrite",
    "forget": "forget",
    "accept": "accept the revision of",
    "discard": "discard the revision of",
}
_REVISED = {"summary": "summarised", "write": "rewritten"}
_MOST_CHANGES = 2000


def title_of(session: Session, snapshot: Snapshot) -> str:
    """A snapshot's message, with words in place of node ids and snapshot numbers."""

    def on_a_node(found: re.Match[str]) -> str:
        node = session.store.nodes.get(found[2])
        return _DEEDS[found[1]] + (f" “{shorten(node.label, 40)}”" if node else " a block")

    def going_back(found: re.Match[str]) -> str:
        other = session.store.history.get(int(found[2]))
        verb = "roll back to" if found[1] != "revert" else "undo the change of"
        return f"{verb} {when(other.created_at) if other else 'an earlier time'}"

    message = _ON_A_NODE.sub(on_a_node, _GOING_BACK.sub(going_back, snapshot.message))
    return re.sub(r"^write:", "write to ", message)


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
) -> Json:
    """The history of the workspace, a note or a node, the newest first. A run of saves is one entry.

    With `run`, the `snapshot_id` of such an entry, each of its saves is listed instead. An entry's change is the one
    from `previous` to its `snapshot_id`. A node's entries have `old` and `new` text.
    """
    limit, history = bounded(limit, 50, 4999), session.store.history
    if node_id is None:
        runs = timeline.snapshots(session, file=file, run=run, limit=limit + 1)["snapshots"]
        found = [(snapshot, {"saves": one["saves"]}) for one in runs if (snapshot := history.get(one["id"]))]
    else:
        found = _node_versions(session, node_id, run)
    listed = [
        {
            "snapshot_id": snapshot.id,
            "previous": history.before(snapshot.run_id if run is None else snapshot.id),
            "title": title_of(session, snapshot) + f" ({more['saves']} saves)" * (more["saves"] > 1),
            "author": snapshot.author,
            "created_at": int(snapshot.created_at),
        }
        | more
        for snapshot, more in found[:limit]
    ]
    return {"versions": listed, "has_more": len(found) > limit}


def _node_versions(session: Session, anchor: str, run: int | None) -> list[tuple[Snapshot, Json]]:
    with session.reading() as store:
        node_id = session.find(anchor, even_hidden=True).id
    entries: dict[int, tuple[Snapshot, Json]] = {}
    with store.reading():
        stored = store.nodes.get(node_id)
        saves = None if run is None else store.listings.saves_of_run(run)
        for change in store.history.of_node(stored.key) if stored else ():
            snapshot = store.history.get(change.snapshot_id)
            if snapshot and (saves is None or snapshot.id in saves):
                key = snapshot.run_id if saves is None else snapshot.id
                so_far: Json = entries.get(key, (snapshot, {"old": change.old_text, "saves": 0}))[1]
                entries[key] = snapshot, so_far | {"new": change.new_text, "saves": so_far["saves"] + 1}
    return list(entries.values())[::-1]


@editor_view()
def changes(session: Session, since: int, *, until: int | None = None, file: str | None = None) -> Json:
    """Each block's net change between two snapshots, and each revision that was made or dropped, by note.

    A block that came and went in between is listed too. `place` is where a block is now, and `restore` has the
    arguments of the rollback that brings back one that is gone.
    """
    with (store := session.store).reading():
        until = store.history.head_id() if until is None else until
        every = store.history.changes(since, until, texts=True, limit=-1 if file else _MOST_CHANGES * 10)
        names = _names_of(session, file, since) if file else None
        wanted = [change for change in every if names is None or change.path in names]
        found = _text_changes(wanted) + _revision_changes(session, since, until, wanted)
        nodes = store.nodes.by_ids(change.node_id for _, change in found[:_MOST_CHANGES])
        notes: dict[str, list[Json]] = {}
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
                    "restore": _way_back(session, node, change.snapshot_id) if can_restore else None,
                }
            )
    return {
        "notes": [{"file": path, "changes": some} for path, some in notes.items()],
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
            op = "added" if old is None else "removed" if new is None else "changed"
            found.append((op, change._replace(old_text=old)))
    return found


def _revision_changes(session: Session, since: int, until: int, every: list[Change]) -> list[tuple[str, Change]]:
    """One entry for a revision, however many blocks it stands for. One that was accepted shows as its edit."""
    store = session.store
    then, now = ({meaning(one): one for one in store.revisions.open_at(snapshot)} for snapshot in (since, until))
    shown = {change.node_id: change for change in every if change.by_revision}
    found = []
    for key, revision in (then | now).items():
        change = shown.get(revision.node_id)
        is_replaced = key not in now and any(one.node_id == revision.node_id for one in now.values())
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
def deleted(session: Session, *, limit: int = 500) -> Json:
    """The notes and blocks that are gone, the latest first. `restore` has the arguments of the rollback for each."""
    limit = bounded(limit, 500, 4999)
    items: list[Json] = []
    whole_notes = set()
    with (store := session.store).reading():
        removals = store.listings.last_removals(_MOST_CHANGES * 10)
        nodes = store.nodes.by_ids(node_id for node_id, _ in removals)
        for node_id, snapshot_id in removals:
            node, snapshot = nodes[node_id], store.history.get(snapshot_id)
            if snapshot is None or (node.path, snapshot_id) in whole_notes or len(items) > limit:
                continue
            restore = _way_back(session, node, snapshot_id)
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


def _way_back(session: Session, node: NodeRow, removed_in: int) -> Json | None:
    """The rollback that restores a removed block: that of its whole note, if the two went together."""
    store = session.store
    previous, file = store.history.get(store.history.before(removed_in)), store.files.get(node.path)
    if previous is None or file is None:
        return None
    target = {"snapshot_id": previous.id, "created_at": int(previous.created_at)}
    if not file.present and store.versions.at(file.id, removed_in) is None:
        # A note that is still there has only been ignored.
        return None if (session.workspace.root.path / node.path).exists() else target | {"file": node.path}
    return None if format_of(node.path) else target | {"node_id": node.id}


def _names_of(session: Session, file: str, since: int) -> set[str]:
    store = session.store
    if (row := store.files.get(session.path_of(file))) is None:
        raise NotFoundError(f"{file} is not in the workspace or its history")
    return {store.files.path(file_id) for file_id in store.versions.lineage(row.id, since)}


@editor_view()
def note_between(session: Session, file: str, since: int, until: int) -> Json:
    """A whole note at two snapshots. A side is None if the note was not there."""
    with (store := session.store).reading():
        if (row := store.files.get(path := session.path_of(file))) is None:
            raise NotFoundError(f"{file} is not in the workspace or its history")
        old, new = (store.versions.at(store.versions.lineage(row.id, one)[-1], one) for one in (since, until))
    return {"file": path, "old": text_of(old), "new": text_of(new)}


@editor_view()
def plan_rollback(session: Session, snapshot_id: int, *, file: str | None = None, node_id: str | None = None) -> Json:
    """What `rollback` would do: each note's text now and then, and the same in words."""
    with session.workspace.exclusive():
        catch_up(session.workspace)
        if session.store.history.get(snapshot_id) is None:
            raise NotFoundError("that version is no longer in history")
        plan = restoring.plan_rollback(session, snapshot_id, file, node_id)
    sides = [{"file": one.source.path, "old": text_of(one.source.data), "new": text_of(one.data)} for one in plan.edits]
    deleted = sum(side["new"] is None for side in sides)
    revisions = len({one.node_id for one in (*plan.end, *plan.add)})
    effects = [
        f"changes {count(len(sides) - deleted, 'note')}" * (len(sides) > deleted),
        f"deletes {count(deleted, 'note')}" * bool(deleted),
        f"moves {count(len(plan.moves), 'attachment')} back" * bool(plan.moves),
        f"restores or drops {count(revisions, 'revision')}" * bool(revisions),
    ]
    return {
        "sides": sides,
        "revisions": revisions,
        "moved": dict(plan.moves),
        "left": plan.left,
        "effects": ", ".join(filter(None, effects)),
        "seen": xxh64_hexdigest(
            ascii((sides, plan.moves, [*map(meaning, plan.end)], [*map(meaning, plan.add)])).encode()
        ),
    }


@editor_view(effect=Effect.WRITES_FILES)
def rollback(
    session: Session,
    snapshot_id: int,
    seen: str,
    *,
    file: str | None = None,
    node_id: str | None = None,
    force: bool = False,
) -> Json:
    """Carry out the plan that `seen` came from. `undo` is the snapshot that holds what was replaced."""
    with session.workspace.exclusive():
        if plan_rollback(session, snapshot_id, file=file, node_id=node_id)["seen"] != seen:
            raise ConflictError("the notes changed meanwhile, so nothing was done", code="changed")
        head = session.store.history.head_id()
        result = restoring.rollback(session, snapshot_id, file=file, node_id=node_id, force=force)
        made = result["snapshot_id"]
        return result | {"undo": head if made == head else session.store.history.before(made)}


@editor_view()
def propose_summary(session: Session, node_id: str) -> Json:
    """The text that a summary would stand for, and the summary that it has or else a proposal.

    Where none can be made, `refusal` says why. `node_id` is the node to keep the summary for.
    """
    node, span = select(session, node_id, "summary")
    if node.role == "covered" and node.owner_id:  # The summary of its section stands for it.
        node, span = select(session, node.owner_id, "summary")
    tokens = sum(one.tokens for one in span)
    result: Json = {"node_id": node.id, "original": source_text(span), "tokens": tokens, "label": node.label}
    for revision in session.store.revisions.open_on([node.id]):
        if revision.kind == "summary":
            return result | {"summary": revision.text, "summary_tokens": session.workspace.tokens.count(revision.text)}
    try:
        proposal = write.summarize(session, node_id, dry_run=True)
    except UsageError:
        raise
    except RemindError as error:
        return result | {"summary": "", "refusal": str(error)}
    return result | {"summary": proposal["summary"], "summary_tokens": proposal["tokens_after"]}


@editor_view(effect=Effect.WRITES_FILES)
def keep_summary(
    session: Session, node_id: str, summary: str, *, original: str | None = None, apply: bool = False
) -> write.SummarizeResult:
    """`summarize`, unless the text is no longer the `original` that the summary was written for."""
    with session.workspace.exclusive():
        if original is not None and source_text(select(session, node_id, "summary").span) != original:
            raise ConflictError("the original was edited meanwhile", code="changed")
        return write.summarize(session, node_id, summary, apply=apply)
