"""Let a cross-encoder read the best matches beside the query, and reorder them."""

import heapq
import math
from typing import TYPE_CHECKING

from remind_ls.search.index import Index
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping

if TYPE_CHECKING:
    from remind_ls.models.encoders import Reranker

_READ = 30
_WEIGHT = 0.12


def reranked(index: Index, model: "Reranker", query: str, scores: dict[int, float]) -> dict[int, float]:
    """The model sees one block alone, so the earlier score, which knows its surroundings, still counts."""
    session = index.session
    nodes = session.store.nodes.by_keys(heapq.nlargest(_READ, scores, key=scores.__getitem__))
    parents = session.store.nodes.by_ids(node.parent_id for node in nodes.values() if node.parent_id)

    def text(node: NodeRow) -> str:
        parent = parents.get(node.parent_id or "")
        heading = f"{session.screen.node(parent).shown_label}\n" if parent and parent.role in (None, "revised") else ""
        return heading + without_bookkeeping(session.screen.node(node).shown_content)

    odds = {key: model.score(query, text(node)) for key, node in nodes.items()}
    lowest = min(odds.values(), default=0)
    return scores | {key: scores[key] * math.exp(_WEIGHT * (odds[key] - lowest)) for key in odds}
