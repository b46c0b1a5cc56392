"""Set a node's heat by hand."""

from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import check_temperature
from remind_ls.verbs.results import Node
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.overrides import subtree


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
        cooler = [one for one in subtree(nodes, nodes.index(node)) if one.temperature(store.heat.clock()) < rebound]
    with store.writing():
        for one in cooler:
            session.hold(one)
        store.heat.set((one.id, rebound) for one in cooler)
    return session.current(node.id)


def _set_pinned(session: Session, node_id: str, pinned: bool, temperature: float | None) -> Node:
    with session.reading() as store:
        node = session.find(node_id)
    with store.writing():
        session.hold(node)
        store.heat.set_pinned([node.id], pinned)
        if temperature is not None:
            store.heat.set([(node.id, temperature)])
    return session.current(node.id)
