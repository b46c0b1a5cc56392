"""Read nodes: by place, with their context, several at once, or as a tree."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import NotRequired, TypedDict, cast

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.nodes.tables import Tables
from remind_ls.nodes.trees import best_first, shown_nodes
from remind_ls.search.familiarity import familiarity
from remind_ls.search.hits import NodeKind, kind_of
from remind_ls.search.labels import NodeStandings, labels_of_node
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.budgets import choose_budget, cost, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file, find_item, user_item_id
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import EpisodeLabels, Node, StandingLabels, UserRecord
from remind_ls.verbs.scopes import Scope, scope_of
from remind_ls.verbs.session import Session

_LARGEST_BATCH = 256
_SURELY_NAMED = 4
_DEEPEST = 128
_MOST_TURNS = 50


class FetchedNode(Node, EpisodeLabels):
    kind: NodeKind
    scope: Scope
    score: float
    """How familiar it is: its temperature, weighed with how lately it was used."""
    content: str
    """Its text. A table comes as TOON, with `format` set to `toon`, where that takes fewer tokens."""


class FetchedUserItem(UserRecord):
    content: str


Fetched = FetchedNode | FetchedUserItem


class FetchResult(TypedDict):
    nodes: list[FetchedNode | FetchedUserItem]
    omitted: int
    """How many blocks the budget left out."""
    note: NotRequired[str]
    """Says that a file is malformed or unreadable just now, and is shown as it last compiled."""


class FetchBatchResult(FetchResult):
    not_found: list[str]
    over_budget: list[str]
    """The ids that were left out, as many as the budget has room to name."""


class TreeNode(Node, StandingLabels):
    children: list["TreeNode"]


class TreeResult(TypedDict):
    roots: list[TreeNode]
    omitted: int
    """How many blocks the budget left out."""


@verb(group="find", effect=Effect.READS)
def node_at(session: Session, file: str, line: int) -> Node | None:
    """The block on a line of a note, counted from 1. Between blocks there is none."""
    with session.reading():
        node = session.node_at(file, line)
        return session.describe(node) if node else None


@verb(group="find", effect=Effect.WARMS)
def fetch(
    session: Session,
    anchor: str,
    *,
    budget: int | None = None,
    depth: int = 32,
    around: int = 0,
    as_written: bool = False,
) -> FetchResult:
    """Read any item: a block with its ancestors and descendants, a whole note, a personal entry or a message.

    The item's own block comes first, whatever the budget, and the others follow in the note's order.
    `around` is how many turns before and after a message come with it, all in the order in which they were said.
    """
    user_item = user_item_id(session, anchor)
    if user_item:
        return _fetch_with_turns(session, user_item, min(around, _MOST_TURNS), budget)
    with session.reading() as store:
        item = find_item(session, anchor)
        shown = shown_nodes(store.nodes.in_file(item.node.path))
        node = shown.get(item.node.id, item.node)
        deepest = node.depth + bounded(depth, 32, _DEEPEST)
        near = [other for other in shown.values() if other.depth <= deepest and other is not node]
        if item.is_whole_note:
            context = near
        else:
            context = [*_ancestors(shown, node), *(other for other in near if node in _ancestors(shown, other))]
        clock = store.heat.clock()
        context.sort(key=lambda other: -round(familiarity(session, other, clock), 2))
        positions = {node_id: index for index, node_id in enumerate(shown)}
        outdated = _outdated_note(session, [node.path])

        def reply(nodes: list[Fetched]) -> FetchResult:
            ordered = nodes[:1] + sorted(nodes[1:], key=lambda fetched: positions[fetched["id"]])
            result: FetchResult = {"nodes": ordered, "omitted": len(context) + 1 - len(nodes)}
            if outdated:
                result["note"] = outdated
            return result

        budget = choose_budget(budget, session.workspace.settings.budgets.fetch)
        tables = Tables(session, as_written=as_written)
        candidates: Iterable[Fetched] = (_with_content(session, tables, row) for row in (node, *context))
        nodes = fit(session, candidates, budget, reply, least=1)
    session.warm(fetched["id"] for fetched in nodes)
    session.mark_read([node.id])
    return reply(nodes)


@verb(group="find", effect=Effect.WARMS)
def fetch_batch(
    session: Session, node_ids: list[str], *, budget: int | None = None, as_written: bool = False
) -> FetchBatchResult:
    """Several items without context, in the order asked for. An unknown id is listed, not an error."""
    if not 1 <= len(node_ids) <= _LARGEST_BATCH:
        raise UsageError(f"node_ids must hold 1 to {_LARGEST_BATCH} ids, not {len(node_ids)}")
    wanted = list(dict.fromkeys(node_ids))
    fetched: dict[str, Fetched] = {}
    owners: dict[str, Session] = {}
    user_items = {anchor: user_item_id(session, anchor) for anchor in wanted}
    for anchor, user_item in user_items.items():
        if user_item:
            with suppress(NotFoundError):
                fetched[anchor] = _fetch_user_item(session, user_item)
    for owner in (session, *session.peers):
        with owner.reading():
            tables = Tables(owner, as_written=as_written)
            for anchor in wanted:
                if anchor not in fetched and not user_items[anchor]:
                    with suppress(NotFoundError):
                        fetched[anchor] = _with_content(owner, tables, owner.find(anchor))
                        owners[fetched[anchor]["id"]] = owner
    missing = [anchor for anchor in wanted if anchor not in fetched]
    # Two anchors, such as an id and a place, may name one node.
    found = {fetched[anchor]["id"]: fetched[anchor] for anchor in wanted if anchor in fetched}
    outdated = _outdated_note(
        session, (node["file"] or "" for node in found.values() if owners.get(node["id"]) is session)
    )

    def reply(nodes: list[Fetched], most_named: int | None = None) -> FetchBatchResult:
        kept = {node["id"] for node in nodes}
        left = [node_id for node_id in found if node_id not in kept]
        result: FetchBatchResult = {
            "nodes": nodes,
            "not_found": missing[:most_named],
            "over_budget": left[:most_named],
            "omitted": len(left),
        }
        if outdated:
            result["note"] = outdated
        return result

    budget = choose_budget(budget, session.workspace.settings.budgets.fetch_batch)
    # One large node should not keep out the small ones behind it.
    affordable = (node for node in found.values() if budget is None or cost(session, reply([node], 0)) <= budget)
    # The budget is for nodes first, and then for naming more of those that were left out.
    nodes = fit(session, affordable, budget, lambda nodes: reply(nodes, _SURELY_NAMED))
    for owner in (session, *session.peers):
        own = [node["id"] for node in nodes if owners.get(node["id"]) is owner]
        owner.warm(own)
        owner.mark_read(own)
    if budget is None:
        return reply(nodes)
    counts = range(1, len(node_ids) + 1)
    return reply(nodes, bisect_right(counts, budget, key=lambda named: cost(session, reply(nodes, named))))


@verb(group="find", effect=Effect.READS)
def tree(
    session: Session,
    root: str | None = None,
    *,
    file: str | None = None,
    depth: int = 5,
    budget: int | None = None,
) -> TreeResult:
    """The blocks of the workspace, or of the item `root`, `depth` levels down. A budget goes to warm branches."""
    with session.reading() as store:
        start = path = None
        if root:
            item = find_item(session, root)
            start = None if item.is_whole_note else item.node
            path = item.node.path
        elif file:
            path = find_file(session, file)
        if path:
            row = store.files.get(path)
            if session.screen.hides(path) or row is None or not row.present:
                raise NotFoundError(f"{file} is not in the workspace", code="no-file")
        order, total = best_first(session, path, start, bounded(depth, 5, _DEEPEST))
        places: dict[str, tuple[str, int, int]] = {}
        standings = NodeStandings(session)

        def describe(node: NodeRow) -> Node:
            places[node.id] = node.path, node.line, node.nth
            return cast(Node, {**session.describe(node), **standings.of(node)})

        def reply(nodes: list[Node]) -> TreeResult:
            by_id: dict[str | None, TreeNode] = {node["id"]: cast(TreeNode, {**node, "children": []}) for node in nodes}
            roots = []
            for node in sorted(by_id.values(), key=lambda node: places[node["id"]]):
                if node["parent_id"] in by_id:
                    by_id[node["parent_id"]]["children"].append(node)
                else:
                    roots.append(node)
            return {"roots": roots, "omitted": total - len(nodes)}

        return reply(fit(session, map(describe, order), choose_budget(budget, None), reply))


def _outdated_note(session: Session, paths: Iterable[str]) -> str | None:
    """A warning about the first file that is malformed or unreadable just now, and so has kept its old nodes."""
    for path in dict.fromkeys(paths):
        file = session.store.files.get(path)
        if file and file.problem:
            return session.screen.message(f"{file.path} is shown as it last compiled; now: {file.problem}")
    return None


def _fetch_user_item(session: Session, name: str) -> FetchedUserItem:
    from remind_ls.personal.items import describe_user_item, find_user_item  # Slow to import, and seldom needed.

    item = find_user_item(session, name)
    return {**describe_user_item(session, item), "content": item.text}


def _fetch_with_turns(session: Session, name: str, around: int, budget: int | None) -> FetchResult:
    """The budget goes to the nearest turns."""
    from remind_ls.personal.items import describe_user_item, find_user_item, messages_around

    item = find_user_item(session, name)
    before, after = messages_around(session, item.message, around) if item.message and around > 0 else ([], [])
    order = [turn.id for turn in (*reversed(before), item, *after)]
    nearest_first = [item, *(turn for pair in zip_longest(before, after) for turn in pair if turn)]

    def reply(nodes: list[Fetched]) -> FetchResult:
        return {"nodes": sorted(nodes, key=lambda node: order.index(node["id"])), "omitted": len(order) - len(nodes)}

    turns: list[Fetched] = [{**describe_user_item(session, turn), "content": turn.text} for turn in nearest_first]
    if len(turns) == 1:
        return reply(turns)
    return reply(fit(session, turns, choose_budget(budget, session.workspace.settings.budgets.fetch), reply, least=1))


def _with_content(session: Session, tables: Tables, node: NodeRow) -> FetchedNode:
    fetched: FetchedNode = {
        **session.describe(node),
        **labels_of_node(session, node),
        "kind": kind_of(session.store.places.origins([node.key])[node.key]),
        "scope": scope_of(session, node.path),
        "score": round(familiarity(session, node, session.store.heat.clock()), 4),
        "content": session.screen.node(node).shown_content,
    }
    toon = tables.compacted(node)
    if toon:
        tokens = session.workspace.tokens.count(toon)
        return {**fetched, "content": toon, "format": "toon", "token_count": tokens}
    return fetched


def _ancestors(shown: dict[str, NodeRow], node: NodeRow) -> Iterator[NodeRow]:
    while node.parent_id in shown:
        node = shown[node.parent_id]
        yield node
