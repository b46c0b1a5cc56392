"""Keep a change to a node as a revision, or put it into the file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from remind_ls.errors import ConflictError, NotFoundError, UsageError
from remind_ls.notes.block_ids import with_linked_ids
from remind_ls.store.history.revisions import Revision, RevisionKind
from remind_ls.store.history.snapshots import NewChange, Op
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.secrets.detector import with_secrets_back
from remind_ls.verbs.authorship import is_agents_snapshot
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.edits import Edit, Source, apply_edits, keep_id, source_of
from remind_ls.verbs.items import AMBIGUOUS, WRONG_KIND, blocks_of, find_item
from remind_ls.verbs.results import Node
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import refresh_overrides, span_hash, span_of
from remind_ls.workspace.compile.recorder import Recorder, is_agent


class OpenRevision(TypedDict):
    id: int
    kind: RevisionKind
    text: str
    original: str
    """The text in the file that it stands for."""
    author: str
    created_at: int
    """In seconds since 1970."""
    snapshot_id: int
    stale: bool
    """The text that it stands for has been edited since, so it has no effect."""
    proposed: bool
    """It has no effect until a person accepts it."""
    node: Node


class NodeChange(TypedDict):
    """The result of a verb that changes one block."""

    snapshot_id: int
    """The snapshot that records the change, or the latest if nothing changed."""
    node: Node | None
    """None if it was never saved, and is gone."""
    unsaved: list[str]
    """The notes whose change waits in an editor's buffer."""
    proposed: NotRequired[bool]
    """True if an agent's change has no effect until a person accepts it."""
    message: NotRequired[str]
    """What was done, where that was more than a change to a block: to an episode, a concept or a personal entry."""


class NodeSpan(NamedTuple):
    node: NodeRow
    span: Sequence[NodeRow]
    """The nodes whose text the change stands for."""


def select(session: Session, anchor: str, kind: RevisionKind, *, even_hidden: bool = False) -> NodeSpan:
    """A node, and the nodes that a change of this kind to it would replace."""
    with session.reading() as store:
        item = find_item(session, anchor, even_hidden=even_hidden)
        node = item.node
        nodes = store.nodes.in_file(item.node.path)
        span = span_of(nodes, nodes.index(node), kind) if node in nodes else []
        if item.is_whole_note:
            covered = {node.id, *(block.id for block in span)}
            if any(block.id not in covered and block.type != "preamble" for block in blocks_of(session, item)):
                raise UsageError(
                    f"{anchor} is a whole note, and this changes one block or section; "
                    f"name that by its place, as in {node.path}:{node.line + 1}, or by its id in `tree`",
                    code=WRONG_KIND,
                )
    return NodeSpan(node, span)


def list_revisions(session: Session) -> list[OpenRevision]:
    """The revisions that wait for review. They then count as read."""
    with session.reading() as store:
        open_revisions = store.revisions.open()
        nodes = store.nodes.by_ids(revision.node_id for revision in open_revisions)
        listed: list[OpenRevision] = [
            {
                "id": revision.id,
                "kind": revision.kind,
                "text": session.screen.text(revision.text),
                "original": _original(session, revision),
                "author": revision.author,
                "created_at": int(revision.created_at),
                "snapshot_id": revision.made_in,
                "stale": is_stale(session, revision),
                "proposed": bool(revision.proposed),
                "node": session.describe(nodes[revision.node_id]),
            }
            for revision in open_revisions
            if not session.screen.hides(nodes[revision.node_id].path)
        ]
    if open_revisions and not session.screen.guarded and open_revisions[-1].id != store.get(_last_listed_key(session)):
        with store.writing(durable=False):
            store.set(_last_listed_key(session), open_revisions[-1].id)
    return listed


def _original(session: Session, revision: Revision) -> str:
    node, span = select(session, revision.node_id, revision.kind, even_hidden=True)
    return session.screen.text_in(node.path, "\n\n".join(block.content for block in span))


