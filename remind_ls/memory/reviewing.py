"""What waits for a person's review: revisions, and what agents and scripts wrote into files.

Each has a key, `revision N` or `snapshot N`. A revision that is replaced gets a new one, so what is
accepted is always what was shown.
"""

import re
from typing import Literal

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.memory import restoring, revising
from remind_ls.memory.comparing import source_text, text_of, title_of
from remind_ls.memory.editing import Edit, apply_edits, source_of
from remind_ls.memory.own_folder import folder_name
from remind_ls.memory.session import Json, Session
from remind_ls.memory.undoing import undone
from remind_ls.notes.phrases import count
from remind_ls.store.history import Snapshot
from remind_ls.store.revisions import Revision
from remind_ls.workspace.recording import Recorder

_AGENT = "agent "
_SCRIPTS = ("python", "command line")
_KINDS = {"summary": "Summary", "write": "Rewrite"}
# Any other message may be that of a `compile`, which records what a person wrote.
_EDITS_NOTES = re.compile(r"(?:write|summarize|forget|accept):|(?:rollback to|revert|mv|daily) ")
_KEY = re.compile(r"(revision|snapshot) (\d{1,15})")
_TITLE = re.compile(rb"\A(?:---\r?\n.*?\n---\r?\n\s*)?# [^\n]*\n", re.DOTALL)
_PAUSE_SECONDS = 30 * 60
_MOST_WRITES = 300


def review(session: Session) -> Json:
    """The newest first, in groups: one author's work without a pause of half an hour."""
    with session.reading() as store:
        items = [_revision_item(session, revision) for revision in store.revisions.open()]
        writes = _writes(session, _MOST_WRITES + 1)
        items += (_write_item(session, snapshot) for snapshot in writes[:_MOST_WRITES])
    groups: list[Json] = []
    latest: dict[str, Json] = {}
    for item in sorted(items, key=lambda one: (-one["created_at"], -one["snapshot_id"])):
        group = latest.get(item["author"])
        if group is None or group["items"][-1]["created_at"] - item["created_at"] > _PAUSE_SECONDS:
            group = latest[item["author"]] = {"author": item["author"], "created_at": item["created_at"], "items": []}
            groups.append(group)
        group["items"].append(item)
    return {"groups": groups, "count": len(items), "has_more": len(writes) > _MOST_WRITES}


def review_item(session: Session, *, key: str | None = None, node_id: str | None = None) -> Json:
    """One item, by its key or as a node's revision, with the `old` and `new` text of each note that it touches."""
    with session.reading() as store:
        found = _find(session, key) if key else next(iter(store.revisions.open_on([node_id or ""])), None)
        if found is None:
            raise NotFoundError("that block has no revision any more")
        if isinstance(found, Revision):
            node, span = revising.select(session, found.node_id, found.kind, even_hidden=True)
            sides = [{"file": node.path, "old": source_text(span) if span else None, "new": found.text}]
            return _revision_item(session, found) | {"sides": sides}
        return _write_item(session, found) | snapshot_sides(session, found.id)


def snapshot_sides(session: Session, snapshot_id: int) -> Json:
    """The `old` and `new` text of each note that one snapshot changed."""
    with (store := session.store).reading():
        if (snapshot := store.history.get(snapshot_id)) is None:
            raise NotFoundError("that change is no longer in history")
        previous = store.history.before(snapshot_id)
        sides = [
            {"file": path, "old": text_of(store.versions.at(file, previous))}
            | {"new": text_of(store.versions.at(file, snapshot_id))}
            for path, file in store.versions.changed(previous, snapshot_id).items()
        ]
    return {"sides": sides, "created_at": int(snapshot.created_at)}


def decide(session: Session, keys: list[str], decision: Literal["accept", "undo"], *, force: bool = False) -> Json:
    """Accept or undo items. With several, one that is refused is listed and the rest go ahead."""
    done, unsaved, refused = 0, [], []
    with session.workspace.exclusive():
        for key in keys:
            try:
                unsaved += _decide(session, _find(session, key), decision == "accept", force)
                done += 1
            except RemindError as error:
                if len(keys) == 1:
                    raise
                refused.append(str(error))
    return {"done": done, "refused": refused, "unsaved": sorted(set(unsaved)), "waiting": review(session)["count"]}


