"""Go back: to a snapshot, or past one snapshot alone."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from typing import NotRequired, TypedDict

from remind_ls.episodes.concepts.update import keeping_concepts_true
from remind_ls.errors import ConflictError, NotFoundError, UsageError
from remind_ls.history.moments import snapshot_of
from remind_ls.history.rollback_plan import RollbackPlan, permitted, propose_rollbacks
from remind_ls.history.undo import history_lacks, node_as_it_was, undone, undone_keeping_title
from remind_ls.nodes.revisions import exchange_revisions, meaning
from remind_ls.store.history.revisions import Revision
from remind_ls.store.history.snapshots import Snapshot
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.edits import Edit, apply_edits, diff_of, source_of
from remind_ls.verbs.items import find_file, find_item
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recorder import FIRST_COMPILE, OUTSIDE, Recorder
from remind_ls.workspace.database.erasure import erase_everywhere, erase_past_entries
from remind_ls.workspace.files.attachments import remove_emptied_folders, ways_back
from remind_ls.workspace.workspace import Workspace


class RollbackResult(TypedDict):
    snapshot_id: int
    """The snapshot that records this, or the latest if nothing changed."""
    files: list[str]
    """The notes that are restored or removed."""
    removed: list[str]
    moved: dict[str, str]
    """Attachments that move back: from where, to where."""
    left: list[str]
    """Files that stay as they are, because history lacks their bytes or their old place is taken."""
    not_allowed: list[str]
    """Notes that do not go back, or not wholly, because an agent may not undo a person's work."""
    revisions: int
    """How many blocks have a revision restored or dropped."""
    diff: NotRequired[str]
    """Only in a dry run."""
    unsaved: NotRequired[list[str]]
    """The notes whose change waits in an editor's buffer. Not in a dry run."""
    proposed: NotRequired[list[str]]
    """Those of `not_allowed` whose rollback now waits for a person's review."""
    affected: NotRequired[int]
    """How many blocks changed. Not in a dry run."""
    pruned: NotRequired[int]
    """How many snapshots `drop_after` erased."""


@verb(group="history", effect=Effect.WRITES_FILES, wrapper=keeping_concepts_true)
def rollback(
    session: Session,
    snapshot_id: int | str,
    *,
    file: str | None = None,
    node_id: str | None = None,
    dry_run: bool = False,
    drop_after: bool = False,
    force: bool = False,
    keep_added: bool = False,
) -> RollbackResult:
    """Restore the workspace, a note or a block, byte for byte, as a new snapshot.

    `drop_after` also erases the snapshots in between. `force` is needed across a git checkout.

    snapshot_id: or a time, such as 2026-03-01, monday or "2 hours ago"; a day means its end
    keep_added: give a block back only the sentences and items that it has lost
    """
    if file and node_id:
        raise UsageError("give file or node_id, not both")
    if file == "" or node_id == "":
        raise UsageError(f"{'file' if file == '' else 'node_id'} is empty; leave it out to roll back everything")
    if keep_added and not node_id:
        raise UsageError("keep_added works on one block, so give node_id")
    if drop_after and (file or node_id):
        raise UsageError("drop_after works on the whole workspace; `purge` erases one note's history")
    if drop_after:
        session.require_edit_notes("drop_after")
    workspace, store = session.workspace, session.store
    with workspace.exclusive():
        catch_up(workspace)
        target = snapshot_of(session, "snapshot_id", snapshot_id)
        snapshot_id = target.id
        if not (force or dry_run):
            _refuse_across_checkout(session, target)
        plan = plan_rollback(session, snapshot_id, file, node_id, keep_added=keep_added)
        plan = permitted(session, plan, snapshot_id)
        held = [edit.source.path for edit in plan.edits if edit.source.draft]
        if drop_after and held:
            raise ConflictError(f"drop_after cannot erase text that is open in the editor; close {', '.join(held)}")
        recorder = Recorder(workspace, f"rollback to {snapshot_id}")
        result = _carry_out(session, plan, recorder, dry_run)
        if drop_after and not dry_run and store.history.head_id() > snapshot_id:
            result["pruned"] = _drop_after(workspace, target, recorder)
            result["snapshot_id"] = recorder.made or store.history.head_id()
        return result


