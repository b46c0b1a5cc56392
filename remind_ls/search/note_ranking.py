"""Rank whole notes by words. That sees words which are spread over a note, or lost in a long table or list."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from remind_ls.search.index import Index, first_admitted, length_scale
from remind_ls.search.layout import Layout
from remind_ls.search.postings import TermPostings, saturated, scarcity
from remind_ls.syntax.query.parser import Term

_IN_TITLE = 2
"""A word of the path or title counts as so many uses, however long the note is."""
_LENGTH_WEIGHT = 0.6
# Finding a block's note costs a look-up. So many are made, and in a large workspace one for this many blocks.
_LEAST_LOOKUPS, _BLOCKS_PER_LOOKUP = 1500, 100
_USUAL_BLOCKS_OF_A_NOTE = 1.5
"""With one word in them, if the note has that word at all."""


class NoteRanking:
    """BM25 over the whole text of each note, so that every row of a table counts as a paragraph does."""

    def __init__(self, index: Index, postings: Sequence[TermPostings]) -> None:
        self._index = index
        self._notes = max(index.file_count, 1)
        self._blocks_by_file = self._look_up_rarest(postings)
        self._postings = postings
        self._weights = [self._weight(found) for found in postings]

    def likeliest(self, wanted: int) -> list[int]:
        """The notes that have most of the rarer terms, whatever their length."""
        totals: dict[int, float] = defaultdict(float)
        for found, weight in zip(self._postings, self._weights, strict=True):
            for file in self._blocks_by_file.get(found.term, {}).keys() | found.titled.keys():
                totals[file] += weight
        best_first = heapq.nlargest(10 * wanted, totals, key=totals.__getitem__)
        return first_admitted(best_first, wanted, self._index.admitted_files)

    def score(self, file: int, layout: Layout) -> float:
        usual, lengths, positions = self._index.usual_length, layout.lengths, layout.positions
        scale = length_scale(sum(lengths), usual * max(self._index.size, 1) / self._notes, _LENGTH_WEIGHT)
        score = 0.0
        for found, weight in zip(self._postings, self._weights, strict=True):
            # The counts allow for their blocks' lengths, which is undone here.
            holders = found.counts.keys() & positions.keys()
            uses = sum(found.counts[key] / length_scale(lengths[positions[key]], usual) for key in holders)
            if count := uses * scale + _IN_TITLE * (file in found.titled):
                score += weight * saturated(count)
        return score

    def has_every_word(self, file: int, layout: Layout) -> bool:
        """Of those that any note has. Words in a row count only as their single words do."""
        return all(
            file in found.titled or not found.counts.keys().isdisjoint(layout.positions.keys())
            for found in self._postings
            if len(found.term.words) == 1 and found.term.ending != "unfinished"
        )

    def _look_up_rarest(self, postings: Sequence[TermPostings]) -> dict[Term, Counter[int]]:
        """For the rarest terms, how many blocks of each file hold them."""
        chosen, lookups = [], max(_LEAST_LOOKUPS, self._index.size // _BLOCKS_PER_LOOKUP)
        for found in sorted(postings, key=lambda found: len(found.counts)):
            if found.is_complete and len(found.counts) <= lookups:
                lookups -= len(found.counts)
                chosen.append(found)
        files = self._index.files_of({key for found in chosen for key in found.counts})
        return {found.term: Counter(map(files.__getitem__, found.counts)) for found in chosen}

    def _weight(self, found: TermPostings) -> float:
        """By how few notes hold the term. One that fills a single note is common among blocks, and still names it."""
        blocks = self._index.holders(found.term)
        if found.term in self._blocks_by_file:
            notes: float = len(self._blocks_by_file[found.term].keys() | found.titled.keys())
        else:
            notes = max(self._notes * blocks / (blocks + _USUAL_BLOCKS_OF_A_NOTE * self._notes), len(found.titled))
        # A part of a name, or a word that is still being typed, counts for as much less here as among blocks.
        return min(found.weight / scarcity(blocks, self._index.size), 1) * scarcity(notes, self._notes)
