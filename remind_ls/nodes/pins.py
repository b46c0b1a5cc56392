"""Change a node's heat: pin it, keep it warm, or warm it because a person followed a link to it."""

from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import check_temperature
from remind_ls.verbs.results import Node
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree
from remind_ls.workspace.links.resolver import Target


@verb(group="nodes", effect=Effect.WRITES_STORE)
def pin(session: Session, node_id: str, *, temperature: float | None = None) -> Node:
    """Stop a node from cooling, at its present temperature or the one given."""
    check_temperature(temperature)
    return _set_pinned(session, node_id, True, temperature)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def unpin(session: Session, node_id: str) -> Node:
    """Let a node cool again."""
    return _set_pinned(session, node_id, False, None)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def keep_warm(session: Session, node_id: str) -> Node:
    """Bring a node, and all under it, back up to `temperature.summarize_rebound`."""
    rebound = session.workspace.settings.temperature.summarize_rebound
    with session.reading() as store:
        node = session.find(node_id)
        nodes = store.nodes.in_file(node.path)
        clock = store.heat.clock()
        cooler = [inner for inner in subtree(nodes, nodes.index(node)) if inner.temperature(clock) < rebound]
    with store.writing():
        for inner in cooler:
            session.hold(inner)
        store.heat.set((inner.id, rebound) for inner in cooler)
    return session.current(node.id)


def warm_link_target(session: Session, target: Target) -> None:
    """Warm the node that a person has hovered over or jumped to, at most once in a tick."""
    workspace = session.workspace
    if target.place is None:
        return
    node_id = View(workspace).node_id_at(target.path, target.place.line)
    if node_id and node_id not in workspace.buffers.warmed:
        workspace.buffers.warmed.add(node_id)
        session.warm([node_id])
        workspace.listener.changed()


def _set_pinned(session: Session, node_id: str, pinned: bool, temperature: float | None) -> Node:
    with session.reading() as store:
        node = session.find(node_id)
    with store.writing():
        session.hold(node)
        store.heat.set_pinned([node.id], pinned)
        if temperature is not None:
            store.heat.set([(node.id, temperature)])
    return session.current(node.id)