@verb(group="nodes", effect=Effect.WRITES_FILES)
def accept(session: Session, node_id: str, *, revision: int | None = None) -> NodeChange:
    """Put a block's revision into its file. `revisions` lists those that wait, each with its id for `revision`."""
    with session.workspace.exclusive():
        found = _open_revision(session, node_id, revision)
        if revision is None and _took_anothers_place_unseen(session, node_id, found):
            raise ConflictError(
                f"an agent has replaced the revision of {node_id}; read the new one with `revisions`, then accept it",
                code="changed",
            )
        selection = select(session, found.node_id, found.kind, even_hidden=True)
        if span_hash(selection.span) != found.base_hash:
            raise ConflictError(
                f"the revision of {node_id} is stale, as its text was edited since; discard it", code="stale-revision"
            )
        recorder = Recorder(session.workspace, f"accept:{found.node_id}")
        if found.kind == "rollback":
            unsaved = _replace_note(session, selection, found.text, recorder)
        else:
            unsaved = rewrite(session, selection, found.kind, found.text, recorder)
        if found.proposed:
            _close(session, selection.node, [found], recorder, unsaved)
        return outcome(session, found.node_id, recorder, unsaved)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def discard(session: Session, node_id: str, *, revision: int | None = None) -> NodeChange:
    """Drop a block's revision, so that memory shows the file's text again. `revisions` lists those that wait."""
    with session.workspace.exclusive():
        found = _open_revision(session, node_id, revision)
        recorder = Recorder(session.workspace, f"discard:{found.node_id}")
        exchange_revisions(session, recorder, end=[found])
        return outcome(session, found.node_id, recorder)


def is_stale(session: Session, revision: Revision) -> bool:
    """Whether the text that it stands for has been edited since."""
    with session.reading():
        if revision.proposed:
            selection = select(session, revision.node_id, revision.kind, even_hidden=True)
            return span_hash(selection.span) != revision.base_hash
        return session.find(revision.node_id, even_hidden=True).revision_id != revision.id


def outcome(session: Session, node_id: str, recorder: Recorder, unsaved: Sequence[str] = ()) -> NodeChange:
    try:
        node = session.current(node_id)
    except NotFoundError:
        node = None
    return {
        "snapshot_id": recorder.made or session.store.history.head_id(),
        "node": node,
        "unsaved": list(unsaved),
    }


def revise(session: Session, selection: NodeSpan, kind: RevisionKind, text: str, recorder: Recorder) -> bool:
    """Store a revision in place of any that the node has. True if it is only a proposal.

    That is what an agent's revision is where it would replace or cover one that a person made.
    """
    node, store = selection.node, session.store
    if node.role == "covered" and not kind.startswith("forget"):
        raise ConflictError(
            f"block {node.id} lies under the summary of {node.owner_id}; discard that first",
            code="under-summary",
            fields={"node_id": node.id, "owner_id": node.owner_id},
        )
    affected = store.revisions.open_on([node.id, *(inner.id for inner in selection.span)])
    proposed = kind == "rollback" or (
        session.screen.guarded and not all(is_agent(revision.author) for revision in affected)
    )
    base_hash = span_hash(selection.span)
    new = Revision(0, node.id, kind, text, base_hash, recorder.author, recorder.now, 0, None, proposed)
    earlier = store.revisions.proposed_for([node.id]) if proposed else store.revisions.open_on([node.id])
    if [meaning(revision) for revision in earlier] != [meaning(new)]:
        with store.writing():
            session.hold(node)
            exchange_revisions(session, recorder, end=earlier, add=[new])
    return proposed


def meaning(revision: Revision) -> tuple[str, str, str, int, bool]:
    """What makes two revisions the same, whenever they were made."""
    return revision.node_id, revision.kind, revision.text, revision.base_hash, bool(revision.proposed)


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
        store.history.record(snapshot, list(_differences(before, after, store.nodes.by_ids(after))))


