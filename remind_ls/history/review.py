"""What waits for a person's review: revisions, what agents and scripts wrote into files, and what was inferred.

Each has a key, `revision N`, `snapshot N` or `episode ID`. A revision that is replaced gets a new one, so what is
accepted is always what was shown.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from remind_ls.episodes.conversations.inferred import AUTHOR, inferred_episodes
from remind_ls.episodes.deletion import delete_episode
from remind_ls.episodes.storage.reader import StoredEpisode
from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.history import rollback
from remind_ls.history.comparisons import FileLine, Sides, source_text, text_of
from remind_ls.history.inferred import CONSOLIDATION, accept_episode
from remind_ls.history.undo import undone_keeping_title
from remind_ls.nodes import revisions
from remind_ls.nodes.refusals import without_ids
from remind_ls.personal.mount import SNAPSHOT_PREFIX
from remind_ls.store.history.revisions import Revision
from remind_ls.store.history.snapshots import Change, Snapshot
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.verbs.declaration import editor_view
from remind_ls.verbs.edits import Edit, apply_edits, source_of
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Session
from remind_ls.verbs.snapshot_titles import title_of
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.overrides import span_hash, span_of
from remind_ls.workspace.compile.recorder import Recorder

_AGENT = "agent "
_SCRIPTS = ("python", "command line")
_KINDS = {"summary": "Summary", "write": "Rewrite", "rollback": "Rollback"}
# Any other message may be that of a `compile`, which records what a person wrote.
_EDITS_NOTES = re.compile(
    r"(?:write|summarize|forget|accept|personal):|(?:rollback to|revert|mv|daily|new|tick|untick) "
)
_KEY = re.compile(r"(revision|snapshot) (\d{1,15})|episode ([\w-]+)")
_INFERENCE = "Inference"
_PAUSE_SECONDS = 30 * 60
_MOST_WRITES = 300
_MOST_COMPARED = 2000
_ARCHIVE = "ARCHIVE.md"


class ReviewItem(TypedDict):
    key: str
    kind: str
    """In a word, such as `Summary` or `Addition`."""
    is_revision: bool
    revision: NotRequired[int]
    """Only a revision has this and `node_id`."""
    node_id: NotRequired[str]
    stale: bool
    awaits_save: str | None
    """The note in whose buffer it has been accepted, if that is still to be saved."""
    label: str
    author: str
    created_at: int
    snapshot_id: int
    place: FileLine | None
    sides: NotRequired[list[Sides]]
    """Only when one item is asked for."""


class ReviewGroup(TypedDict):
    author: str
    created_at: int
    items: list[ReviewItem]


class ReviewResult(TypedDict):
    groups: list[ReviewGroup]
    count: int
    has_more: bool


class SnapshotSides(TypedDict):
    sides: list[Sides]
    created_at: int


class DecisionResult(TypedDict):
    done: int
    refused: list[str]
    """The reason for each item that was refused."""
    unsaved: list[str]
    """The notes whose change waits in a buffer."""
    waiting: int
    """How many items are left to review."""


def review(session: Session) -> ReviewResult:
    """The newest first, in groups: one author's work without a pause of half an hour."""
    end_saved_revisions(session)
    with session.store.reading():  # What is undone only in a buffer still waits.
        writes = unreviewed_writes(session, _MOST_WRITES + 1)
        items = [_write_item(session, snapshot) for snapshot in writes[:_MOST_WRITES]]
    with session.reading() as store:
        items += (_revision_item(session, revision) for revision in store.revisions.open())
        items += map(_episode_item, inferred_episodes(session))
    return {"groups": grouped(items), "count": len(items), "has_more": len(writes) > _MOST_WRITES}


def grouped(items: list[ReviewItem]) -> list[ReviewGroup]:
    groups: list[ReviewGroup] = []
    latest: dict[str, ReviewGroup] = {}
    for item in sorted(items, key=lambda item: (-item["created_at"], -item["snapshot_id"])):
        group = latest.get(item["author"])
        if group is None or group["items"][-1]["created_at"] - item["created_at"] > _PAUSE_SECONDS:
            group = latest[item["author"]] = {"author": item["author"], "created_at": item["created_at"], "items": []}
            groups.append(group)
        group["items"].append(item)
    return groups


