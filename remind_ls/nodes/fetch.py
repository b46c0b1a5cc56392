"""Read nodes: by place, with their context, several at once, or as a tree."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.nodes.tables import Tables
from remind_ls.nodes.trees import best_first, shown_nodes
from remind_ls.search.heat_score import familiarity
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.budgets import choose_budget, cost, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import Node
from remind_ls.verbs.session import Json, Session

_LARGEST_BATCH = 256
_SURELY_NAMED = 4
_DEEPEST = 128


@verb(group="find", effect=Effect.READS)
def node_at(session: Session, file: str, line: int) -> Node | None:
    """The node on a line of a note, counted from 1. Between nodes there is none."""
    with session.reading():
        node = session.node_at(file, line)
        return session.describe(node) if node else None


@verb(group="find", effect=Effect.WARMS)
def fetch(session: Session, anchor: str, *, budget: int | None = None, depth: int = 32) -> Json:
    """A node, then its ancestors and descendants in the note's order. The node comes whatever the budget."""
    with session.reading() as store:
        node = session.find(anchor)
        shown = shown_nodes(store.nodes.in_file(node.path))
        node = shown.get(node.id, node)
        deepest = node.depth + bounded(depth, 32, _DEEPEST)
        context = [*_ancestors(shown, node)]
        context += (one for one in shown.values() if one.depth <= deepest and node in _ancestors(shown, one))
        clock, positions = store.heat.clock(), {node_id: index for index, node_id in enumerate(shown)}
        context.sort(key=lambda one: -round(familiarity(session, one, clock), 2))

        outdated = _if_outdated(session, [node.path])

        def reply(nodes: list[Json]) -> Json:
            ordered = nodes[:1] + sorted(nodes[1:], key=lambda one: positions[one["id"]])
            return {"nodes": ordered, "omitted": len(context) + 1 - len(nodes)} | outdated

        budget = choose_budget(budget, session.workspace.settings.budgets.fetch)
        tables = Tables(session)
        nodes = fit(session, (_with_content(session, tables, one) for one in (node, *context)), budget, reply, least=1)
    session.warm(one["id"] for one in nodes)
    return reply(nodes)


@verb(group="find", effect=Effect.WARMS)
def fetch_batch(session: Session, node_ids: list[str], *, budget: int | None = None) -> Json:
    """Several nodes without context, in the order asked for. An unknown id is listed, not an error."""
    if not 1 <= len(node_ids) <= _LARGEST_BATCH:
        raise UsageError(f"node_ids must hold 1 to {_LARGEST_BATCH} ids, not {len(node_ids)}")
    owners: dict[str, Session] = {}
    missing = list(wanted := dict.fromkeys(node_ids))
    for one in (session, *session.peers):
        with one.reading():
            tables = Tables(one)
            for node_id in list(missing):
                with suppress(NotFoundError):
                    wanted[node_id] = node = _with_content(one, tables, one.find(node_id))
                    owners[node["id"]] = one
                    missing.remove(node_id)
    found = {node["id"]: node for node in wanted.values() if node}
    outdated = _if_outdated(session, (node["file"] for node in found.values() if owners[node["id"]] is session))

    def reply(nodes: list[Json], named: int | None = None) -> Json:
        kept = {node["id"] for node in nodes}
        left = [node_id for node_id in found if node_id not in kept]
        return {
            "nodes": nodes,
            "not_found": missing[:named],
            "over_budget": left[:named],
            "omitted": len(left),
        } | outdated

    budget = choose_budget(budget, session.workspace.settings.budgets.fetch_batch)
    # One large node should not keep out the small ones behind it.
    affordable = (node for node in found.values() if budget is None or cost(session, reply([node], 0)) <= budget)
    # The budget is for nodes first, and then for naming more of those that were left out.
    nodes = fit(session, affordable, budget, lambda nodes: reply(nodes, _SURELY_NAMED))
    for one in (session, *session.peers):
        one.warm(node["id"] for node in nodes if owners[node["id"]] is one)
    if budget is None:
        return reply(nodes)
    counts = range(1, len(node_ids) + 1)
    return reply(nodes, bisect_right(counts, budget, key=lambda named: cost(session, reply(nodes, named))))


@verb(group="find", effect=Effect.READS)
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
        if path and (session.screen.hides(path) or not ((row := store.files.get(path)) and row.present)):
            raise NotFoundError(f"{file} is not in the workspace")
        order, total = best_first(session, path, start, bounded(depth, 5, _DEEPEST))
        places: dict[str, tuple[str, int, int]] = {}

        def describe(node: NodeRow) -> Json:
            places[node.id] = node.path, node.line, node.nth
            return {**session.describe(node)}

        def reply(nodes: list[Json]) -> Json:
            by_id: dict[str, Json] = {node["id"]: node | {"children": []} for node in nodes}
            roots: list[Json] = []
            for node in sorted(by_id.values(), key=lambda one: places[one["id"]]):
                (by_id[node["parent_id"]]["children"] if node["parent_id"] in by_id else roots).append(node)
            return {"roots": roots, "omitted": total - len(nodes)}

        return reply(fit(session, map(describe, order), choose_budget(budget, None), reply))


def _if_outdated(session: Session, paths: Iterable[str]) -> Json:
    """A file that is malformed or unreadable just now keeps its nodes."""
    files = filter(None, map(session.store.files.get, dict.fromkeys(paths)))
    notes = (f"{file.path} is shown as it last compiled; now: {file.problem}" for file in files if file.problem)
    return {"note": session.screen.message(note)} if (note := next(notes, "")) else {}


def _with_content(session: Session, tables: Tables, node: NodeRow) -> Json:
    described = {**session.describe(node), "score": round(familiarity(session, node, session.store.heat.clock()), 4)}
    if toon := tables.compacted(node):
        return described | {"content": toon, "format": "toon", "token_count": session.workspace.tokens.count(toon)}
    return described | {"content": session.screen.node(node).shown_content}


def _ancestors(shown: dict[str, NodeRow], node: NodeRow) -> Iterator[NodeRow]:
    while node.parent_id in shown:
        yield (node := shown[node.parent_id])
