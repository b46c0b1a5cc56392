"""Let a cross-encoder read the best matches beside the query, and reorder them."""

import heapq
import math
from typing import TYPE_CHECKING

from remind_ls.search.node_index import NodeIndex
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping

if TYPE_CHECKING:
    from remind_ls.models.encoders import Reranker

_MOST_RERANKED = 30
_WEIGHT = 0.12


def reranked(index: NodeIndex, model: "Reranker", query: str, scores: dict[int, float]) -> dict[int, float]:
    """The model sees one block alone, so the earlier score, which knows its surroundings, still counts."""
    session = index.session
    nodes = session.store.nodes.by_keys(heapq.nlargest(_MOST_RERANKED, scores, key=scores.__getitem__))
    parents = session.store.nodes.by_ids(node.parent_id for node in nodes.values() if node.parent_id)

    def text(node: NodeRow) -> str:
        parent = parents.get(node.parent_id or "")
        own_text = without_bookkeeping(session.screen.node(node).shown_content)
        if parent and parent.role in (None, "revised"):
            return f"{session.screen.node(parent).shown_label}\n{own_text}"
        return own_text

    odds = {key: model.score(query, text(node)) for key, node in nodes.items()}
    lowest = min(odds.values(), default=0)
    return scores | {key: scores[key] * math.exp(_WEIGHT * (odds[key] - lowest)) for key in odds}