def end_saved_revisions(session: Session) -> None:
    """A revision that was accepted into a buffer ends once its text has been replaced on disk."""
    workspace, store = session.workspace, session.store
    awaiting = store.listings.awaiting_save()
    if not awaiting:
        return
    with workspace.exclusive():
        for revision in store.revisions.open():
            if revision.id in awaiting:
                _end_if_saved(session, revision)


def _end_if_saved(session: Session, revision: Revision) -> None:
    store = session.store
    path = store.nodes.by_ids([revision.node_id])[revision.node_id].path
    if not _is_saved(session, path):
        return
    catch_up(session.workspace, [path])
    nodes = store.nodes.in_file(path)
    ids = [node.id for node in nodes]
    span = span_of(nodes, ids.index(revision.node_id), revision.kind) if revision.node_id in ids else None
    with store.writing():
        if span is not None and span_hash(span) == revision.base_hash:
            store.listings.stop_awaiting_save(revision.id)  # The buffer was closed unsaved.
        else:
            store.revisions.end([revision.id], store.history.head_id())


def _is_saved(session: Session, path: str) -> bool:
    workspace = session.workspace
    draft = workspace.buffers.drafts.get(path)
    if draft and workspace.leases.is_unsaved(draft, look_again=True):
        return False
    return path not in workspace.leases.of_others()


def review_item(session: Session, *, key: str | None = None, node_id: str | None = None) -> ReviewItem:
    """One item, by its key or as a node's revision, with the `old` and `new` text of each note that it touches."""
    with session.reading() as store:
        if key:
            found = _find(session, key)
        else:
            on_node = store.revisions.open_on([node_id or ""])
            if not on_node:
                raise NotFoundError("that block has no revision any more")
            found = on_node[0]
        if isinstance(found, Revision):
            node, span = revisions.select(session, found.node_id, found.kind, even_hidden=True)
            sides: Sides = {"file": node.path, "old": source_text(span) if span else None, "new": found.text}
            return {**_revision_item(session, found), "sides": [sides]}
        if isinstance(found, StoredEpisode):
            sides = {"file": found.row.path, "old": None, "new": found.entry.content}
            return {**_episode_item(found), "sides": [sides]}
        return {**_write_item(session, found), "sides": snapshot_sides(session, found.id)["sides"]}


@editor_view(name="snapshot")
def snapshot_sides(session: Session, snapshot_id: int) -> SnapshotSides:
    """The `old` and `new` text of each note that one snapshot changed."""
    store = session.store
    with store.reading():
        snapshot = store.history.get(snapshot_id)
        if snapshot is None:
            raise NotFoundError("that change is no longer in history")
        previous = store.history.before(snapshot_id)
        sides: list[Sides] = [
            {
                "file": path,
                "old": text_of(store.versions.at(file, previous)),
                "new": text_of(store.versions.at(file, snapshot_id)),
            }
            for path, file in store.versions.changed(previous, snapshot_id).items()
        ]
    return {"sides": sides, "created_at": int(snapshot.created_at)}


def decide(
    session: Session,
    keys: list[str],
    decision: Literal["accept", "undo"],
    *,
    force: bool = False,
    goes_on: bool = False,
) -> DecisionResult:
    """Accept or undo items. With several, or with `goes_on`, one that is refused is listed and the rest go ahead.

    An item whose change waits in a buffer is not `done`, and stays in the review until that is saved.
    """
    done, unsaved, refused = 0, [], []
    with session.workspace.exclusive():
        for key in keys:
            try:
                waiting = _decide(session, _find(session, key), decision == "accept", force)
            except RemindError as error:
                if len(keys) == 1 and not goes_on:
                    raise
                refused.append(without_ids(error))
                continue
            unsaved += waiting
            if not waiting:
                done += 1
    return {"done": done, "refused": refused, "unsaved": sorted(set(unsaved)), "waiting": review(session)["count"]}


def _decide(session: Session, found: Revision | Snapshot | StoredEpisode, accept: bool, force: bool) -> list[str]:
    """Accept or undo one item, and return the notes whose change waits in a buffer."""
    if isinstance(found, Revision):
        if not accept:
            return revisions.discard(session, found.node_id, revision=found.id)["unsaved"]
        path = awaited_save(session, found)
        return [path] if path else revisions.accept(session, found.node_id, revision=found.id)["unsaved"]
    if isinstance(found, StoredEpisode):
        outcome = (accept_episode if accept else delete_episode)(session, found.entry.id)
        if outcome["snapshot_id"]:  # Or a script's decision would itself wait for review.
            with session.store.writing():
                session.store.listings.set_reviewed(outcome["snapshot_id"])
        return outcome["unsaved"]
    unsaved = [] if accept else _undo(session, found, force)
    if not unsaved:
        with session.store.writing():
            session.store.listings.set_reviewed(found.id)
    return unsaved


