"""Read nodes: by place, with their context, several at once, or as a tree."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.memory.arguments import bounded
from remind_ls.memory.budgets import choose_budget, cost, fit
from remind_ls.memory.ranking import familiarity
from remind_ls.memory.session import Json, Session
from remind_ls.store.nodes import NodeRow

_LARGEST_BATCH = 256
_DEEPEST = 128


def node_at(session: Session, file: str, line: int) -> Json | None:
    """The node on a line of a note, counted from 1, or None between nodes."""
    with session.reading():
        node = session.node_at(file, line)
        return session.describe(node) if node else None


def fetch(session: Session, anchor: str, *, budget: int | None = None, depth: int = 32) -> Json:
    """A node, then its ancestors and descendants in the note's order. The node comes whatever the budget."""
    with session.reading() as store:
        node = session.find(anchor)
        shown = _shown(store.nodes.in_file(node.path))
        node = shown.get(node.id, node)
        deepest = node.depth + bounded(depth, 32, _DEEPEST)
        context = [*_ancestors(shown, node)]
        context += (one for one in shown.values() if one.depth <= deepest and node in _ancestors(shown, one))
        clock = store.heat.clock()
        context.sort(key=lambda one: -round(familiarity(session, one, clock), 2))

        def reply(nodes: list[Json]) -> Json:
            ordered = nodes[:1] + sorted(nodes[1:], key=lambda one: one["line"])
            return {"nodes": ordered, "omitted": len(context) + 1 - len(nodes)}

        budget = choose_budget(budget, session.workspace.settings.budgets.fetch)
        nodes = fit(session, (_with_content(session, one) for one in (node, *context)), budget, reply, least=1)
    session.warm(one["id"] for one in nodes)
    return reply(nodes)


def fetch_batch(session: Session, node_ids: list[str], *, budget: int | None = None) -> Json:
    """Several nodes without context, in the order asked for. An unknown id is listed, not an error."""
    if not 1 <= len(node_ids) <= _LARGEST_BATCH:
        raise UsageError(f"node_ids must hold 1 to {_LARGEST_BATCH} ids, not {len(node_ids)}")
    owners: dict[str, Session] = {}
    missing = list(wanted := dict.fromkeys(node_ids))
    for one in (session, *session.peers):
        with one.reading():
            for node_id in list(missing):
                with suppress(NotFoundError):
                    wanted[node_id] = node = _with_content(one, one.find(node_id))
                    owners[node["id"]] = one
                    missing.remove(node_id)
    found = {node["id"]: node for node in wanted.values() if node}

    def reply(nodes: list[Json], named: int | None = None) -> Json:
        kept = {node["id"] for node in nodes}
        left = [node_id for node_id in found if node_id not in kept]
        return {
            "nodes": nodes,
            "not_found": missing[:named],
            "over_budget": left[:named],
            "omitted": len(left),
        }

    budget = choose_budget(budget, session.workspace.settings.budgets.fetch_batch)
    # One large node should not keep out the small ones behind it.
    affordable = (node for node in found.values() if budget is None or cost(session, reply([node], 0)) <= budget)
    nodes = fit(session, affordable, budget, reply)
    for one in (session, *session.peers):
        one.warm(node["id"] for node in nodes if owners[node["id"]] is one)
    named = len(node_ids)
    while budget is not None and named and cost(session, reply(nodes, named)) > budget:
        named //= 2
    return reply(nodes, named)


def tree(
    session: Session,
    *,
    root: str | None = None,
    file: str | None = None,
    depth: int = 5,
    budget: int | None = None,
) -> Json:
    """The nodes of the workspace, a note or one node, `depth` levels down. A budget goes to warm branches."""
    with session.reading() as store:
        start = session.find(root) if root else None
        path = start.path if start else session.path_of(file) if file else None
        if path and not ((row := store.files.get(path)) and row.present):
            raise NotFoundError(f"{file} is not in the workspace")
        shown = _shown(store.nodes.in_file(path) if path else store.nodes.live())
        children = defaultdict(list)
        for node in shown.values():
            children[node.parent_id].append(node)
        tops = [shown.get(start.id, start)] if start else children[None]
        order = list(_warmest_first(tops, children, bounded(depth, 5, _DEEPEST), store.heat.clock()))

        def reply(nodes: list[Json]) -> Json:
            by_id: dict[str, Json] = {node["id"]: node | {"children": []} for node in nodes}
            roots: list[Json] = []
            for node in sorted(by_id.values(), key=lambda one: (one["file"], one["line"])):
                (by_id[node["parent_id"]]["children"] if node["parent_id"] in by_id else roots).append(node)
            return {"roots": roots, "omitted": len(order) - len(nodes)}

        return reply(fit(session, map(session.describe, order), choose_budget(budget, None), reply))


def _with_content(session: Session, node: NodeRow) -> Json:
    return session.describe(node, content=node.shown_content)


def _shown(nodes: Iterable[NodeRow]) -> dict[str, NodeRow]:
    """The nodes that revisions do not hide. The children of a hidden one move up to its parent."""
    shown = {}
    stand_ins: dict[str | None, str | None] = {}
    for node in nodes:
        if node.parent_id in stand_ins:
            node = node._replace(parent_id=stand_ins[node.parent_id])
        if node.role in ("covered", "forgotten"):
            stand_ins[node.id] = node.parent_id
        else:
            shown[node.id] = node
    return shown


def _ancestors(shown: dict[str, NodeRow], node: NodeRow) -> Iterator[NodeRow]:
    while node.parent_id in shown:
        yield (node := shown[node.parent_id])


def _warmest_first(
    tops: list[NodeRow], children: dict[str | None, list[NodeRow]], depth: int, clock: float
) -> Iterator[NodeRow]:
    """Each node after its parent. A branch is as warm as the warmest node in it."""
    warmest: dict[str, float] = {}

    def entry(node: NodeRow, level: int) -> tuple[float, int, str, int, NodeRow]:
        return -round(heat(node), 2), level, node.path, node.line, node

    def heat(node: NodeRow) -> float:
        if node.id not in warmest:
            warmest[node.id] = max([node.temperature(clock), *map(heat, children.get(node.id, ()))])
        return warmest[node.id]

    waiting = sorted(entry(node, 0) for node in tops)
    while waiting:
        _, level, _, _, node = heapq.heappop(waiting)
        yield node
        for child in children.get(node.id, ()) if level < depth else ():
            heapq.heappush(waiting, entry(child, level + 1))
