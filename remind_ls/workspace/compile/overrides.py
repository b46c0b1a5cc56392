"""Work out what the open revisions do to a note's nodes."""

from collections.abc import Sequence

from remind_ls.models.tokens import TokenCounter
from remind_ls.store.history.revisions import BY_RECORD, Override, Revision, RevisionKind, Role
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.store import Store
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.workspace.memory.layout import CONCEPTS, EPISODES, subfolder_of


def subtree(nodes: Sequence[NodeRow], index: int) -> Sequence[NodeRow]:
    """A node and all under it, out of its note's nodes in order."""
    end = index + 1
    while end < len(nodes) and nodes[end].depth > nodes[index].depth:
        end += 1
    return nodes[index:end]


def span_of(nodes: Sequence[NodeRow], index: int, kind: RevisionKind) -> Sequence[NodeRow]:
    """The nodes whose text a revision stands for. A heading's summary stands for its section's body."""
    if kind == "rollback":
        return nodes
    if kind == "summary" and nodes[index].type == "heading":
        return subtree(nodes, index)[1:]
    return subtree(nodes, index) if kind == "forget:cascade" else nodes[index : index + 1]


def span_hash(span: Sequence[NodeRow]) -> int:
    return content_hash(" ".join(str(node.hash) for node in span))


def revised_text(node: NodeRow, kind: RevisionKind, text: str) -> str:
    return f"{node.content}\n\n{text}" if kind == "summary" and node.type == "heading" else text


def overrides_for(nodes: Sequence[NodeRow], revisions: list[Revision], tokens: TokenCounter) -> dict[str, Override]:
    """By node id. A stale revision does nothing, and forgetting outranks every other."""
    by_node = {revision.node_id: revision for revision in revisions}
    overrides: dict[str, Override] = {}
    for index, node in enumerate(nodes):
        revision = by_node.get(node.id)
        if not revision:
            continue
        span = span_of(nodes, index, revision.kind)
        if span_hash(span) != revision.base_hash:
            continue
        role: Role = "forgotten" if revision.kind.startswith("forget") else "covered"
        if role == "covered" and node.id in overrides:
            continue
        overrides.update((member.id, Override(member.key, revision.id, role, node.id)) for member in span)
        if role == "covered":
            content = revised_text(node, revision.kind, revision.text)
            label = revision.text.strip().partition("\n")[0]
            if revision.kind == "summary":
                label = node.label if node.type == "heading" else f"Summary: {label}"
            shown = (shorten(label), tokens.count(content), content)
            overrides[node.id] = Override(node.key, revision.id, "revised", node.id, *shown)
    return overrides


def refresh_overrides(store: Store, tokens: TokenCounter, files: dict[str, int]) -> None:
    """Store the overrides of these files, given by path with their ids."""
    for file_id in files.values():
        store.revisions.clear_overrides(file_id)
    found = {path: _by_later_records(store, tokens, path, file_id) for path, file_id in files.items()}
    revised = store.revisions.files_with_open()
    for path in (path for path, file_id in files.items() if file_id in revised):
        nodes = store.nodes.in_file(path)
        revisions = store.revisions.open_on(node.id for node in nodes)
        if revisions:
            found[path] |= overrides_for(nodes, revisions, tokens)
    for path, overrides in found.items():
        if overrides:
            store.revisions.add_overrides(files[path], list(overrides.values()))


def _by_later_records(store: Store, tokens: TokenCounter, path: str, file_id: int) -> dict[str, Override]:
    """A shared note stays as it was written. Memory shows its episodes as they are now, and no outdated concept."""
    subfolder = subfolder_of(path)
    if subfolder == CONCEPTS and store.episodes.concepts.is_outdated(file_id):
        return {node.id: Override(node.key, BY_RECORD, "forgotten", node.id) for node in store.nodes.in_file(path)}
    changed = store.episodes.changes.changed_in(file_id) if subfolder == EPISODES else []
    overrides = {}
    for node in store.nodes.in_file(path) if changed else ():
        inside = [row for row in changed if node.line <= row.line <= node.end_line]
        lines = node.content.split("\n")
        for row in inside:
            first = row.line - node.line
            is_left_out = row.is_deleted and row.written != node.content  # A list that was written by hand is one node.
            lines[first : first + row.written.count("\n") + 1] = [] if is_left_out else [row.source]
        if inside:
            content = "\n".join(lines)
            label = shorten(without_bookkeeping(content).partition("\n")[0])
            overrides[node.id] = Override(
                node.key, BY_RECORD, "revised", node.id, label, tokens.count(content), content
            )
    return overrides