def awaited_save(session: Session, revision: Revision) -> str | None:
    """The note in whose buffer a revision has been accepted, if that is still to be saved."""
    if revision.id not in session.store.listings.awaiting_save():
        return None
    node, span = revisions.select(session, revision.node_id, revision.kind, even_hidden=True)
    return node.path if span_hash(span) != revision.base_hash else None


def _undo(session: Session, snapshot: Snapshot, force: bool) -> list[str]:
    store = session.store
    previous = store.history.before(snapshot.id)
    try:
        if previous:
            return rollback.revert(session, snapshot.id, force=force)["unsaved"]
    except ConflictError as error:
        made_revisions = any(revision.made_in == snapshot.id for revision in store.revisions.open_at(snapshot.id))
        if made_revisions or error.code not in (None, "revised-again"):
            raise
    # `revert` would remove a note that the snapshot began, and so refuses once others have added to it.
    edits = []
    for path, file in store.versions.changed(previous, snapshot.id).items():
        before = store.versions.at(file, previous)
        after = store.versions.at(file, snapshot.id)
        source = source_of(session, path)
        edits.append(Edit(source, undone_keeping_title(path, before, after, source.data)))
    return apply_edits(session, edits, Recorder(session.workspace, f"revert {snapshot.id}"))


def _find(session: Session, key: str) -> Revision | Snapshot | StoredEpisode:
    parts = _KEY.fullmatch(key)
    if not parts:
        raise UsageError("key must be that of an item to review")
    number = int(parts[2] or 0)
    if parts[3]:
        for episode in inferred_episodes(session):
            if episode.entry.id == parts[3]:
                return episode
    elif parts[1] == "revision":
        for revision in session.store.revisions.open():
            if revision.id == number:
                return revision
    elif number in _unreviewed(session):
        snapshot = session.store.history.get(number)
        if snapshot:
            return snapshot
    raise ConflictError("that change was replaced or reviewed meanwhile, so nothing was done", code="changed")


def _unreviewed(session: Session) -> list[int]:
    return session.store.listings.unreviewed(_AGENT + "*", _SCRIPTS, folder_name(session), CONSOLIDATION)


def unreviewed_writes(session: Session, limit: int | None = None) -> list[Snapshot]:
    """What agents, scripts and the consolidation of messages wrote into files, the newest first."""
    store = session.store
    own = folder_name(session) + "/"
    found = []
    for snapshot in filter(None, map(store.history.get, _unreviewed(session))):
        if snapshot.message == "first compile":
            continue
        paths = store.versions.changed(snapshot.id - 1, snapshot.id)
        is_agents_edit = _EDITS_NOTES.match(snapshot.message) or all(path.startswith(own) for path in paths)
        if is_agents_edit and _is_in_effect(session, snapshot):
            found.append(snapshot)
        if len(found) == limit:
            break
    return found


def _is_in_effect(session: Session, snapshot: Snapshot) -> bool:
    """Whether the files still show any of what a snapshot did. If not, it was undone, rolled back or written over."""
    store = session.store
    changes = _text_changes(session, snapshot)
    nodes = store.nodes.by_ids(change.node_id for change in changes)
    # The title of a note that the snapshot began stays for what others have added.
    beyond_title = [
        change for change in changes if change.op != "add" or nodes[change.node_id].type not in ("heading", "preamble")
    ]
    for change in beyond_title or changes:
        node = nodes[change.node_id]
        present = _lines(node.content if node.removed_at is None else None)
        old = _lines(change.old_text)
        new = _lines(change.new_text)
        if new - old:
            stands = bool((new - old) & (present - old))
        elif old - new:
            stands = bool((old - new) & (old - present))
        else:  # It was moved, or its lines were reordered.
            stands = (node.path, node.content, node.removed_at) == (change.path, change.new_text, None)
        if stands:
            return True
    return not changes or len(changes) == _MOST_COMPARED


