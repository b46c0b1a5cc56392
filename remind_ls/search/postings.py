"""Look up a query's terms: how much each says, and which texts hold it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.search.index import Counts, Index
from remind_ls.syntax.query.parser import Query, Term

SATURATION = 1.2  # BM25's k1.
_COMPLETION = 0.3
_SHORTEST_PREFIX = 3
_IN_A_ROW = 0.2

Weights = dict[Term, float]


class TermPostings(NamedTuple):
    term: Term
    weight: float
    counts: Counts
    titled: Counts
    """The files that have the term in their path, title or aliases."""
    tagged: set[int]
    """The files that have it as a tag."""
    is_complete: bool
    """Whether `counts` has every text that holds it."""


def weigh_terms(indexes: Sequence[Index], query: Query) -> Weights:
    """What is looked for, each with its weight. Several indexes count as one, so that their scores compare."""
    weights: Weights = {}
    wholes: Weights = {}
    for term in query.terms:
        whole = term._replace(ending="whole") if term.ending == "typing" else term
        wholes[whole] = rarity(indexes, whole)
        if term.ending != "typing":
            continue
        if not _holders(indexes, whole):
            prefix = term._replace(ending="open")
            weights[prefix] = rarity(indexes, prefix)
        elif len(term.words[-1]) >= _SHORTEST_PREFIX:
            prefix = term._replace(ending="unfinished")
            weights[prefix] = _COMPLETION * min(wholes[whole], rarity(indexes, prefix))
    weights |= wholes
    if not query.condition and _may_be_one_name(indexes, list(wholes)):
        in_a_row = Term(tuple(word for term in wholes for word in term.words))
        weights[in_a_row] = _IN_A_ROW * sum(wholes.values())
    return weights


def rarity(indexes: Sequence[Index], term: Term) -> float:
    return term.weight * scarcity(_holders(indexes, term), sum(index.size for index in indexes))


def scarcity(holders: float, size: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(size - holders, 0) + 0.5) / (holders + 0.5))


def saturated(count: float) -> float:
    """What a count is worth: 1 for one use, and less for each further one."""
    return (SATURATION + 1) * count / (count + SATURATION)


def postings_of(index: Index, weights: Weights, *, thorough: bool) -> list[TermPostings]:
    """Those of the terms that the index has anywhere."""
    counts = index.postings(weights, thorough=thorough)
    skimmed = [] if thorough else index.skimmed(weights)
    postings = {
        term: TermPostings(
            term, weight, dict(counts[term]), index.titled(term), index.tagged(term), term not in skimmed
        )
        for term, weight in weights.items()
    }
    for term, found in postings.items():
        if term.ending == "unfinished":  # A completion counts only where the whole word is not.
            whole = postings[term._replace(ending="whole")]
            postings[term] = found._replace(
                counts=_without(found.counts, whole.counts), titled=_without(found.titled, whole.titled), tagged=set()
            )
    return [
        found for found in postings.values() if found.counts or found.titled or found.tagged or not found.is_complete
    ]


def _holders(indexes: Sequence[Index], term: Term) -> float:
    return sum(index.holders(term) for index in indexes)


def _may_be_one_name(indexes: Sequence[Index], terms: list[Term]) -> bool:
    """A few words may well name one thing. A phrase of common words alone takes too long to look up."""
    if not 2 <= len(terms) <= 3 or any(term.weight != 1 for term in terms):
        return False
    if not all(_holders(indexes, term) for term in terms):
        return False
    return not any(all(map(index.is_common, terms)) for index in indexes)


def _without(counts: Counts, others: Counts) -> Counts:
    return {key: count for key, count in counts.items() if key not in others}
