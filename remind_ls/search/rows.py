"""Judge a long table or list by its best row. The other rows are about other things, and must not water it down."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from remind_ls.search.index import Counts, Index
from remind_ls.search.layout import Layout
from remind_ls.search.postings import TermPostings, Weights
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Term
from remind_ls.text.patterns import lazy_regex
from remind_ls.text.stems import stems_of
from remind_ls.text.words import indexed

_SHORTEST_BLOCK, _LONGEST_READ, _LONGEST_HEAD = 200, 50_000, 400
_MOST_BLOCKS, _MOST_LINES = 16, 3
_IN_A_ROW = 1.0
"""As in a block of the usual length."""
_STARTS_A_ROW = lazy_regex(r"\s*(?:\||[-*+] |\d+[.)] )")
_TABLES_RULE = lazy_regex(r"(?m).*+\n(?=.*\|)[ :|]*+-[ :|\r-]*+$")


def row_counts(index: Index, postings: Sequence[TermPostings], layouts: Iterable[Layout]) -> dict[Term, Counts]:
    """The counts that terms have in the best row of some long blocks, where they are higher than in the whole block."""
    long = {
        key for one in layouts for key, length in zip(one.keys, one.lengths, strict=True) if length >= _SHORTEST_BLOCK
    }
    held: dict[int, Weights] = defaultdict(dict)
    for found in postings:
        for key in found.counts.keys() & long:
            held[key][found.term] = found.weight
    likeliest = heapq.nlargest(_MOST_BLOCKS, held, key=lambda key: (sum(held[key].values()), key))
    in_blocks = {found.term: found.counts for found in postings}
    counts: dict[Term, Counts] = defaultdict(dict)
    for key, text in index.beginnings(likeliest, _LONGEST_READ).items():
        for term in in_best_line(_rows(text), held[key], index.language):
            if in_blocks[term][key] < _IN_A_ROW:
                counts[term][key] = _IN_A_ROW
    return counts


def in_best_line(lines: Iterable[str], weights: Weights, language: str) -> list[Term]:
    """The terms of the line that holds the greatest weight of them."""
    # Splitting every line into words would take longer than the rest of the search.
    starts = [(start, term) for term in weights for start in _starts(term.words[0], language)]

    def weigh(terms: Iterable[Term]) -> float:
        return math.fsum(map(weights.__getitem__, terms))

    def promise(line: str) -> float:
        lowered = (line if line.isascii() else indexed(line)).lower()
        return weigh({term for start, term in starts if start in lowered})

    read = (passage(line, language) for line in heapq.nlargest(_MOST_LINES, lines, key=promise))
    return max((list(filter(words.uses, weights)) for words in read), key=weigh, default=[])


def _rows(text: str) -> list[str]:
    """A table's head belongs to each of its rows. Text that is no table or list has none."""
    lines = text.split("\n")
    if _TABLES_RULE.match(text):
        return [f"{lines[0][:_LONGEST_HEAD]}\n{row}" for row in lines[1:]]
    return lines if _STARTS_A_ROW.match(text) else []


def _starts(word: str, language: str) -> list[str]:
    stems = stems_of(language)
    return [*stems.beginnings(word), word] if stems[word] else [word]