def lines_changed(session: Session, snapshot: Snapshot) -> Iterator[tuple[Change, list[str], list[str]]]:
    """Each change to a block of text, with the lines that it took out and those that it put in."""
    changes = _text_changes(session, snapshot)
    nodes = session.store.nodes.by_ids(change.node_id for change in changes)
    for change in changes:
        old, new = _shown_lines(change.old_text), _shown_lines(change.new_text)
        if nodes[change.node_id].type != "preamble" and change.path != _ARCHIVE:
            yield change, list(old - new), list(new - old)


def _shown_lines(text: str | None) -> Counter[str]:
    """A comment has none. The memory keeps its records in comments, and what it has deleted."""
    return _lines(None if text and text.startswith("<!--") else text)


def _text_changes(session: Session, snapshot: Snapshot) -> list[Change]:
    changes = session.store.history.changes(snapshot.id - 1, snapshot.id, limit=_MOST_COMPARED, texts=True)
    return [change for change in changes if not change.by_revision]


def _lines(text: str | None) -> Counter[str]:
    return Counter(line.strip() for line in (text or "").split("\n") if line.strip())


def _personal_label(changes: list[Change]) -> tuple[str, str] | None:
    """The kind and the label of a write to the personal memory, whose entries are lines of one block."""
    added, removed = Counter[str](), Counter[str]()
    for change in changes:
        if change.path != _ARCHIVE:
            added += _lines(change.new_text)
            removed += _lines(change.old_text)
    added, removed = added - removed, removed - added
    entries = [line for line in (*added, *removed) if not line.startswith("#")]
    if not entries:
        return None
    label = shorten(entries[0].removeprefix("- "))
    if added and removed:
        return "Edit", label
    return "Addition" if added else "Removal", label


def _revision_item(session: Session, revision: Revision) -> ReviewItem:
    node = session.find(revision.node_id, even_hidden=True)
    awaited = awaited_save(session, revision)
    return {
        "key": f"revision {revision.id}",
        "kind": _KINDS.get(revision.kind, "Removal"),
        "is_revision": True,
        "revision": revision.id,
        "node_id": node.id,
        "stale": awaited is None and revisions.is_stale(session, revision),
        "awaits_save": awaited,
        "label": node.label,
        "author": revision.author,
        "created_at": int(revision.created_at),
        "snapshot_id": revision.made_in,
        "place": {"file": node.path, "line": node.line + 1} if node.removed_at is None else None,
    }


def _episode_item(episode: StoredEpisode) -> ReviewItem:
    """It may have been written through another worktree, and so has no snapshot here."""
    entry, row = episode
    return {
        "key": f"episode {entry.id}",
        "kind": _INFERENCE,
        "is_revision": False,
        "stale": False,
        "awaits_save": None,
        "label": shorten(entry.content),
        "author": AUTHOR,
        "created_at": int(entry.created.timestamp()),
        "snapshot_id": 0,
        "place": {"file": row.path, "line": row.line + 1},
    }


def _write_item(session: Session, snapshot: Snapshot) -> ReviewItem:
    store = session.store
    paths = store.versions.changed(snapshot.id - 1, snapshot.id)
    changes = store.history.changes(snapshot.id - 1, snapshot.id, limit=20)
    nodes = store.nodes.by_ids(change.node_id for change in changes)
    # A new note starts with its title, which says less than its first words.
    first = min(nodes.values(), key=lambda node: (node.type in ("heading", "preamble"), node.line), default=None)
    is_addition = bool(changes) and all(change.op == "add" for change in changes)
    label = first.label if first and is_addition else title_of(session, snapshot)
    kind = "Addition" if is_addition else "Edit"
    if snapshot.message.startswith(SNAPSHOT_PREFIX):
        kind, label = _personal_label(_text_changes(session, snapshot)) or (kind, label)
    is_inferred = snapshot.message == CONSOLIDATION
    if len(paths) > 1:
        label += f" ({count(len(paths), 'note')})"
    return {
        "key": f"snapshot {snapshot.id}",
        "kind": _INFERENCE if is_inferred else kind,
        "is_revision": False,
        "stale": False,
        "awaits_save": None,
        "label": label,
        "author": AUTHOR if is_inferred else snapshot.author,
        "created_at": int(snapshot.created_at),
        "snapshot_id": snapshot.id,
        "place": {"file": first.path, "line": first.line + 1} if first and first.removed_at is None else None,
    }