def _decide(session: Session, found: Revision | Snapshot, accept: bool, force: bool) -> list[str]:
    if isinstance(found, Revision):
        return list((revising.accept if accept else revising.discard)(session, found.node_id)["unsaved"])
    unsaved = [] if accept else _undo(session, found, force)
    with session.store.writing():
        session.store.browsing.set_reviewed(found.id)
    return unsaved


def _undo(session: Session, snapshot: Snapshot, force: bool) -> list[str]:
    store = session.store
    previous = store.history.before(snapshot.id)
    try:
        if previous:
            return list(restoring.revert(session, snapshot.id, force=force)["unsaved"])
    except ConflictError as error:
        if error.code or any(one.made_in == snapshot.id for one in store.revisions.open_at(snapshot.id)):
            raise
    # A write that began the day's note cannot take the note away once others have added to it. Its title stays.
    edits = []
    for path, file in store.versions.changed(previous, snapshot.id).items():
        before, after = (store.versions.at(file, one) for one in (previous, snapshot.id))
        source = source_of(session, path)
        if before is None and after and source.data not in (after, None) and (title := _TITLE.match(after)):
            before = title[0]
        edits.append(Edit(source, undone(path, before, after, source.data)))
    return apply_edits(session, edits, Recorder(session.workspace, f"revert {snapshot.id}"))


def _find(session: Session, key: str) -> Revision | Snapshot:
    if not (parts := _KEY.fullmatch(key)):
        raise UsageError("key must be that of an item to review")
    found: Revision | Snapshot | None
    if parts[1] == "revision":
        found = next((one for one in session.store.revisions.open() if one.id == int(parts[2])), None)
    else:
        found = session.store.history.get(int(parts[2])) if int(parts[2]) in _unreviewed(session) else None
    if found is None:
        raise ConflictError("that change was replaced or reviewed meanwhile, so nothing was done", code="changed")
    return found


def _unreviewed(session: Session) -> list[int]:
    return session.store.browsing.unreviewed(_AGENT + "*", _SCRIPTS, folder_name(session))


def _writes(session: Session, limit: int) -> list[Snapshot]:
    store, own = session.store, folder_name(session) + "/"
    found = []
    for snapshot in filter(None, map(store.history.get, _unreviewed(session))):
        if snapshot.message == "first compile":
            continue
        paths = store.versions.changed(snapshot.id - 1, snapshot.id)
        if _EDITS_NOTES.match(snapshot.message) or all(path.startswith(own) for path in paths):
            found.append(snapshot)
        if len(found) == limit:
            break
    return found


def _revision_item(session: Session, revision: Revision) -> Json:
    node = session.find(revision.node_id, even_hidden=True)
    return {
        "key": f"revision {revision.id}",
        "kind": _KINDS.get(revision.kind, "Removal"),
        "is_revision": True,
        "stale": node.revision_id != revision.id,
        "label": node.label,
        "author": revision.author,
        "created_at": int(revision.created_at),
        "snapshot_id": revision.made_in,
        "place": {"file": node.path, "line": node.line + 1} if node.removed_at is None else None,
    }


def _write_item(session: Session, snapshot: Snapshot) -> Json:
    store = session.store
    paths = store.versions.changed(snapshot.id - 1, snapshot.id)
    changes = store.history.changes(snapshot.id - 1, snapshot.id, limit=20)
    nodes = store.nodes.by_ids(change.node_id for change in changes)
    # A new note starts with its title, which says less than its first words.
    telling = min(nodes.values(), key=lambda node: (node.type in ("heading", "preamble"), node.line), default=None)
    is_addition = bool(changes) and all(change.op == "add" for change in changes)
    label = telling.label if telling and is_addition else title_of(session, snapshot)
    return {
        "key": f"snapshot {snapshot.id}",
        "kind": "Addition" if is_addition else "Edit",
        "is_revision": False,
        "stale": False,
        "label": label + f" ({count(len(paths), 'note')})" * (len(paths) > 1),
        "author": snapshot.author,
        "created_at": int(snapshot.created_at),
        "snapshot_id": snapshot.id,
        "place": {"file": telling.path, "line": telling.line + 1} if telling and telling.removed_at is None else None,
    }