@verb(group="history", effect=Effect.WRITES_FILES, wrapper=keeping_concepts_true)
def revert(session: Session, snapshot_id: int | str, *, dry_run: bool = False, force: bool = False) -> RollbackResult:
    """Undo one snapshot and keep all that came after it. Refuses if they touch the same lines.

    snapshot_id: or a time, for the last snapshot made by then
    """
    store = session.store
    with session.workspace.exclusive():
        catch_up(session.workspace)
        snapshot_id = snapshot_of(session, "snapshot_id", snapshot_id).id
        previous = store.history.before(snapshot_id)
        if not previous:
            raise UsageError(f"snapshot {snapshot_id} is the first, so reverting it would remove every note")
        if not (force or dry_run) and store.versions.changed(previous, snapshot_id):
            _refuse_across_checkout(session, snapshot_of(session, "snapshot_id", previous))
        plan = RollbackPlan()
        for path, file_id in store.versions.changed(previous, snapshot_id).items():
            before = store.versions.at(file_id, previous)
            after = store.versions.at(file_id, snapshot_id)
            _restore(session, plan, path, undone(path, before, after, source_of(session, path).data), previous)
        _move_attachments_back(session, plan, previous, snapshot_id)
        then = store.revisions.open_at(snapshot_id)
        before_then = store.revisions.open_at(previous)
        made = _missing_from(before_then, then)
        plan.add = _missing_from(then, before_then)
        places = {(revision.node_id, revision.proposed) for revision in (*made, *plan.add)}
        plan.end = [revision for revision in store.revisions.open() if (revision.node_id, revision.proposed) in places]
        later = _missing_from(made, plan.end)
        if later:
            raise ConflictError(
                f"block {later[0].node_id} was revised again after snapshot {snapshot_id}",
                code="revised-again",
                fields={"node_id": later[0].node_id},
            )
        plan = permitted(session, plan, previous)
        return _carry_out(session, plan, Recorder(session.workspace, f"revert {snapshot_id}"), dry_run)


def _drop_after(workspace: Workspace, target: Snapshot, recorder: Recorder) -> int:
    """Fold all that came after a snapshot into the rollback's own, and return how many snapshots that was."""
    in_force = set(map(meaning, workspace.store.revisions.open()))

    def erase(database: Workspace) -> int:
        store = database.store
        if store.history.head_id() <= target.id:
            return 0
        own_recorder = recorder
        if database is not workspace:  # A backup has yet to see the files as they are now.
            catch_up(database, store.versions.changed(target.id, store.history.head_id()).keys() | rewritten)
            own_recorder = Recorder(database, recorder.message)
            later = [revision for revision in store.revisions.open() if revision.made_in > target.id]
            dropped = [revision for revision in later if meaning(revision) not in in_force]
            exchange_revisions(Session(database), own_recorder, end=dropped)
        with store.writing():
            touched = store.erasure.nodes_changed(target.id)
            pruned = store.erasure.squash(target.id, own_recorder.snapshot())
            store.erasure.removed_nodes_since(target.created_at, touched)
        erase_past_entries(database, target.id)
        return pruned

    rewritten = workspace.store.versions.changed(target.id, workspace.store.history.head_id()).keys()
    return erase_everywhere(workspace, erase)


def _refuse_across_checkout(session: Session, since: Snapshot) -> None:
    if git.checked_out_since(session.workspace.root.path, since.git_head, since.created_at):
        raise ConflictError(
            f"git has checked out other files since snapshot {since.id}; use force to go back across that",
            code="git-checkout",
        )


def plan_rollback(
    session: Session, snapshot_id: int, file: str | None, node_id: str | None, *, keep_added: bool = False
) -> RollbackPlan:
    """All that would bring a node, a note or else the workspace back to a snapshot, whoever asks."""
    store, plan = session.store, RollbackPlan()
    then = store.revisions.open_at(snapshot_id)
    now = store.revisions.open()
    revised = store.nodes.by_ids(revision.node_id for revision in (*then, *now))
    node = None
    if node_id:
        with session.reading():
            item = find_item(session, node_id, even_hidden=True)
        if keep_added and item.is_whole_note:
            raise UsageError(f"keep_added works on one block, and {node_id} is a whole note")
        node, file = (None, item.node.path) if item.is_whole_note else (item.node, None)
    if node:
        if _has_hidden_changes_since(session, node, snapshot_id):
            raise NotFoundError(f"block {node_id} has no history that far back")
        plan.node = node
        plan.edits = node_as_it_was(session, node, snapshot_id, keep_added=keep_added)
        in_scope = set() if keep_added else {node.id}
    elif file:
        path = find_file(session, file, past=True, exact=True)
        row = store.files.get(path)
        if row is None or row.hash is None or session.screen.hides(path):
            raise NotFoundError(f"{file} is not a note of the workspace or its history")
        file_id_then = store.versions.lineage(row.id, snapshot_id)[-1]
        _restore(session, plan, path, store.versions.at(file_id_then, snapshot_id), snapshot_id)
        in_scope = {node.id for node in revised.values() if node.path == path}
    else:
        files = store.versions.changed(snapshot_id, store.history.head_id())
        opened = (store.files.get(path) for path in session.workspace.buffers.drafts)
        for path, file_id in sorted((files | {row.path: row.id for row in opened if row and row.present}).items()):
            if session.workspace.mount.covers(path):
                _restore_own_work(session, plan, path, file_id, snapshot_id)
            else:
                _restore(session, plan, path, store.versions.at(file_id, snapshot_id), snapshot_id)
        _move_attachments_back(session, plan, snapshot_id, store.history.head_id())
        in_scope = set(revised)
    plan.end = [revision for revision in _missing_from(then, now) if revision.node_id in in_scope]
    plan.add = [revision for revision in _missing_from(now, then) if revision.node_id in in_scope]
    return plan


