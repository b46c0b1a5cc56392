"""Change a node's heat: pin it, keep it warm, or warm it because a person followed a link to it."""

from remind_ls.errors import UsageError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import blocks_of, find_item, user_item_id
from remind_ls.verbs.parameters import check_temperature
from remind_ls.verbs.results import Node, UserRecord
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree
from remind_ls.workspace.links.resolver import Target


@verb(group="nodes", effect=Effect.WRITES_STORE)
def pin(session: Session, node_id: str, *, temperature: float | None = None) -> Node | UserRecord:
    """Stop an item from cooling, at its present temperature or the one given.

    A note is pinned throughout. A pinned personal entry never moves to the archive.
    """
    check_temperature(temperature)
    return _set_pinned(session, node_id, True, temperature)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def unpin(session: Session, node_id: str) -> Node | UserRecord:
    """Let an item cool again."""
    return _set_pinned(session, node_id, False, None)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def keep_warm(session: Session, node_id: str) -> Node:
    """Bring an item, and all under it, back up to `temperature.summarize_rebound`. Its note counts as read."""
    rebound = session.workspace.settings.temperature.summarize_rebound
    with session.reading() as store:
        item = find_item(session, node_id)
        node = item.node
        nodes = store.nodes.in_file(item.node.path)
        within = nodes if item.is_whole_note else subtree(nodes, nodes.index(node))
        clock = store.heat.clock()
        cooler = [inner for inner in within if inner.temperature(clock) < rebound]
    with store.writing():
        for inner in cooler:
            session.hold(inner)
        store.heat.set((inner.id, rebound) for inner in cooler)
        session.mark_read([node.id])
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


def _set_pinned(session: Session, name: str, pinned: bool, temperature: float | None) -> Node | UserRecord:
    user_item = user_item_id(session, name)
    if user_item:
        from remind_ls.personal.items import pin_user_item  # Slow to import, and seldom needed.

        if temperature is not None:
            raise UsageError(f"{name} has no temperature; leave that out")
        return pin_user_item(session, user_item, pinned=pinned)
    with session.reading() as store:
        item = find_item(session, name)
        blocks = blocks_of(session, item)
    with store.writing():
        for block in blocks:
            session.hold(block)
        if not pinned or temperature is not None:
            blocks = _changeable(session, item.node, blocks)
        store.heat.set_pinned([block.id for block in blocks], pinned, by_agent=session.screen.guarded)
        if temperature is not None:
            store.heat.set((block.id, temperature) for block in blocks)
    return session.current(item.node.id)


def _changeable(session: Session, named: NodeRow, blocks: list[NodeRow]) -> list[NodeRow]:
    """The blocks whose pin the caller may change. An agent that pinned a whole note can take back its own part."""
    if session.may_edit_notes:
        return blocks
    persons = session.store.heat.pinned_by_person(block.id for block in blocks)
    others = [block for block in blocks if block.id not in persons]
    if persons and (named.id in persons or not any(block.pinned for block in others)):
        session.require_edit_notes("the user made this pin, so removing or changing it")
    return others
