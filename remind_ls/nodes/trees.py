"""The order in which a tree's budget is spent: on what is warm, and among equals on what orients a reader."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.verbs.session import Session

_NO_OPENING = ("%%", "<", "![")
"""How comments, HTML and images begin, none of which introduces a note."""


def best_first(session: Session, path: str | None, start: NodeRow | None, depth: int) -> tuple[Iterator[NodeRow], int]:
    """The nodes of the workspace, of a file or under `start`, each after its parent, and how many there are."""
    store = session.store
    clock = store.heat.clock()

    @cache
    def branches(path: str, rank: int) -> list[_Branch]:
        return _branches(store.nodes.in_file(path), start, depth, clock, rank)

    if path:
        return _merged([(-1.0, 0, path)], branches), len(branches(path, 0))
    summaries = store.file_summaries.files(depth + 1, clock, session.screen.hidden_file_ids())
    summaries.sort(
        key=lambda file: (-file.linked_from, bool(derived_format(file.path)), file.path.count("/"), file.path)
    )
    revised = store.file_summaries.revised_files()
    files, total = [], 0
    for rank, file in enumerate(summaries):
        # The temperature comes from a logarithm, and must not be rounded to less than that of its node.
        files.append((-round(file.temperature + 1e-9, 2), rank, file.path))
        total += len(branches(file.path, rank)) if file.path in revised else file.nodes
    return _merged(files, branches), total


def shown_nodes(nodes: Iterable[NodeRow]) -> dict[str, NodeRow]:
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


class _Branch(NamedTuple):
    """Sorts in the order in which a budget is spent, in which a node comes after its parent."""

    coldness: float
    """The temperature of the warmest node in it, negated."""
    detail: int
    """0 for the node that introduces a file. Headings come before the text beside them."""
    file_rank: int
    position: int
    node: NodeRow


def _branches(nodes: Sequence[NodeRow], start: NodeRow | None, depth: int, clock: float, rank: int) -> list[_Branch]:
    """The branches of one file, from its roots or from `start`, down to `depth` levels."""
    shown = shown_nodes(nodes)
    warmest = {node.id: node.temperature(clock) for node in shown.values()}
    children = defaultdict(list)
    for node in reversed(shown.values()):
        children[node.parent_id].append(node)
        if node.parent_id in warmest:
            warmest[node.parent_id] = max(warmest[node.parent_id], warmest[node.id])
    tops = [shown.get(start.id, start)] if start else children[None]
    lead = _lead(tops[::-1])
    waiting = [(node, 0, 0 if node is lead else 1) for node in tops]
    found: list[_Branch] = []
    while waiting:
        node, level, detail = waiting.pop()
        is_text = node is not lead and node.type != "heading" and node.id not in children
        coldness = -round(warmest.get(node.id, 0), 2)
        found.append(_Branch(coldness, detail + 2 if is_text else detail, rank, len(found), node))
        if level < depth:
            waiting += ((child, level + 1, detail + 1) for child in children.get(node.id, ()))
    return found


def _lead(roots: Sequence[NodeRow]) -> NodeRow | None:
    """A note's title, or else its opening words."""
    headings = [node for node in roots if node.type == "heading"]
    if headings and (headings[0].content.startswith("# ") or derived_format(headings[0].path)):
        return headings[0]
    for node in roots:
        if node.type != "preamble" and not node.content.startswith(_NO_OPENING):
            return node
    return roots[0] if roots else None


def _merged(files: list[tuple[float, int, str]], branches: Callable[[str, int], list[_Branch]]) -> Iterator[NodeRow]:
    """The nodes of all files in the order of `_Branch`.

    A file is read only once nothing that is waiting could come before its best node.
    """
    waiting: list[_Branch] = []
    for coldness, rank, path in sorted(files):
        while waiting and waiting[0][:3] < (coldness, 0, rank):
            yield heapq.heappop(waiting).node
        for branch in branches(path, rank):
            heapq.heappush(waiting, branch)
    yield from (branch.node for branch in sorted(waiting))
