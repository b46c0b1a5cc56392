"""Rank texts by words. BM25 on their own words picks candidates, and BM25F with their surroundings orders them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from remind_ls.search.index import Index
from remind_ls.search.layout import Layout
from remind_ls.search.postings import TermPostings, Weights, postings_of
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Query

_SATURATION = 1.2  # BM25's k1.
# What a term counts for, beside 1 in the block itself. What came before says more of a block than what follows.
_BEFORE, _AFTER, _TWO_BEFORE, _TWO_AFTER = 0.4, 0.25, 0.25, 0.15
_IN_HEADING, _IN_TITLE, _IN_TAG, _IN_NOTE = 0.5, 0.7, 0.3, 0.5
_OWN_WORDS = 0.2
_NAMED = 0.7
# A block's first word is often its subject: a term that it defines, a key, a speaker.
_OPENING = 1.2
# Low enough that no heat lifts a block over the neighbour whose words it borrows.
_BORROWED = 0.75
# A heading says what its section is about, but the answer to a question is in the section.
_HEADING_FOR_A_QUESTION = 0.8
_SPARE_SEEDS = 40
_BEST_TITLES = 10


class WordRanking:
    """One query against one index. Its seeds are the best texts by their own words, from which candidates spread."""

    def __init__(self, index: Index, query: Query, weights: Weights, wanted: int) -> None:
        self._index = index
        self._query = query
        wanted += _SPARE_SEEDS
        self._find_seeds(weights, wanted, thorough=bool(query.condition))
        # A filter may reject all that the quick look at common words has found.
        if not query.condition and len(self._seeds) < wanted and any(map(index.is_common, query.terms)):
            self._find_seeds(weights, wanted, thorough=True)
        self._whole_weight = sum(found.weight for found in self._postings if found.term.ending != "unfinished") or 1
        self._named_files = self._find_named_files()
        self._tops = set() if query.condition else index.tops(self._named_files)

    def candidates(self) -> dict[int, int]:
        """The texts worth scoring, each with its file."""
        own_scores = self._own_scores
        layouts = self._index.layouts([*self._seeds.values(), *self._named_files])
        found = dict(self._seeds)
        # The answer to a question need not repeat its words.
        takes_any_neighbour = self._query.is_question and not self._query.condition
        for key, file in self._seeds.items():
            for neighbour in layouts[file].neighbours(key, 1):
                if neighbour in own_scores or (neighbour and takes_any_neighbour):
                    found[neighbour] = file
        for file in self._named_files:
            keys = layouts[file].keys
            best = heapq.nlargest(3, filter(own_scores.__contains__, keys), key=own_scores.__getitem__)
            found |= dict.fromkeys([*best, *self._tops.intersection(keys)], file)
        if not self._index.is_filtered:
            return found
        admitted = self._index.admitted(found)
        return {key: file for key, file in found.items() if key in admitted}

    def scores(self, candidates: dict[int, int]) -> dict[int, float]:
        by_file = defaultdict(list)
        for key, file in candidates.items():
            by_file[file].append(key)
        layouts = self._index.layouts(by_file)
        opening = self._index.opening_with([found.term for found in self._postings], candidates)
        scores: dict[int, float] = {}
        for file, keys in by_file.items():
            scores |= self._scores_in_file(file, layouts[file], keys, opening)
        return scores

    def _scores_in_file(self, file: int, layout: Layout, keys: list[int], opening: set[int]) -> dict[int, float]:
        own_scores = self._own_scores
        name_bonus = _NAMED * self._named_files.get(file, 0)
        scores = {}
        for key, score in zip(keys, self._in_context(file, layout, keys), strict=True):
            score = score + _OWN_WORDS * own_scores.get(key, 0) + name_bonus
            scores[key] = score * _OPENING if key in opening else score
        for key in self._tops.intersection(keys):
            # A query that is just a note's name asks for the note, rather than for a part of it.
            scores[key] += 2 * name_bonus * min(self._named_files[file] / self._whole_weight, 1) ** 2
        if self._query.is_question:
            for key in filter(layout.heads_a_section, keys):
                scores[key] *= _HEADING_FOR_A_QUESTION
        for key in keys:
            if key not in own_scores and key not in self._tops:
                lent = [scores[other] for other in layout.neighbours(key, 1) if other in own_scores and other in scores]
                scores[key] = min(scores[key], _BORROWED * max(lent, default=scores[key]))
        return scores

    def _find_seeds(self, weights: Weights, wanted: int, *, thorough: bool) -> None:
        self._postings = postings_of(self._index, weights, thorough=thorough)
        self._own_scores = self._by_own_words()
        best_first = sorted(self._own_scores, key=self._own_scores.__getitem__, reverse=True)
        files: dict[int, int] = {}

        def admitted(keys: Sequence[int]) -> Collection[int]:
            files.update(self._index.admitted(keys))
            return files

        self._seeds = {key: files[key] for key in _first_admitted(best_first, wanted, admitted)}

    def _by_own_words(self) -> dict[int, float]:
        scores: dict[int, float] = {}
        for found in sorted(self._postings, key=lambda found: -len(found.counts)):
            most, so_far = found.weight * (_SATURATION + 1), scores.get
            scores |= {
                key: so_far(key, 0) + most * count / (count + _SATURATION) for key, count in found.counts.items()
            }
        if self._query.condition:
            return {key: scores.get(key, 1e-6) for key in sorted(self._index.satisfying(self._query.condition))}
        return scores

    def _find_named_files(self) -> dict[int, float]:
        """The files that the query comes nearest to naming: it has their title's words, and those are all of it."""
        totals: dict[int, float] = defaultdict(float)
        for found in self._postings:
            for file, brevity in found.titled.items():
                totals[file] += found.weight * brevity
        best_first = sorted(totals, key=totals.__getitem__, reverse=True)
        likeliest = _first_admitted(best_first, 3 * _BEST_TITLES, self._index.admitted_files)
        fits = {}
        for file, names in self._index.titles(likeliest).items():
            in_title = [found for found in self._postings if file in found.titled]
            fits[file] = max(self._fit(name, in_title) for name in names)
        return {file: fits[file] for file in heapq.nlargest(_BEST_TITLES, fits, key=fits.__getitem__) if fits[file]}

    def _fit(self, name: str, postings: list[TermPostings]) -> float:
        """The weight of the terms that a name holds, lowered by the share of its words that are none of them."""
        text = passage(name, self._index.language)
        held = [found for found in postings if text.places(found.term)]
        share = min(sum(len(found.term.words) for found in held) / max(text.length, 1), 1)
        return share**2 * sum(found.weight for found in held)

    def _in_context(self, file: int, layout: Layout, keys: list[int]) -> list[float]:
        """BM25F of each of some blocks of one file, in which a term also counts where it stands nearby."""
        scores = [0.0] * len(keys)
        contexts = [
            (key, *layout.neighbours(key, 1), *layout.neighbours(key, 2), layout.ancestors(key)) for key in keys
        ]
        for found in self._postings:
            holders = found.counts.keys() & layout.positions.keys()
            # The longer a note, the less it means that a word is somewhere in it.
            density = len(holders) / (1 + len(layout.keys) / 20)
            in_file = _IN_TITLE if file in found.titled else 0.0
            if file in found.tagged:
                in_file += _IN_TAG
            in_file += _IN_NOTE * density / (density + 1)
            if not in_file:
                continue
            most, held = found.weight * (_SATURATION + 1), found.counts.get
            for position, (key, before, after, two_before, two_after, ancestors) in enumerate(contexts):
                count = in_file + held(key, 0) + _BEFORE * held(before, 0) + _AFTER * held(after, 0)
                count += _TWO_BEFORE * held(two_before, 0) + _TWO_AFTER * held(two_after, 0)
                if not holders.isdisjoint(ancestors):
                    count += _IN_HEADING
                scores[position] += most * count / (count + _SATURATION)
        return scores


def _first_admitted(ids: Iterable[int], wanted: int, admitted: Callable[[Sequence[int]], Collection[int]]) -> list[int]:
    """The first ids that pass a check in the database. Few usually fail, so it asks in ever larger batches."""
    found: list[int] = []
    waiting, size = iter(ids), wanted
    while len(found) < wanted:
        batch = list(islice(waiting, size))
        if not batch:
            break
        passed = set(admitted(batch))
        found += (key for key in batch if key in passed)
        size *= 4
    return found[:wanted]
