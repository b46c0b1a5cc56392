"""History for a person to pick from, and both sides of a change before it is made.

What was shown comes back with the request to go ahead, which is refused if the notes have moved on since.
"""

import re
from collections.abc import Iterable

from xxhash import xxh64_hexdigest

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.memory import restoring, timeline, writing
from remind_ls.memory.arguments import bounded
from remind_ls.memory.revising import meaning, select
from remind_ls.memory.session import Json, Session
from remind_ls.notes.phrases import count, when
from remind_ls.store.history import Change, Snapshot
from remind_ls.store.nodes import NodeRow
from remind_ls.syntax.encoding import read_text
from remind_ls.syntax.labels import shorten
from remind_ls.workspace.compiling import catch_up

_ON_A_NODE = re.compile(r"(summarize|write|forget|accept|discard)(?::\w+)?:([0-9A-Za-z]{11})")
_GOING_BACK = re.compile(r"(rollback to|revert) (\d+)")
_DEEDS = {
    "summarize": "summarize",
    "write": "rewrite",
    "forget": "forget",
    "accept": "accept the revision of",
    "discard": "discard the revision of",
}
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


def versions(session: Session, *, file: str | None = None, node_id: str | None = None, limit: int = 50) -> Json:
    """The history of the workspace, a note or a node, the newest first. A run of saves is one entry.

    An entry's change is the one from `previous` to its `snapshot_id`. A node's entries have `old` and `new` text.
    """
    limit, history = bounded(limit, 50, 4999), session.store.history
    if node_id is None:
        runs = timeline.snapshots(session, file=file, limit=limit + 1)["snapshots"]
        found = [(snapshot, {"saves": one["saves"]}) for one in runs if (snapshot := history.get(one["id"]))]
    else:
        found = _node_versions(session, node_id)
    listed = [
        {
            "snapshot_id": snapshot.id,
            "previous": history.before(snapshot.run_id),
            "title": title_of(session, snapshot) + f" ({more['saves']} saves)" * (more["saves"] > 1),
            "author": snapshot.author,
            "created_at": int(snapshot.created_at),
        }
        | more
        for snapshot, more in found[:limit]
    ]
    return {"versions": listed, "has_more": len(found) > limit}


def _node_versions(session: Session, anchor: str) -> list[tuple[Snapshot, Json]]:
    with session.reading() as store:
        node_id = session.find(anchor, even_hidden=True).id
    runs: dict[int, tuple[Snapshot, Json]] = {}
    with store.reading():
        stored = store.nodes.get(node_id)
        for change in store.history.of_node(stored.key) if stored else ():
            if snapshot := store.history.get(change.snapshot_id):
                so_far: Json = runs.get(snapshot.run_id, (snapshot, {"old": change.old_text, "saves": 0}))[1]
                runs[snapshot.run_id] = snapshot, so_far | {"new": change.new_text, "saves": so_far["saves"] + 1}
    return list(runs.values())[::-1]


def changes(session: Session, since: int, *, until: int | None = None, file: str | None = None) -> Json:
    """Each node's net change between two snapshots, by note. `line` is where a node is now, if it still is."""
    with (store := session.store).reading():
        until = store.history.head_id() if until is None else until
        every = store.history.changes(since, until, texts=True, limit=-1 if file else _MOST_CHANGES * 10)
        names = _names_of(session, file, since) if file else None
        net: dict[str, Change] = {}
        for change in every:
            if names is None or change.path in names:
                net[change.node_id] = change._replace(old_text=net.get(change.node_id, change).old_text)
        real = [change for change in net.values() if change.old_text != change.new_text]
        nodes = store.nodes.by_ids(change.node_id for change in real[:_MOST_CHANGES])
    notes: dict[str, list[Json]] = {}
    for change in sorted(real[:_MOST_CHANGES], key=lambda one: (one.path, nodes[one.node_id].line)):
        node, old, new = nodes[change.node_id], change.old_text, change.new_text
        notes.setdefault(change.path, []).append(
            {
                "op": "added" if old is None else "removed" if new is None else "changed",
                "label": change.label,
                "old": old,
                "new": new,
                "by_revision": bool(change.by_revision),
                "place": None if node.removed_at is not None else {"file": node.path, "line": node.line + 1},
            }
        )
    return {
        "notes": [{"file": path, "changes": some} for path, some in notes.items()],
        "until": until,
        "has_more": len(real) > _MOST_CHANGES or (not file and len(every) == _MOST_CHANGES * 10),
    }


def _names_of(session: Session, file: str, since: int) -> set[str]:
    store = session.store
    if (row := store.files.get(session.path_of(file))) is None:
        raise NotFoundError(f"{file} is not in the workspace or its history")
    return {store.files.path(file_id) for file_id in store.versions.lineage(row.id, since)}


def note_between(session: Session, file: str, since: int, until: int) -> Json:
    """A whole note at two snapshots. A side is None if the note was not there."""
    with (store := session.store).reading():
        if (row := store.files.get(path := session.path_of(file))) is None:
            raise NotFoundError(f"{file} is not in the workspace or its history")
        old, new = (store.versions.at(store.versions.lineage(row.id, one)[-1], one) for one in (since, until))
    return {"file": path, "old": text_of(old), "new": text_of(new)}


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


def propose_summary(session: Session, node_id: str) -> Json:
    """The text that a summary would stand for, and a proposal. Where none can be made, `refusal` says why."""
    node, span = select(session, node_id, "summary")
    if node.role == "covered":
        raise ConflictError("a summary of its section stands for this block already; review that first")
    result: Json = {"original": source_text(span), "tokens": sum(one.tokens for one in span), "label": node.label}
    try:
        proposal = writing.summarize(session, node_id, dry_run=True)
    except UsageError:
        raise
    except RemindError as error:
        return result | {"summary": "", "refusal": str(error)}
    return result | {"summary": proposal["summary"], "summary_tokens": proposal["tokens_after"]}


def keep_summary(
    session: Session, node_id: str, summary: str, *, original: str | None = None, apply: bool = False
) -> Json:
    """`summarize`, unless the text is no longer the `original` that the summary was written for."""
    with session.workspace.exclusive():
        if original is not None and source_text(select(session, node_id, "summary").span) != original:
            raise ConflictError("the original was edited meanwhile", code="changed")
        return writing.summarize(session, node_id, summary, apply=apply)
