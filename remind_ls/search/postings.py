"""Look up a query's terms: who holds each, and how much that says."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.search.index import Counts, Index
from remind_ls.syntax.query.parser import Query, Term

_COMPLETION = 0.3
_SHORTEST_PREFIX = 3
_IN_A_ROW = 0.2
_ENOUGH = 300


class TermPostings(NamedTuple):
    term: Term
    weight: float
    counts: Counts
    titled: Counts
    """The files that have the term in their path, title or aliases."""
    tagged: set[int]


def clues_of(index: Index, query: Query, *, thorough: bool) -> list[TermPostings]:
    """Unless `thorough`, a very common word is looked for only where it can decide the order."""
    weights = dict(_weighted_terms(index, query))
    common = sorted((term for term in weights if not thorough and index.is_common(term)), key=index.holders)
    counts = {term: index.counts(term) for term in weights if term not in common}
    if common:
        counts |= _where_it_matters(index, common, [term for term in counts if counts[term]])
    clues = {
        term: TermPostings(term, weights[term], counts[term], index.titled(term), index.tagged(term))
        for term in weights
    }
    for term, clue in clues.items():
        if term.ending == "unfinished":
            whole = clues[term._replace(ending="whole")]
            clues[term] = TermPostings(
                term, clue.weight, _without(clue.counts, whole.counts), _without(clue.titled, whole.titled), set()
            )
    return [clue for clue in clues.values() if clue.counts or clue.titled or clue.tagged]


def rarity(index: Index, term: Term) -> float:
    holders = index.holders(term)
    return term.weight * math.log(1 + (max(index.size - holders, 0) + 0.5) / (holders + 0.5))


def _weighted_terms(index: Index, query: Query) -> Iterator[tuple[Term, float]]:
    wholes = {}
    for term in query.terms:
        whole = term._replace(ending="whole") if term.ending == "typing" else term
        wholes[whole] = rarity(index, whole)
        if term.ending == "typing" and not index.holders(whole):
            yield (prefix := term._replace(ending="open")), rarity(index, prefix)
        elif term.ending == "typing" and len(term.words[-1]) >= _SHORTEST_PREFIX:
            prefix = term._replace(ending="unfinished")
            yield prefix, _COMPLETION * min(wholes[whole], rarity(index, prefix))
    yield from wholes.items()
    # A few words may well be the name of one thing.
    is_short = not query.condition and 2 <= len(wholes) <= 3 and all(term.weight == 1 for term in wholes)
    if is_short and all(map(index.holders, wholes)) and not all(map(index.is_common, wholes)):
        yield Term(tuple(word for term in wholes for word in term.words)), _IN_A_ROW * sum(wholes.values())


def _where_it_matters(index: Index, common: list[Term], rare: list[Term]) -> dict[Term, Counts]:
    """In the nodes that hold a rarer word, and if those are few, in the best of those with the most common words."""
    counts = {term: index.counts_beside(term, rare) if rare else {} for term in common}
    found = sum(len(index.counts(term)) for term in rare if term.ending != "unfinished")
    for size in dict.fromkeys((len(common), min(len(common), 2), 1)):
        if found >= _ENOUGH:
            break
        sample = index.shortest_with(common[:size], _ENOUGH)
        counts |= {term: sample | counts[term] for term in common[:size]}
        found += len(sample)
    return counts


def _without(counts: Counts, others: Counts) -> Counts:
    return {key: count for key, count in counts.items() if key not in others}