def rewrite(session: Session, selection: NodeSpan, kind: RevisionKind, text: str, recorder: Recorder) -> list[str]:
    """Put a change into the file, and return the paths whose change waits in a buffer."""
    if not session.store.episodes.any_in(selection.node.file_id):
        return _rewrite(session, selection, kind, text, recorder)
    from remind_ls.episodes.concepts.update import keeping_concepts_true  # Slow to import, and seldom needed.

    unsaved: list[str] = keeping_concepts_true(_rewrite)(session, selection, kind, text, recorder)
    return unsaved


def with_its_secrets(session: Session, selection: NodeSpan, text: str) -> str:
    """New text for some blocks, with the true form of each redacted line that it kept."""
    original = "\n".join(block.content for block in selection.span)
    true_text = with_secrets_back(text, original, session.screen.shapes)
    if true_text is None:
        raise ConflictError(
            f"a redaction marker would replace a secret in {selection.node.path}; "
            "keep each line that has one exactly as it is"
        )
    return true_text


def _rewrite(session: Session, selection: NodeSpan, kind: RevisionKind, text: str, recorder: Recorder) -> list[str]:
    node, span = selection
    if derived_format(node.path):
        raise UsageError(
            f"block {node.id} is derived from {node.path}, so a change to it can only be a revision; "
            f"to change the file, edit it at line {node.line + 1}",
            code="derived-edit",
            fields={"node_id": node.id, "file": node.path, "line": node.line + 1},
        )
    source = _source_as_selected(session, selection)
    lines = source.text().lines
    original = "\n".join(block.content for block in span)
    true_text = with_its_secrets(session, selection, text)
    first, last = span[0].line, span[-1].end_line + 1
    if kind.startswith("forget"):
        edit = Edit(source, source.with_lines(*with_spacing(lines, first, last), []))
    else:
        new = with_linked_ids(View(session.workspace), node.path, original, true_text).split("\n")
        above, below = [], []
        # Text that touched its neighbours may run into them once it is another kind of block.
        if not _is_same_kind_of_block(span, new, true_text):
            if first and lines[first - 1].strip() and span[0] == node:
                above = [""]
            if last < len(lines) and lines[last].strip():
                below = [""]
        edit = Edit(source, source.with_lines(first, last, above + new + below))
        if span[0] == node:
            keep_id(session, edit, first + len(above), node.id)
    unsaved = apply_edits(session, [edit], recorder)
    replaced = session.store.revisions.open_on([node.id])
    if session.screen.guarded:  # A person's own revision goes stale instead, and so is still theirs to read.
        replaced = [revision for revision in replaced if is_agent(revision.author)]
    _close(session, node, replaced, recorder, unsaved)
    return unsaved


def _is_same_kind_of_block(span: Sequence[NodeRow], new_lines: list[str], text: str) -> bool:
    old_type = span[0].type
    if old_type == "table" and all("|" in line for line in new_lines):
        return True  # A later part of a long table has no header, and so does not parse as a table.
    new_types = {block.type for block in parse(new_lines).blocks}
    return len(span) == 1 and new_types == {old_type} and (old_type != "table" or "|" in text)


def _replace_note(session: Session, selection: NodeSpan, text: str, recorder: Recorder) -> list[str]:
    """Carry out a proposed rollback. With no text, the note was not there then."""
    source = _source_as_selected(session, selection)
    return apply_edits(session, [Edit(source, source.encode(text) if text else None)], recorder)


def _source_as_selected(session: Session, selection: NodeSpan) -> Source:
    """The note's present text. Raises if the selected nodes no longer stand in it as they did."""
    source = source_of(session, selection.node.path)
    lines = source.text().lines
    for node in selection.span:
        if "\n".join(lines[node.line : node.end_line + 1]) != node.content:
            raise ConflictError(f"{source.path} changed meanwhile; nothing was written, so try again")
    return source


