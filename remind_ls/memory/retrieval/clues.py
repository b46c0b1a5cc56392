"""Look up a query's terms: who holds each, and how much that says."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.memory.retrieval.index import Counts, Index
from remind_ls.syntax.queries import Query, Term

_COMPLETION = 0.3
_SHORTEST_PREFIX = 3
_IN_A_ROW = 0.2


class Clue(NamedTuple):
    term: Term
    weight: float
    counts: Counts
    titled: Counts
    """The files that have the term in their path, title or aliases."""
    tagged: set[int]


def clues_of(index: Index, query: Query) -> Iterator[Clue]:
    wholes = []
    for term in query.terms:
        whole = _clue(index, term._replace(ending="whole") if term.ending == "typing" else term)
        wholes.append(whole)
        yield whole
        if term.ending == "typing" and not whole.counts:
            yield _clue(index, term._replace(ending="open"))
        elif term.ending == "typing" and len(term.words[-1]) >= _SHORTEST_PREFIX:
            weight = min(whole.weight, (longer := _clue(index, term._replace(ending="open"))).weight) * _COMPLETION
            counts, titled = _without(longer.counts, whole.counts), _without(longer.titled, whole.titled)
            yield Clue(longer.term, weight, counts, titled, set())
    # A few words may well be the name of one thing.
    is_short = not query.condition and 2 <= len(wholes) <= 3 and all(one.term.weight == 1 for one in wholes)
    if is_short and not wholes[0].counts.keys().isdisjoint(wholes[-1].counts):
        row = Term(tuple(word for one in wholes for word in one.term.words))
        yield Clue(row, _IN_A_ROW * sum(one.weight for one in wholes), index.counts(row), {}, set())


def rarity(index: Index, holders: int) -> float:
    return math.log(1 + (max(index.size - holders, 0) + 0.5) / (holders + 0.5))


def _clue(index: Index, term: Term) -> Clue:
    counts = index.counts(term)
    return Clue(term, term.weight * rarity(index, len(counts)), counts, index.titled(term), index.tagged(term))


def _without(counts: Counts, others: Counts) -> Counts:
    return {key: count for key, count in counts.items() if key not in others}
