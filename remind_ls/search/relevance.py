"""Find the nodes and texts that answer a query, by relevance alone. Every kind of search builds on this."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.models import loading
from remind_ls.search import semantic
from remind_ls.search.index import Index
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.postings import Weights, weigh_terms
from remind_ls.search.reranker import reranked
from remind_ls.search.typos import corrected
from remind_ls.search.word_ranking import WordRanking
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.filters import FILTER_SYNTAX, of_kinds
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query, parse_query, plain_terms
from remind_ls.text.words import says_something
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.embeddings import embed_now, shortfall

_SECONDS_TO_EMBED = 2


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
    is_corrected: bool = False
    weights: Weights | None = None
    """Those of the terms. Another index that is ranked with them gives scores that compare with `best_score`."""
    best_score: float = 0


def prepare(session: Session, *, rerank: bool = False) -> None:
    """Do the slow things that a search needs. Call before `reading`, which may hold a lock."""
    workspace = session.workspace
    embed_now(workspace, _SECONDS_TO_EMBED)
    if workspace.settings.search.semantic:
        loading.embedder(workspace.settings.search.model).wait(for_download=False)
    if rerank:
        loading.reranker(workspace.settings.search.reranker).wait(for_download=not workspace.background.is_served)


def read_query(session: Session, text: str) -> Query:
    return parse_query(text, session.workspace.settings.search.language, FILTER_SYNTAX)


def find(
    session: Session,
    text: str,
    limit: int,
    *,
    only: str | None = None,
    rerank: bool = False,
    beside: Sequence[Index] = (),
) -> Found:
    """The best nodes that the caller may see. Call while `reading`.

    only: a kind, as `in:` names it, to which the search keeps whatever the query says.
    beside: other indexes that the same search covers. Their words count in the weights of the terms.
    """
    query = read_query(session, text)
    index = NodeIndex(session, query.filters, [of_kinds([only])] if only else [])
    if query.filters and not query.text:
        return _list_by_filters(index, query, limit)

    indexes = [index, *beside]
    notes = [query.caveat]
    is_known = any(each.knows(term) for each in indexes for term in query.terms)
    meant = None if is_known else corrected(index, query)
    if meant:
        query = meant._replace(text=query.text)  # To a model, what was typed may well mean something.
        notes.append(f"no word matches as typed, so these were looked for: {meant.text}")
    weights = weigh_terms(indexes, query)
    scores = node_scores(index, query, weights, limit)
    best_score = max(scores.values(), default=0)
    if rerank:
        attempt = loading.reranker(session.workspace.settings.search.reranker)
        if attempt.model:
            scores = reranked(index, attempt.model, query.text, scores)
        else:
            notes.append(f"not reranked: {attempt.obstacle}")
    if not query.condition:
        notes.append(shortfall(session.workspace))
    note = session.screen.message("; ".join(filter(None, notes)))
    return Found(best_matches(session, scores, limit), query, note, meant is not None, weights, best_score)


def node_scores(index: NodeIndex, query: Query, weights: Weights, wanted: int) -> dict[int, float]:
    """By words and, where that is on, by meaning. A phrase or an expression is about words alone."""
    ranking = WordRanking(index, query, weights, wanted)
    candidates = ranking.candidates()
    is_plain = not query.condition and says_something(query.text)
    likeness = semantic.likeness_to(index, query.text) if is_plain else None
    if likeness is None:
        return ranking.scores(candidates)
    candidates |= semantic.nearest(index, likeness, wanted)
    return semantic.fused(index, likeness, ranking.scores(candidates), candidates)


def best_matches(session: Session, scores: dict[int, float], limit: int) -> list[Match]:
    keys = heapq.nlargest(limit, scores, key=scores.__getitem__)
    nodes = session.store.nodes.by_keys(keys)
    keys = [key for key in keys if scores[key] > 0 and without_bookkeeping(nodes[key].shown_content)]
    return [Match(nodes[key], scores[key] / scores[keys[0]]) for key in keys]


def _list_by_filters(index: NodeIndex, query: Query, limit: int) -> Found:
    """For filters alone: the blocks that mention their tags, or else the warmest nodes that pass."""
    tags = [tag for given in query.filters if given.name == "tag" and not given.negated for tag in given.values]
    query = query._replace(terms=tuple(plain_terms(" ".join(tags), index.language)))
    unwanted = index.satisfying(query.unwanted) if query.unwanted else set()
    wanted = limit + len(unwanted)
    mentions = node_scores(index, query, weigh_terms([index], query), wanted)
    scores = {key: score for key, score in mentions.items() if key not in unwanted}
    if not scores:
        scores = {key: 1.0 for key in index.warmest(wanted) if key not in unwanted}
    return Found(best_matches(index.session, scores, limit), query, query.caveat)
