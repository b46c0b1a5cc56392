"""What a rollback or a revert would change, and the part of that which an agent may carry out."""

from dataclasses import dataclass, field

from remind_ls.errors import ConflictError
from remind_ls.history.undo import undone_keeping_title
from remind_ls.nodes.revisions import NodeSpan, revise
from remind_ls.store.history.moves import Move
from remind_ls.store.history.revisions import Revision
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.text.encoding import decode, is_text, read_text
from remind_ls.verbs.authorship import is_agents_snapshot, is_agents_text
from remind_ls.verbs.edits import Edit
from remind_ls.verbs.memory_folder import is_own
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.recorder import Recorder, is_agent


@dataclass
class RollbackPlan:
    edits: list[Edit] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    """Files that stay as they are, because history lacks their bytes, now or then, or they cannot move back."""
    not_allowed: list[str] = field(default_factory=list)
    """Notes that do not go back, or not wholly, because the caller may not undo a person's work."""
    end: list[Revision] = field(default_factory=list)
    add: list[Revision] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    proposals: dict[str, bytes | None] = field(default_factory=dict)
    """For those of `not_allowed` that are in the memory folder, the bytes that the caller wanted."""
    node: NodeRow | None = None
    """Set if only this node is rolled back."""


def permitted(session: Session, plan: RollbackPlan, snapshot_id: int) -> RollbackPlan:
    """The part of a plan that the caller may carry out."""
    if session.screen.guarded:
        plan = _without_private_notes(session, plan, snapshot_id)
    return plan if session.may_edit_notes else _agents_work_only(session, plan, snapshot_id)


def propose_rollbacks(session: Session, plan: RollbackPlan, recorder: Recorder) -> list[str]:
    """Leave the rest of an agent's rollback for the person to review. Returns the notes that got a proposal."""
    proposed = []
    for path, data in plan.proposals.items():
        with session.reading() as store:
            nodes = store.nodes.in_file(path)
        if nodes and is_note(path) and is_text(data):
            revise(session, NodeSpan(nodes[0], nodes), "rollback", decode(data or b"")[0], recorder)
            proposed.append(path)
    return proposed


def _without_private_notes(session: Session, plan: RollbackPlan, snapshot_id: int) -> RollbackPlan:
    """They are left as they are, and not named."""
    store = session.store
    hidden_history = session.screen.hidden_history()

    def is_hidden(path: str) -> bool:
        row = store.files.get(path) if hidden_history else None
        lineage = store.versions.lineage(row.id, snapshot_id) if row else []
        return any(hidden_history.get(file_id, 0) > snapshot_id for file_id in lineage)

    def was_private(edit: Edit) -> bool:
        """A version that was not UTF-8 had no nodes, so only its bytes can tell."""
        return is_note(edit.source.path) and says_private("\n".join(read_text(edit.data or b"").lines))

    nodes = store.nodes.by_ids(revision.node_id for revision in (*plan.end, *plan.add))
    return RollbackPlan(
        edits=[edit for edit in plan.edits if not is_hidden(edit.source.path) and not was_private(edit)],
        left=[path for path in plan.left if not is_hidden(path) and not session.screen.hides(path)],
        end=[revision for revision in plan.end if not is_hidden(nodes[revision.node_id].path)],
        add=[revision for revision in plan.add if not is_hidden(nodes[revision.node_id].path)],
        moves=plan.moves,
        node=plan.node,
    )


def _agents_work_only(session: Session, plan: RollbackPlan, snapshot_id: int) -> RollbackPlan:
    allowed = RollbackPlan(left=plan.left, moves=plan.moves)
    not_allowed = set()
    for edit in plan.edits:
        path = edit.source.path
        if not is_own(session, path):
            not_allowed.add(path)
            continue
        data = _with_agents_work_undone(session, edit, snapshot_id, plan.node)
        if data != edit.source.data:
            allowed.edits.append(Edit(edit.source, data))
        if data != edit.data:
            not_allowed.add(path)
            allowed.proposals[path] = edit.data

    allowed.end = [
        revision
        for revision in plan.end
        if is_agent(revision.author) and is_agents_snapshot(session, revision.made_in)
        # One that is about to be proposed again would only come back under another id.
        if revision.kind != "rollback" or _path_of(session, revision) not in allowed.proposals
    ]
    staying = [revision for revision in plan.end if revision not in allowed.end]
    taken = {revision.node_id for revision in staying if not revision.proposed}
    allowed.add = [
        revision
        for revision in plan.add
        if is_agents_snapshot(session, revision.ended_in) and revision.node_id not in taken
    ]
    refused = staying + [revision for revision in plan.add if revision not in allowed.add]
    allowed.not_allowed = sorted(not_allowed | {_path_of(session, revision) for revision in refused})
    return allowed


def _with_agents_work_undone(session: Session, edit: Edit, snapshot_id: int, node: NodeRow | None) -> bytes | None:
    """A note without what agents have done to it since a snapshot, and with all that people have."""
    workspace = session.workspace
    store = session.store
    source = edit.source
    file = store.files.get(source.path)
    if file is None or (source.draft and workspace.leases.is_unsaved(source.draft, look_again=True)):
        return source.data
    if node:
        return edit.data if is_agents_text(session, node, snapshot_id) else source.data
    lineage = store.versions.lineage(file.id, snapshot_id)
    later = [snapshot for file_id in lineage for snapshot in store.versions.snapshots_of(file_id, snapshot_id)]
    if all(is_agents_snapshot(session, snapshot) for snapshot in later):
        return edit.data
    data = source.data
    for snapshot in store.versions.snapshots_of(file.id, snapshot_id):
        if is_agents_snapshot(session, snapshot):
            before = store.versions.at(file.id, snapshot - 1)
            after = store.versions.at(file.id, snapshot)
            try:
                data = undone_keeping_title(source.path, before, after, data)
            except ConflictError:
                continue  # A person has since worked on the same lines.
    return data


def _path_of(session: Session, revision: Revision) -> str:
    return session.store.nodes.by_ids([revision.node_id])[revision.node_id].path