def _close(
    session: Session, node: NodeRow, finished: Sequence[Revision], recorder: Recorder, unsaved: Sequence[str]
) -> None:
    """End revisions whose node has been rewritten. While that is only in a buffer, they wait for its save."""
    if not finished:
        return
    store = session.store
    ids = [revision.id for revision in finished]
    with store.writing():
        if unsaved:
            store.listings.await_save(ids)
        else:
            store.revisions.end(ids, recorder.snapshot())
            refresh_overrides(store, session.workspace.tokens, {node.path: store.files.ensure(node.path)})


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


def _open_revision(session: Session, anchor: str, revision_id: int | None) -> Revision:
    """The one with that id. Without an id, the one in force comes before a proposal."""
    with session.reading() as store:
        node = _revised_node(session, anchor, revision_id)
        found = [
            *store.revisions.open_on([node.id]),
            *store.revisions.open_on([node.owner_id or ""]),
            *store.revisions.proposed_for([node.id]),
        ]
    if not found:
        raise NotFoundError(f"the block at {node.path}:{node.line + 1} has no revision", code="no-revision")
    for revision in found:
        if revision_id in (None, revision.id):
            return revision
    raise ConflictError(f"revision {revision_id} was replaced or reviewed meanwhile; nothing was done", code="changed")


def _revised_node(session: Session, anchor: str, revision_id: int | None) -> NodeRow:
    """The block that was named. A whole note stands for the one block in it that has a revision, or has this one."""
    item = find_item(session, anchor, even_hidden=True)
    if not item.is_whole_note:
        return item.node
    nodes = {node.id: node for node in session.store.nodes.in_file(item.node.path)}
    waiting = [*session.store.revisions.open_on(nodes), *session.store.revisions.proposed_for(nodes)]
    waiting = [revision for revision in waiting if revision.id == revision_id] or waiting
    revised = list(dict.fromkeys(revision.node_id for revision in waiting))
    if len(revised) > 1:
        raise UsageError(f"{anchor} has several revisions, so give one of these: {', '.join(revised)}", code=AMBIGUOUS)
    return nodes[revised[0]] if revised else item.node


def _took_anothers_place_unseen(session: Session, anchor: str, revision: Revision) -> bool:
    """Whether the caller may have read an earlier revision of a node, which an agent has exchanged for this one.

    This one may be of the heading above that node, and so stand for much more.
    """
    store = session.store
    if not is_agent(revision.author) or revision.id <= (store.get(_last_listed_key(session)) or 0):
        return False
    with session.reading():
        node = _revised_node(session, anchor, None)
    earlier = store.revisions.latest_before(node.id, revision.id)
    return earlier is not None and is_agents_snapshot(session, earlier.ended_in)


def _last_listed_key(session: Session) -> str:
    """Each front end has its own, so that what an editor or a script lists does not count as read in the shell."""
    return f"last revision listed by {session.workspace.author}"


def op_between(old: str | None, new: str | None) -> Op:
    """The kind of change that leads from one text to another. None stands for a node that is not there."""
    if old is None:
        return "add"
    return "rem" if new is None else "mod"


def _nodes_in(session: Session, paths: Iterable[str]) -> dict[str, NodeRow]:
    view = View(session.workspace)
    return {node.id: node for path in paths for node in view.nodes(path)}


def _differences(
    before: dict[str, NodeRow], after: dict[str, NodeRow], stored: dict[str, NodeRow]
) -> Iterator[NewChange]:
    """The changes to record, from the nodes as memory showed them before and after revisions were exchanged."""

    def shown(node: NodeRow | None) -> str | None:
        return None if node is None or node.role in ("covered", "forgotten") else node.shown_content

    for node in after.values():
        old = shown(before.get(node.id))
        new = shown(node)
        parent = node.parent_id or ""
        reparented = new is not None and (shown(before.get(parent)) is None) != (shown(after.get(parent)) is None)
        row = stored.get(node.id)
        if row and (old != new or reparented):
            op = op_between(old, new)
            yield NewChange(row.key, op, row.file_id, node.shown_label, None, old, True, new)
