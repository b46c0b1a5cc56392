"""Whose work a change is. By default an agent may undo or replace only what agents did."""

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.recorder import FIRST_COMPILE, is_agent


def is_agents_snapshot(session: Session, snapshot_id: int | None) -> bool:
    """The first compile bears the name of whoever ran it, but records what people had written."""
    snapshot = session.store.history.get(snapshot_id or 0)
    return snapshot is not None and is_agent(snapshot.author) and snapshot.message != FIRST_COMPILE


def is_agents_text(session: Session, node: NodeRow, since: int = 0) -> bool:
    """Whether agents alone have written this block since a snapshot."""
    stored = session.store.nodes.get(node.id)
    if stored is None or stored.hash != node.hash:  # It is being typed in an editor.
        return False
    changes = [change for change in session.store.history.of_node(stored.key) if not change.by_revision]
    if not changes:  # Its history was purged.
        return False
    return all(is_agents_snapshot(session, change.snapshot_id) for change in changes if change.snapshot_id > since)


def is_agents_line(session: Session, node_id: str, line: str, until: int) -> bool:
    """Whether it was an agent that last put this line into a block, up to a snapshot."""
    node = session.store.nodes.by_ids([node_id]).get(node_id)
    for change in reversed(session.store.history.of_node(node.key) if node else []):
        is_in_files = change.snapshot_id <= until and not change.by_revision
        if is_in_files and _has_line(change.new_text, line) and not _has_line(change.old_text, line):
            return is_agents_snapshot(session, change.snapshot_id)
    return False


def _has_line(text: str | None, line: str) -> bool:
    return line.strip() in map(str.strip, (text or "").split("\n"))
