"""The review for the shell and for Python: revisions, text that agents took out of files, and what was inferred."""

from typing import NotRequired, TypedDict

from remind_ls.episodes.conversations.inferred import inferred_episodes
from remind_ls.history.inferred import CONSOLIDATION, InferredText
from remind_ls.history.review import decide, lines_changed, unreviewed_writes
from remind_ls.nodes.revisions import OpenRevision, list_revisions
from remind_ls.personal.mount import caught_up, open_personal
from remind_ls.store.history.snapshots import Snapshot
from remind_ls.verbs.authorship import is_agents_line, is_agents_snapshot
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder

# These rewrite only what the memory itself derived.
_DERIVING = ("consolidate", "reconsolidate")


class ReplacedText(TypedDict):
    """An agent's write that replaced or deleted text which no agent wrote."""

    snapshot_id: int
    root: str
    """The workspace, or the personal folder, in which `revert` undoes that snapshot."""
    author: str
    created_at: int
    """In seconds since 1970."""
    files: list[str]
    removed: list[str]
    added: list[str]


class RevisionsResult(TypedDict):
    revisions: list[OpenRevision]
    replacements: NotRequired[list[ReplacedText]]
    """The newest first. Left out if there are none."""
    inferred: NotRequired[list[InferredText]]
    """What consolidation has made of your conversations. The newest first, and left out if there is nothing."""


@verb(group="nodes", effect=Effect.READS)
def revisions(session: Session, *, keep_replacements: bool = False, keep_inferred: bool = False) -> RevisionsResult:
    """The revisions that wait for review, your text that agents have replaced or deleted, and what was inferred.

    A stale revision's text has been edited since, and it has no effect.

    keep_inferred: accept what consolidation has inferred, and list it no more.
    """
    result: RevisionsResult = {"revisions": list_revisions(session)}
    if session.screen.guarded:
        return result
    found = _replacements(session, keep_replacements)
    inferred = _inferred(session, keep_inferred)
    folder = personal_folder(session.workspace.home)
    if folder.is_dir() and folder != session.workspace.root.path:
        with open_personal(session) as personal, caught_up(personal):
            found += _replacements(Session(personal.workspace), keep_replacements)
            inferred += _inferred(Session(personal.workspace), keep_inferred)
    if found:
        result["replacements"] = sorted(found, key=lambda replacement: -replacement["created_at"])
    if inferred:
        result["inferred"] = sorted(inferred, key=lambda text: -text["created_at"])
    return result


def _inferred(session: Session, keep: bool) -> list[InferredText]:
    root = str(session.workspace.root.path)
    found: dict[str, InferredText] = {}
    with session.store.reading():
        for entry, row in inferred_episodes(session):
            found[f"episode {entry.id}"] = {
                "files": [row.path],
                "added": [entry.content],
                "removed": [],
                "created_at": int(entry.created.timestamp()),
                "root": root,
                "episode_id": entry.id,
            }
        for snapshot in unreviewed_writes(session):
            changes = list(lines_changed(session, snapshot)) if snapshot.message == CONSOLIDATION else []
            if changes:
                found[f"snapshot {snapshot.id}"] = {
                    "files": sorted({change.path for change, _, _ in changes}),
                    "added": [line for _, _, lines in changes for line in lines],
                    "removed": [line for _, lines, _ in changes for line in lines],
                    "created_at": int(snapshot.created_at),
                    "root": root,
                    "snapshot_id": snapshot.id,
                }
    if keep and found:
        decide(session, list(found), "accept")
    return list(found.values())


def _replacements(session: Session, keep: bool) -> list[ReplacedText]:
    store = session.store
    with store.reading():
        described = (_replacement(session, snapshot) for snapshot in unreviewed_writes(session))
        found = [replacement for replacement in described if replacement]
    if keep and found:
        with store.writing():
            for replacement in found:
                store.listings.set_reviewed(replacement["snapshot_id"])
    return found


def _replacement(session: Session, snapshot: Snapshot) -> ReplacedText | None:
    if not is_agents_snapshot(session, snapshot.id) or snapshot.message.startswith((*_DERIVING, CONSOLIDATION)):
        return None
    files: list[str] = []
    removed: list[str] = []
    added: list[str] = []
    for change, old_lines, new_lines in lines_changed(session, snapshot):
        persons = [line for line in old_lines if not is_agents_line(session, change.node_id, line, snapshot.id - 1)]
        if persons:
            files.append(change.path)
            removed += persons
        added += new_lines
    if not removed:
        return None
    return {
        "snapshot_id": snapshot.id,
        "root": str(session.workspace.root.path),
        "author": snapshot.author,
        "created_at": int(snapshot.created_at),
        "files": sorted(set(files)),
        "removed": removed,
        "added": added,
    }
