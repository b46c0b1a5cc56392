"""What memory knows about a note's nodes, to be shown beside their text."""

from collections import Counter
from typing import NamedTuple

from remind_ls.notes.queries.backlinks import links_into
from remind_ls.store.history.revisions import Revision
from remind_ls.store.history.snapshots import Change, Snapshot
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.buffers.view import View


class Annotation(NamedTuple):
    node: NodeRow
    backlinks: int
    is_top: bool
    """Its backlinks are those of the whole note."""
    revision: Revision | None

    @property
    def is_stale(self) -> bool:
        return self.revision is not None and self.node.revision_id != self.revision.id


def annotations(view: View, path: str, note: Note) -> list[Annotation]:
    """For each node that has backlinks, a pin or a revision."""
    nodes = view.nodes(path)
    links = [link for link in links_into(view, path) if link.mention.style != "definition"]
    counts = Counter(link.node_id for link in links if link.kind not in ("top", None))
    revisions = revisions_on(view, nodes)
    # A note that starts pinned has every node pinned, and one lens says that.
    pinned = {node.id for node in nodes if node.pinned}
    found = []
    for node in nodes:
        is_top = node.line == note.outline.top.line
        count = len(links) if is_top else counts[node.id]
        if count or node.id in revisions or (node.pinned and (is_top or len(pinned) < len(nodes))):
            found.append(Annotation(node, count, is_top, revisions.get(node.id)))
    return found


def revisions_on(view: View, nodes: list[NodeRow]) -> dict[str, Revision]:
    revisions = view.store.revisions
    if not revisions.any_open():
        return {}
    return {revision.node_id: revision for revision in revisions.open_on(node.id for node in nodes)}


def last_changes(view: View, node: NodeRow, most: int) -> list[tuple[Change, Snapshot]]:
    """The newest first."""
    history = view.store.history
    stored = view.store.nodes.get(node.id)
    changes = history.of_node(stored.key, most) if stored else []
    found = []
    for change in reversed(changes):
        snapshot = history.get(change.snapshot_id)
        if snapshot:
            found.append((change, snapshot))
    return found


def earlier_versions(view: View, node: NodeRow, most: int) -> list[tuple[str, Snapshot]]:
    """Other texts that a node has had, the newest first. A run of saves gives its last only."""
    versions: dict[str, Snapshot] = {}
    runs = set()
    for change, snapshot in last_changes(view, node, 200):
        if not change.by_revision and change.new_text is not None and snapshot.run_id not in runs:
            runs.add(snapshot.run_id)
            versions.setdefault(change.new_text, snapshot)
    versions.pop(node.content, None)
    return list(versions.items())[:most]
