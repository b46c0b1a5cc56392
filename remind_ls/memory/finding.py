"""Find the nodes that answer a query, by relevance alone. Search, `similar` and recall build on this."""

import heapq
from collections.abc import Collection
from typing import NamedTuple

from remind_ls.memory.retrieval import lexical
from remind_ls.memory.retrieval.correcting import corrected
from remind_ls.memory.retrieval.filters import narrowing_of
from remind_ls.memory.retrieval.index import Index
from remind_ls.memory.session import Session
from remind_ls.store.nodes import NodeRow
from remind_ls.syntax.bookkeeping import without_bookkeeping
from remind_ls.syntax.queries import Query, parse_query, plain_terms


class Match(NamedTuple):
    node: NodeRow
    relevance: float
    """As a share of the best match's."""


class Found(NamedTuple):
    matches: list[Match]
    """Best first."""
    query: Query
    """What was looked for in the end, for making snippets."""
    note: str
    """What the caller should be told about this answer, if anything."""


def find(session: Session, text: str, limit: int, *, files: Collection[int] | None = None) -> Found:
    """The best matches that the caller may see, within the files with these ids if given. Call while `reading`."""
    index = Index(session)
    query, note = parse_query(text, index.language), ""
    narrowing = narrowing_of(session, query.filters, files)
    tags = " ".join(one.value for one in query.filters if one.name == "tag" and not one.negated)
    if query.filters and not query.text and tags:
        query = query._replace(terms=tuple(plain_terms(tags, index.language)))
    if query.filters and not query.text and not tags:
        scores = dict.fromkeys(session.store.places.warmest(narrowing, limit), 1.0)
    else:
        scores = lexical.rank(index, query, narrowing, limit)
    if not scores and (meant := corrected(index, query)) and (scores := lexical.rank(index, meant, narrowing, limit)):
        query, note = meant, f"nothing matches as typed; these match: {meant.text}"
    keys = heapq.nlargest(limit, scores, key=scores.__getitem__)
    nodes = session.store.nodes.by_keys(keys)
    keys = [key for key in keys if without_bookkeeping(nodes[key].shown_content)]
    return Found([Match(nodes[key], scores[key] / scores[keys[0]]) for key in keys], query, note)
