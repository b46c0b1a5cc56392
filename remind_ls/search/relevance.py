"""Find the nodes and texts that answer a query, by relevance alone. Every kind of search builds on this."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.models import loading
from remind_ls.search import semantic
from remind_ls.search.index import Index
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.postings import Weights, weigh_terms
from remind_ls.search.query_reading import read_query
from remind_ls.search.reranker import reranked
from remind_ls.search.trace import NO_TRACE, Trace
from remind_ls.search.typos import corrected
from remind_ls.search.word_ranking import WordRanking
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.conditions import Condition
from remind_ls.store.search.filters import OF_WHOLE_NOTES, of_kinds, outside_files
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query, plain_terms
from remind_ls.text.words import says_something
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.embeddings import embed_now, shortfall
from remind_ls.workspace.settings.excluded_files import excluded_files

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
    searched: NodeIndex | None = None

    def admits(self, node: NodeRow) -> bool:
        """Whether a node may be added to the matches. It must pass the filters, and an expression allows none."""
        if self.searched is None or self.query.condition or node.role not in (None, "revised"):
            return False
        return bool(self.searched.admitted([node.key]))


def prepare(session: Session, *, rerank: bool = False) -> None:
    """Do the slow things that a search needs. Call before `reading`, which may hold a lock."""
    workspace = session.workspace
    embed_now(workspace, _SECONDS_TO_EMBED)
    if workspace.settings.search.semantic:
        loading.embedder(workspace.settings.search.model).wait(for_download=False)
    if rerank:
        loading.reranker(workspace.settings.search.reranker).wait(for_download=not workspace.background.is_served)


def find(
    session: Session,
    text: str,
    limit: int,
    *,
    only: str | None = None,
    rerank: bool = False,
    beside: Sequence[Index] = (),
    as_of: float | None = None,
    trace: Trace = NO_TRACE,
) -> Found:
    """The best nodes that the caller may see. Call while `reading`.

    only: a kind, as `in:` names it, to which the search keeps whatever the query says.
    beside: other indexes that the same search covers. Their words count in the weights of the terms.
    as_of: a time after which nothing counts as written yet.
    """
    query = read_query(session, text)
    index = NodeIndex(session, query.filters, [of_kinds([only])] if only else not_excluded(session), as_of)
    if query.filters and not query.text:
        return _list_by_filters(index, query, limit, trace)

    indexes = [index, *beside]
    notes = [query.caveat]
    is_known = any(each.knows(term) for each in indexes for term in query.terms)
    meant = None if is_known else corrected(index, query)
    if meant:
        query = meant._replace(text=query.text)  # To a model, what was typed may well mean something.
        notes.append(f"no word matches as typed, so these were looked for: {meant.text}")
    weights = weigh_terms(indexes, query)
    scores = node_scores(index, query, weights, limit, trace)
    best_score = max(scores.values(), default=0)
    if rerank:
        attempt = loading.reranker(session.workspace.settings.search.reranker)
        if attempt.model:
            scores = reranked(index, attempt.model, query.text, scores)
            trace.record("the reranker's judgement", scores)
        else:
            notes.append(f"not reranked: {attempt.obstacle}")
    if not query.condition:
        notes.append(shortfall(session.workspace))
    note = session.screen.message("; ".join(filter(None, notes)))
    return Found(best_matches(session, scores, limit), query, note, meant is not None, weights, best_score, index)


def not_excluded(session: Session) -> list[Condition]:
    """What keeps a search out of the vault's "Excluded files"."""
    excluded = excluded_files(session.workspace)
    return [outside_files(excluded.values())] if excluded else []


def is_by_plain_words(session: Session, found: Found) -> bool:
    """Whether any one word as typed was enough for a match, so that it is worth asking if that bears on the query."""
    query = found.query
    is_exact = query.condition or not query.text or found.is_corrected
    return not is_exact and not session.workspace.settings.search.semantic


def node_scores(
    index: NodeIndex, query: Query, weights: Weights, wanted: int, trace: Trace = NO_TRACE
) -> dict[int, float]:
    """By words and, where that is on, by meaning. A phrase or an expression is about words alone."""
    ranking = WordRanking(index, query, weights, wanted, trace)
    candidates = ranking.candidates()
    is_plain = not query.condition and says_something(query.text)
    likeness = semantic.likeness_to(index, query.text) if is_plain else None
    if likeness is None:
        return ranking.scores(candidates)
    candidates |= semantic.nearest(index, likeness, wanted)
    scores = semantic.fused(index, likeness, ranking.scores(candidates), candidates)
    trace.record("how near it is in meaning", scores)
    return scores


def best_matches(session: Session, scores: dict[int, float], limit: int) -> list[Match]:
    keys = heapq.nlargest(limit, scores, key=scores.__getitem__)
    nodes = session.store.nodes.by_keys(keys)
    keys = [key for key in keys if scores[key] > 0 and without_bookkeeping(nodes[key].shown_content)]
    return [Match(nodes[key], scores[key] / scores[keys[0]]) for key in keys]


def _list_by_filters(index: NodeIndex, query: Query, limit: int, trace: Trace) -> Found:
    """For filters alone: the blocks that mention their tags, or else the warmest nodes that pass.

    A question about whole notes, by their properties, times or links, gets one block of each.
    """
    tags = [tag for given in query.filters if given.name == "tag" and not given.negated for tag in given.values]
    query = query._replace(terms=tuple(plain_terms(" ".join(tags), index.language)))
    unwanted = index.satisfying(query.unwanted) if query.unwanted else set()
    wanted = limit + len(unwanted)
    mentions = node_scores(index, query, weigh_terms([index], query), wanted, trace)
    scores = {key: score for key, score in mentions.items() if key not in unwanted}
    if not scores:
        names = {given.name for given in query.filters} - {"in", "path", "tag"}
        is_about_notes = names and names <= OF_WHOLE_NOTES and not unwanted
        keys = index.one_of_each_note(limit) if is_about_notes else index.warmest(wanted)
        scores = {key: 1.0 for key in keys if key not in unwanted}
        trace.record("it passes the filters", scores)
    return Found(best_matches(index.session, scores, limit), query, query.caveat)
