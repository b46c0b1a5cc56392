"""Keep a change to a node as a revision, or put it into the file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from remind_ls.errors import ConflictError, NotFoundError, UsageError
from remind_ls.memory.editing import Edit, apply_edits, keep_id, source_of
from remind_ls.memory.session import Json, Session
from remind_ls.store.history import NewChange, Op
from remind_ls.store.nodes import NodeRow
from remind_ls.store.revisions import Revision, RevisionKind
from remind_ls.syntax.names import format_of
from remind_ls.syntax.parser import parse
from remind_ls.syntax.secrets import with_secrets_back
from remind_ls.workspace.overrides import refresh_overrides, span_hash, span_of
from remind_ls.workspace.recording import Recorder
from remind_ls.workspace.view import View


class Selection(NamedTuple):
    node: NodeRow
    span: Sequence[NodeRow]
    """The nodes whose text the change stands for."""


def select(session: Session, anchor: str, kind: RevisionKind, *, even_hidden: bool = False) -> Selection:
    with session.reading() as store:
        node = session.find(anchor, even_hidden=even_hidden)
        nodes = store.nodes.in_file(node.path)
    return Selection(node, span_of(nodes, nodes.index(node), kind) if node in nodes else [])


def revisions(session: Session) -> Json:
    """The revisions that wait for review. A stale one's text has been edited since, and it has no effect."""
    with session.reading() as store:
        open_revisions = store.revisions.open()
        nodes = store.nodes.by_ids(revision.node_id for revision in open_revisions)
        listed = [
            {
                "kind": revision.kind,
                "text": session.screen.text(revision.text),
                "author": revision.author,
                "created_at": int(revision.created_at),
                "snapshot_id": revision.made_in,
                "stale": nodes[revision.node_id].revision_id != revision.id,
                "node": session.describe(nodes[revision.node_id]),
            }
            for revision in open_revisions
            if not session.screen.hides(nodes[revision.node_id].path)
        ]
    return {"revisions": listed}


def accept(session: Session, node_id: str) -> Json:
    """Put a node's revision into its file."""
    with session.workspace.exclusive():
        revision = _open_revision(session, node_id)
        selection = select(session, revision.node_id, revision.kind, even_hidden=True)
        if span_hash(selection.span) != revision.base_hash:
            raise ConflictError(f"the revision of {node_id} is stale, as its text was edited since; discard it")
        recorder = Recorder(session.workspace, f"accept:{revision.node_id}")
        unsaved = rewrite(session, selection, revision.kind, revision.text, recorder)
        return outcome(session, revision.node_id, recorder, unsaved)


def discard(session: Session, node_id: str) -> Json:
    """Drop a node's revision, so that memory shows the file's text again."""
    with session.workspace.exclusive():
        revision = _open_revision(session, node_id)
        recorder = Recorder(session.workspace, f"discard:{revision.node_id}")
        exchange_revisions(session, recorder, end=[revision])
        return outcome(session, revision.node_id, recorder)


def outcome(session: Session, node_id: str, recorder: Recorder, unsaved: Sequence[str] = ()) -> Json:
    """The reply of a verb that changes one node. With no new snapshot, `snapshot_id` is the latest."""
    try:
        node = session.current(node_id)
    except NotFoundError:
        node = None  # It was never saved, and is gone.
    return {
        "snapshot_id": recorder.made or session.store.history.head_id(),
        "node": node,
        "unsaved": list(unsaved),
    }


def revise(session: Session, selection: Selection, kind: RevisionKind, text: str, recorder: Recorder) -> None:
    """Store a revision in place of any that the node has."""
    node, store = selection.node, session.store
    if node.role == "covered" and not kind.startswith("forget"):
        raise ConflictError(f"node {node.id} lies under the summary of {node.owner_id}; discard that first")
    new = Revision(0, node.id, kind, text, span_hash(selection.span), recorder.author, recorder.now, 0, None)
    earlier = store.revisions.open_on([node.id])
    if [meaning(one) for one in earlier] != [meaning(new)]:
        with store.writing():
            session.hold(node)
            exchange_revisions(session, recorder, end=earlier, add=[new])


def meaning(revision: Revision) -> tuple[str, str, str, int]:
    """What makes two revisions the same, whenever they were made."""
    return revision.node_id, revision.kind, revision.text, revision.base_hash


