"""Follow edges between nodes, and add or remove one by hand."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypedDict

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.search.labels import NodeStandings
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.nodes.relations import ManualEdge
from remind_ls.syntax.markdown.destinations import Destination, wiki_destination
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import blocks_of, find_item
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import Node, StandingLabels
from remind_ls.verbs.session import Session
from remind_ls.workspace.links.relations import resolve_stale

Direction = Literal["out", "in", "both"]
_MOST_NODES = 100


class _Reach(NamedTuple):
    hop: int
    weight: float


class RelatedNode(Node, StandingLabels):
    hop: int
    """The fewest links between it and the item that was asked about."""
    weight: float
    """The sum of the weights along the heaviest path to it."""


class RelatedResult(TypedDict):
    nodes: list[RelatedNode]
    omitted: int
    """How many more there are."""


class RelateResult(TypedDict):
    source_id: str
    target_id: str | None
    weight: float
    resolved: bool
    """False while the edge waits for something to have its label."""


class UnrelateResult(TypedDict):
    source_id: str
    target_id: str | None
    removed: int


@verb(group="find", effect=Effect.WARMS)
def related(
    session: Session,
    anchor: str,
    *,
    direction: Direction = "both",
    depth: int = 1,
    budget: int | None = None,
    weight_min: float = 0.0,
) -> RelatedResult:
    """The blocks that links lead to or come from, heaviest path first. Those listed are warmed."""
    with session.reading() as store:
        starts = {block.id for block in blocks_of(session, find_item(session, anchor))}
        reached: dict[str, _Reach] = {}
        depth = bounded(depth, 1, 5)
        if direction in ("out", "both"):
            _walk(session, starts, reached, outward=True, depth=depth, weight_min=weight_min)
        if direction in ("in", "both"):
            _walk(session, starts, reached, outward=False, depth=depth, weight_min=weight_min)
        clock = store.heat.clock()
        nodes = [node for node in store.nodes.by_ids(reached).values() if node.role != "forgotten"]
        nodes.sort(key=lambda node: (-reached[node.id].weight, -node.temperature(clock), node.path, node.line))

        def reply(kept: list[RelatedNode]) -> RelatedResult:
            return {"nodes": kept, "omitted": len(nodes) - len(kept)}

        # A caller who gives a budget decides by it how many there are, so that the rest can be had.
        listed = nodes if choose_budget(budget, None) else nodes[:_MOST_NODES]
        standings = NodeStandings(session)
        described: Iterator[RelatedNode] = (
            {
                **session.describe(node),
                **standings.of(node),
                "hop": reached[node.id].hop,
                "weight": reached[node.id].weight,
            }
            for node in listed
        )
        kept = fit(session, described, choose_budget(budget, session.workspace.settings.budgets.related), reply)
    session.warm(node["id"] for node in kept)
    return reply(kept)


@verb(group="nodes", effect=Effect.WRITES_STORE)
def relate(
    session: Session,
    source_id: str,
    *,
    target_id: str | None = None,
    target_label: str | None = None,
    target_source: str | None = None,
    weight: float = 1.0,
) -> RelateResult:
    """Add a manual edge, or replace its weight. One to a label that nothing has yet waits for it."""
    source, target, link = _edge(session, source_id, target_id, target_label, target_source)
    link = link._replace(weight=weight or 1.0)
    store = session.store
    with store.writing():
        session.hold(source)
        if target:
            session.hold(target)
        store.relations.add_manual(source.id, link, by_agent=session.screen.guarded)
        resolve_stale(store, session.workspace.dialects)
        *earlier, new = store.relations.manual_from(source.id)
        same = [edge for edge in earlier if _target_key(edge.destination) == _target_key(new.destination)]
        is_repeated = any(edge.destination.weight == link.weight for edge in same)
        # An agent that repeats an edge must not make it its own.
        _remove(session, [new] if is_repeated and session.screen.guarded else same)
    found = _seen_target(session, new.destination)
    return {"source_id": source.id, "target_id": found, "weight": link.weight, "resolved": found is not None}


@verb(group="nodes", effect=Effect.WRITES_STORE)
def unrelate(
    session: Session,
    source_id: str,
    *,
    target_id: str | None = None,
    target_label: str | None = None,
    target_source: str | None = None,
) -> UnrelateResult:
    """Remove a manual edge, named as when it was added. A link in a note goes by editing the note."""
    source, _, link = _edge(session, source_id, target_id, target_label, target_source, even_hidden=True)
    store = session.store
    with store.writing():
        edges = store.relations.manual_from(source.id)
        gone = [
            edge for edge in edges if _target_key(link) in (_target_key(edge.destination), _label_key(edge.destination))
        ]
        if not gone:
            raise NotFoundError(f"{source.path}:{source.line + 1} has no manual edge to {target_id or target_label}")
        _remove(session, gone)
    return {"source_id": source.id, "target_id": _seen_target(session, gone[0].destination), "removed": len(gone)}


def _remove(session: Session, edges: list[ManualEdge]) -> None:
    if not all(edge.agent_may_remove for edge in edges):
        session.require_edit_notes("the user made this edge, so removing or changing it")
    session.store.relations.delete(edge.id for edge in edges)


def _edge(
    session: Session,
    source_id: str,
    target_id: str | None,
    label: str | None,
    note: str | None,
    *,
    even_hidden: bool = False,
) -> tuple[NodeRow, NodeRow | None, Destination]:
    """The edge that the arguments name: its source, its target if that was given by id, and the link to store."""
    if not target_id and not (label and label.strip()):
        raise UsageError("target_id or target_label is needed")
    with session.reading():
        source = session.find(source_id)
        target = session.find(target_id, even_hidden=even_hidden) if target_id else None
    if target:
        return source, target, Destination(True, target.label, node_id=target.id)
    link = wiki_destination(session.screen.incoming(label or ""))
    return source, None, link._replace(source=link.source or session.screen.incoming(note or ""))


def _seen_target(session: Session, link: Destination) -> str | None:
    """The id of the node that an edge leads to, unless it is hidden from the caller."""
    node = session.store.nodes.get(link.node_id)
    return node.id if node and not session.screen.hides(node.path) else None


def _target_key(link: Destination) -> object:
    """Equal for two edges that lead to the same node, or that wait for the same label."""
    return link.node_id or _label_key(link)


def _label_key(link: Destination) -> object:
    return link.name.casefold(), link.fragment, link.source


def _walk(
    session: Session,
    starts: set[str],
    reached: dict[str, _Reach],
    *,
    outward: bool,
    depth: int,
    weight_min: float,
) -> None:
    """Note each node's shortest distance and heaviest path. A path never visits a node twice."""
    frontier: dict[str, tuple[float, tuple[str, ...]]] = {start: (0.0, (start,)) for start in starts}
    for hop in range(1, depth + 1):
        further: dict[str, tuple[float, tuple[str, ...]]] = {}
        edges = session.store.relations.edges(frontier, outward=outward, weight_min=weight_min)
        if session.screen.hidden_file_ids():
            ends = session.store.nodes.by_ids(end for edge in edges for end in edge[:2]).values()
            hidden = {node.id for node in ends if session.screen.hides(node.path)}
            edges = [edge for edge in edges if hidden.isdisjoint(edge[:2])]
        for edge in edges:
            here, there = (edge.source_id, edge.target_id) if outward else (edge.target_id, edge.source_id)
            weight, path = frontier[here]
            is_new = there not in path and there not in starts
            if is_new and (there not in further or weight + edge.weight > further[there][0]):
                further[there] = weight + edge.weight, (*path, there)
        for node_id, (weight, _) in further.items():
            known = reached.get(node_id, _Reach(hop, weight))
            reached[node_id] = _Reach(min(known.hop, hop), max(known.weight, weight))
        frontier = further
