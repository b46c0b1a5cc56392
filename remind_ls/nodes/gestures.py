"""What a person's hovering and following of links does to heat."""

from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target


def visit(session: Session, target: Target) -> None:
    """Warm a link's target, at most once in a tick."""
    workspace = session.workspace
    if target.place is None:
        return
    node_id = View(workspace).node_id_at(target.path, target.place.line)
    if node_id and node_id not in workspace.buffers.warmed:
        workspace.buffers.warmed.add(node_id)
        session.warm([node_id])
        workspace.listener.changed()
