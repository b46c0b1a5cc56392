"""Find the nodes that answer a query, by relevance alone. Search, `similar` and recall build on this."""

import heapq
from collections.abc import Collection
from typing import NamedTuple

from remind_ls.models import loading
from remind_ls.search import semantic
from remind_ls.search.filters import narrowing_of
from remind_ls.search.index import Index
from remind_ls.search.layouts import Layouts
from remind_ls.search.lexical import WordRanking
from remind_ls.search.reranker import reranked
from remind_ls.search.typos import corrected
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.places import Narrowing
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


def prepare(session: Session, *, rerank: bool = False) -> None:
    """Do the slow things that a search needs. Call before `reading`, which may hold a lock."""
    workspace = session.workspace
    embed_now(workspace, _SECONDS_TO_EMBED)
    if workspace.settings.search.semantic:
        loading.embedder(workspace.settings.search.model).wait(for_download=False)
    if rerank:
        loading.reranker(workspace.settings.search.reranker).wait(for_download=not workspace.background.is_served)


def find(
    session: Session, text: str, limit: int, *, files: Collection[int] | None = None, rerank: bool = False
) -> Found:
    """The best matches that the caller may see, within the files with these ids if given. Call while `reading`."""
    index = Index(session)
    query = parse_query(text, index.language)
    narrowing = narrowing_of(session, query.filters, files)
    if query.filters and not query.text:
        return _listed(index, query, narrowing, limit)

    notes = [query.caveat]
    if meant := None if any(map(index.knows, query.terms)) else corrected(index, query):
        query = meant._replace(text=query.text)  # To a model, what was typed may well mean something.
        notes.append(f"no word matches as typed, so these were looked for: {meant.text}")
    scores = relevances(index, query, narrowing, limit)
    if rerank:
        attempt = loading.reranker(session.workspace.settings.search.reranker)
        if attempt.model:
            scores = reranked(index, attempt.model, query.text, scores)
        else:
            notes.append(f"not reranked: {attempt.obstacle}")
    notes += [] if query.condition else [shortfall(session.workspace)]
    note = session.screen.message("; ".join(filter(None, notes)))
    return Found(best_matches(session, scores, limit), query, note, meant is not None)


def _listed(index: Index, query: Query, narrowing: Narrowing, limit: int) -> Found:
    """For filters alone: the blocks that mention their tags, or else the warmest nodes that pass."""
    session = index.session
    tags = " ".join(tag for one in query.filters if one.name == "tag" and not one.negated for tag in one.values)
    query = query._replace(terms=tuple(plain_terms(tags, index.language)))
    unwanted = index.satisfying(query.unwanted) if query.unwanted else set()
    wanted = limit + len(unwanted)
    scores = {key: score for key, score in relevances(index, query, narrowing, wanted).items() if key not in unwanted}
    scores = scores or {key: 1.0 for key in session.store.places.warmest(narrowing, wanted) if key not in unwanted}
    return Found(best_matches(session, scores, limit), query, query.caveat)


def relevances(index: Index, query: Query, narrowing: Narrowing, wanted: int) -> dict[int, float]:
    """By words and, where that is on, by meaning. A phrase or an expression is about words alone."""
    layouts = Layouts(index)
    ranking = WordRanking(index, query, narrowing, layouts, wanted)
    candidates = ranking.candidates()
    is_plain = not query.condition and says_something(query.text)
    likeness = semantic.likeness_to(index, query.text) if is_plain else None
    if likeness is None:
        return ranking.scores(candidates)
    candidates |= semantic.nearest(index, likeness, narrowing, wanted)
    return semantic.fused(index, likeness, ranking.scores(candidates), candidates, layouts)


def best_matches(session: Session, scores: dict[int, float], limit: int) -> list[Match]:
    keys = heapq.nlargest(limit, scores, key=scores.__getitem__)
    nodes = session.store.nodes.by_keys(keys)
    keys = [key for key in keys if scores[key] > 0 and without_bookkeeping(nodes[key].shown_content)]
    return [Match(nodes[key], scores[key] / scores[keys[0]]) for key in keys]
