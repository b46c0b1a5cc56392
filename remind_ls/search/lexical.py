"""Rank nodes by words. BM25 on their own words picks candidates, and BM25F with their surroundings orders them."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from remind_ls.search.index import Index
from remind_ls.search.layouts import Layout, Layouts
from remind_ls.search.postings import TermPostings, clues_of
from remind_ls.store.search.places import Narrowing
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
    def __init__(self, index: Index, query: Query, narrowing: Narrowing, layouts: Layouts, wanted: int) -> None:
        self._index, self._query, self._narrowing, self._layouts = index, query, narrowing, layouts
        wanted += _SPARE_SEEDS
        # A filter may reject all that the quick look at common words has found.
        for thorough in (bool(query.condition), True):
            self._clues = clues_of(index, query, thorough=thorough)
            self._own = own = self._by_own_words()
            self._seeds = self._admitted(sorted(own, key=own.__getitem__, reverse=True), wanted)
            if thorough or len(self._seeds) == wanted or not any(map(index.is_common, query.terms)):
                break
        self._whole_weight = sum(clue.weight for clue in self._clues if clue.term.ending != "unfinished") or 1
        self._named = self._named_files()
        self._tops = set() if query.condition else set(index.session.store.places.tops(self._named))

    def candidates(self) -> dict[int, int]:
        """The nodes worth scoring, each with its file."""
        own, seeds, layouts = self._own, self._seeds, self._layouts
        layouts.load([*seeds.values(), *self._named])
        found = dict(seeds)
        # The answer to a question need not repeat its words.
        takes_any = self._query.is_question and not self._query.condition
        for key, file in seeds.items():
            found |= {one: file for one in layouts[file].neighbours(key, 1) if one in own or (one and takes_any)}
        for file in self._named:
            keys = layouts[file].keys
            best = heapq.nlargest(3, filter(own.__contains__, keys), key=own.__getitem__)
            found |= dict.fromkeys([*best, *self._tops.intersection(keys)], file)
        return found if self._narrowing._replace(files=None) == Narrowing() else self._admitted(found, len(found))

    def scores(self, candidates: dict[int, int]) -> dict[int, float]:
        by_file = defaultdict(list)
        for key, file in candidates.items():
            by_file[file].append(key)
        self._layouts.load(by_file)
        opening = self._index.opening_with([clue.term for clue in self._clues], candidates)
        scores = {}
        for file, keys in by_file.items():
            layout, named = self._layouts[file], _NAMED * self._named.get(file, 0)
            for key, score in zip(keys, self._in_context(file, layout, keys), strict=True):
                scores[key] = (score + _OWN_WORDS * self._own.get(key, 0) + named) * (_OPENING if key in opening else 1)
            for key in self._tops.intersection(keys):
                # A query that is just a note's name asks for the note, rather than for a part of it.
                scores[key] += 2 * named * min(self._named[file] / self._whole_weight, 1) ** 2
            for key in filter(layout.heads_a_section, keys) if self._query.is_question else ():
                scores[key] *= _HEADING_FOR_A_QUESTION
            for key in keys:
                if key not in self._own and key not in self._tops:
                    lent = [scores[one] for one in layout.neighbours(key, 1) if one in self._own and one in scores]
                    scores[key] = min(scores[key], _BORROWED * max(lent, default=scores[key]))
        return scores

    def _by_own_words(self) -> dict[int, float]:
        scores: dict[int, float] = {}
        for clue in sorted(self._clues, key=lambda clue: -len(clue.counts)):
            top, before = clue.weight * (_SATURATION + 1), scores.get
            scores |= {key: before(key, 0) + top * count / (count + _SATURATION) for key, count in clue.counts.items()}
        if condition := self._query.condition:
            return {key: scores.get(key, 1e-6) for key in sorted(self._index.satisfying(condition))}
        return scores

    def _admitted(self, keys: Iterable[int], wanted: int) -> dict[int, int]:
        """The first of some nodes that the filters let through, each with its file."""
        found: dict[int, int] = {}
        waiting, size = iter(keys), wanted
        while len(found) < wanted and (batch := list(islice(waiting, size))):
            files = self._index.session.store.places.files_of(batch, self._narrowing)
            found |= islice(((key, files[key]) for key in batch if key in files), wanted - len(found))
            size *= 4
        return found

    def _named_files(self) -> dict[int, float]:
        """The files that the query comes nearest to naming: it has their title's words, and those are all of it."""
        index, allowed = self._index, self._narrowing.files
        totals: dict[int, float] = defaultdict(float)
        for clue in self._clues:
            for file, brevity in clue.titled.items():
                if allowed is None or file in allowed:
                    totals[file] += clue.weight * brevity
        named = {}
        likeliest = heapq.nlargest(3 * _BEST_TITLES, totals, key=totals.__getitem__)
        for file, names in index.session.store.titles.of(likeliest).items():
            clues = [clue for clue in self._clues if file in clue.titled]
            named[file] = max(self._fit(name, clues) for name in index.names(names)[1:])
        return {file: named[file] for file in heapq.nlargest(_BEST_TITLES, named, key=named.__getitem__) if named[file]}

    def _fit(self, name: str, clues: list[TermPostings]) -> float:
        text = passage(name, self._index.language)
        held = [clue for clue in clues if text.places(clue.term)]
        share = min(sum(len(clue.term.words) for clue in held) / max(text.length, 1), 1)
        return share**2 * sum(clue.weight for clue in held)

    def _in_context(self, file: int, layout: Layout, keys: list[int]) -> list[float]:
        scores = [0.0] * len(keys)
        contexts = [
            (key, *layout.neighbours(key, 1), *layout.neighbours(key, 2), layout.ancestors(key)) for key in keys
        ]
        for clue in self._clues:
            holders = clue.counts.keys() & layout.places.keys()
            # The longer a note, the less it means that a word is somewhere in it.
            density = len(holders) / (1 + len(layout.keys) / 20)
            shared = _IN_TITLE * (file in clue.titled) + _IN_TAG * (file in clue.tagged)
            shared += _IN_NOTE * density / (density + 1)
            top, held = clue.weight * (_SATURATION + 1), clue.counts.get
            for at, (key, before, after, two_before, two_after, ancestors) in enumerate(contexts if shared else ()):
                count = shared + held(key, 0) + _BEFORE * held(before, 0) + _AFTER * held(after, 0)
                count += _TWO_BEFORE * held(two_before, 0) + _TWO_AFTER * held(two_after, 0)
                count += 0 if holders.isdisjoint(ancestors) else _IN_HEADING
                scores[at] += top * count / (count + _SATURATION)
        return scores