def _has_hidden_changes_since(session: Session, node: NodeRow, snapshot_id: int) -> bool:
    hidden_history = session.screen.hidden_history()
    if not hidden_history:
        return False
    history = session.store.history
    visible = history.of_node(node.key, hidden_history=hidden_history)
    return any(change.snapshot_id > snapshot_id and change not in visible for change in history.of_node(node.key))


def _move_attachments_back(session: Session, plan: RollbackPlan, after: int, until: int) -> None:
    if not session.screen.guarded:  # A picture may belong to a private note, and nothing on it says so.
        plan.moves, stuck = ways_back(session.workspace, after, until, {edit.source.path for edit in plan.edits})
        moving = dict(plan.moves)
        plan.left = [path for path in dict.fromkeys(plan.left + stuck) if path not in moving]


def _restore(session: Session, plan: RollbackPlan, path: str, data: bytes | None, snapshot_id: int) -> None:
    """Plan to give a file these bytes, or to remove it for None. Leave it if that would lose what history lacks."""
    row = session.store.files.get(path)
    on_disk = session.workspace.locate(path).exists()
    was_unseen = row and data is None and on_disk and _was_unseen(session, row.id, snapshot_id)
    if row and (history_lacks(session, row) or was_unseen or (on_disk and not row.present)):
        plan.left.append(path)
        return
    source = source_of(session, path)
    # A buffer may hold the wanted text already, while the file does not.
    file_differs = source.draft and row and session.store.versions.at(row.id, session.store.history.head_id()) != data
    if (source.data != data or file_differs) and (on_disk or data is not None):
        plan.edits.append(Edit(source, data))


def _restore_own_work(session: Session, plan: RollbackPlan, path: str, file_id: int, snapshot_id: int) -> None:
    """Other worktrees write to a repository's memory too. So of a file there, only what was done here is undone."""
    store = session.store
    wanted = store.versions.at(file_id, snapshot_id)
    data = source_of(session, path).data
    later_ids = store.versions.snapshots_of(file_id, snapshot_id)
    later = [snapshot_of(session, "snapshot_id", later_id) for later_id in later_ids]
    own = [snapshot for snapshot in later if snapshot.author != OUTSIDE and snapshot.message != FIRST_COMPILE]
    if own == later or data is None:
        _restore(session, plan, path, wanted, snapshot_id)
        return
    for snapshot in own:
        before = store.versions.at(file_id, snapshot.id - 1)
        after = store.versions.at(file_id, snapshot.id)
        with suppress(ConflictError):  # Somebody else has since worked on the same lines.
            data = undone_keeping_title(path, before, after, data)
    _restore(session, plan, path, data, snapshot_id)
    if data != wanted and path not in plan.left:
        plan.left.append(path)


def _was_unseen(session: Session, file_id: int, snapshot_id: int) -> bool:
    """Whether a file may have been there then, under its name of that time, without history knowing."""
    store = session.store
    row = store.files.get(store.files.path(store.versions.lineage(file_id, snapshot_id)[-1]))
    return row is not None and snapshot_id <= row.unseen_until


def _missing_from(have: Sequence[Revision], wanted: Sequence[Revision]) -> list[Revision]:
    present = set(map(meaning, have))
    return [revision for revision in wanted if meaning(revision) not in present]


def _carry_out(session: Session, plan: RollbackPlan, recorder: Recorder, dry_run: bool) -> RollbackResult:
    history = session.store.history
    result: RollbackResult = {
        "snapshot_id": history.head_id(),
        "files": [edit.source.path for edit in plan.edits],
        "removed": [edit.source.path for edit in plan.edits if edit.data is None],
        "moved": dict(plan.moves),
        "left": plan.left,
        "not_allowed": plan.not_allowed,
        "revisions": len({revision.node_id for revision in (*plan.end, *plan.add)}),
    }
    if dry_run:
        result["diff"] = "\n".join(diff_of(session, edit) for edit in plan.edits)
        return result
    result["unsaved"] = apply_edits(session, plan.edits, recorder, plan.moves)
    remove_emptied_folders(session.workspace, [*result["moved"], *_moved_back(plan)])
    exchange_revisions(session, recorder, end=plan.end, add=plan.add)
    if plan.proposals:
        result["proposed"] = propose_rollbacks(session, plan, recorder)
    made = recorder.made or 0
    result["affected"] = sum(history.tally(made - 1, made).values())
    result["snapshot_id"] = made or history.head_id()
    return result


def _moved_back(plan: RollbackPlan) -> list[str]:
    """The notes that are removed from one folder and come back in another."""
    returning = {posixpath.basename(edit.source.path) for edit in plan.edits if edit.source.data is None}
    removed = (edit.source.path for edit in plan.edits if edit.data is None)
    return [path for path in removed if posixpath.basename(path) in returning]