def exchange_revisions(
    session: Session, recorder: Recorder, *, end: Sequence[Revision] = (), add: Sequence[Revision] = ()
) -> None:
    """End some revisions and add others, and record how that changes what memory shows."""
    if not end and not add:
        return
    workspace, store = session.workspace, session.store
    with store.writing():
        nodes = store.nodes.by_ids(revision.node_id for revision in (*end, *add))
        files = {node.path: node.file_id for node in nodes.values()}
        before = _nodes_in(session, files)
        snapshot = recorder.snapshot()
        store.revisions.end((revision.id for revision in end), snapshot)
        for revision in add:
            store.revisions.add(revision._replace(made_in=snapshot, ended_in=None))
        refresh_overrides(store, workspace.tokens, files)
        after = _nodes_in(session, files)
        store.history.record(snapshot, _differences(before, after, store.nodes.by_ids(after)))


def rewrite(session: Session, selection: Selection, kind: RevisionKind, text: str, recorder: Recorder) -> list[str]:
    """Put a change into the file, and return the paths whose change waits in a buffer."""
    node, span = selection
    if format_of(node.path):
        raise UsageError(
            f"node {node.id} is derived from {node.path}, so a change to it can only be a revision; "
            f"to change the file, edit it at line {node.line + 1}"
        )
    source = source_of(session, node.path)
    lines = source.text().lines
    for one in span:
        if "\n".join(lines[one.line : one.end_line + 1]) != one.content:
            raise ConflictError(f"{node.path} changed meanwhile; nothing was written, so try again")
    original = "\n".join(one.content for one in span)
    if (true_text := with_secrets_back(text, original, session.screen.shapes)) is None:
        raise ConflictError(
            f"a redaction marker would replace a secret in {node.path}; keep each line that has one exactly as it is"
        )
    text = true_text
    first, last = span[0].line, span[-1].end_line + 1
    if kind.startswith("forget"):
        edit = Edit(source, source.with_lines(*with_spacing(lines, first, last), []))
    else:
        new = text.split("\n")
        # Text that touched its neighbours may run into them once it is another kind of block.
        kinds = {block.type for block in parse(new).blocks}
        fits = len(span) == 1 and kinds == {span[0].type} and (span[0].type != "table" or "|" in text)
        fits = fits or (span[0].type == "table" and all("|" in line for line in new))
        above = [""] if not fits and first and lines[first - 1].strip() and span[0] == node else []
        below = [""] if not fits and last < len(lines) and lines[last].strip() else []
        edit = Edit(source, source.with_lines(first, last, above + new + below))
        if span[0] == node:
            keep_id(session, edit, first + len(above), node.id)
    unsaved = apply_edits(session, [edit], recorder)
    with session.store.writing():
        if ended := session.store.revisions.open_on([node.id]):
            session.store.revisions.end((revision.id for revision in ended), recorder.snapshot())
            refresh_overrides(
                session.store, session.workspace.tokens, {node.path: session.store.files.ensure(node.path)}
            )
    return unsaved


def with_spacing(lines: Sequence[str], first: int, last: int) -> tuple[int, int]:
    """Lines to remove, widened by the blank lines that would otherwise pile up."""
    end = last
    while end < len(lines) - 1 and not lines[end].strip():
        end += 1
    at_end = not any(line.strip() for line in lines[end : end + 1])
    if not at_end:
        return (first, end) if not first or not lines[first - 1].strip() else (first, last)
    while first and not lines[first - 1].strip():
        first -= 1
    return first, end


def _open_revision(session: Session, anchor: str) -> Revision:
    with session.reading() as store:
        node = session.find(anchor, even_hidden=True)
        found = store.revisions.open_on([node.id]) or store.revisions.open_on([node.owner_id or ""])
    if not found:
        raise NotFoundError(f"node {anchor} has no revision")
    return found[0]


def _nodes_in(session: Session, paths: Iterable[str]) -> dict[str, NodeRow]:
    view = View(session.workspace)
    return {node.id: node for path in paths for node in view.nodes(path)}


def _differences(
    before: dict[str, NodeRow], after: dict[str, NodeRow], stored: dict[str, NodeRow]
) -> Iterator[NewChange]:
    def shown(node: NodeRow | None) -> str | None:
        return None if node is None or node.role in ("covered", "forgotten") else node.shown_content

    for node in after.values():
        old, new = shown(before.get(node.id)), shown(node)
        parent = node.parent_id or ""
        reparented = new is not None and (shown(before.get(parent)) is None) != (shown(after.get(parent)) is None)
        if (old != new or reparented) and (row := stored.get(node.id)):
            op: Op = "add" if old is None else "rem" if new is None else "mod"
            yield NewChange(row.key, op, row.file_id, node.shown_label, None, old, True, new)
