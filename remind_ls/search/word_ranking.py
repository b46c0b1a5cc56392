"""Rank texts by words. BM25 on their own words picks candidates, and BM25F with their surroundings orders them.

The score of a whole note is then added to its best block, and in proportion to its others.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from remind_ls.search.index import Counts, Index, first_admitted
from remind_ls.search.layout import Layout
from remind_ls.search.note_ranking import NoteRanking
from remind_ls.search.postings import SATURATION, TermPostings, Weights, postings_of
from remind_ls.search.rows import row_counts
from remind_ls.search.trace import NO_TRACE, Trace
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.patterns import lazy_regex
from remind_ls.text.stems import stems_of
from remind_ls.text.words import first_word, words_of

# What a term counts for, beside 1 in the block itself. What came before says more of a block than what follows.
_BEFORE, _AFTER, _TWO_BEFORE, _TWO_AFTER = 0.4, 0.25, 0.25, 0.15
_IN_THE_QUESTION_BEFORE = 0.8
# A long answer spells out what was asked, and says nothing of what is asked next.
_IN_THE_ANSWER_AFTER = 0.6
_IN_HEADING, _IN_TITLE, _IN_TAG, _IN_NOTE = 0.5, 0.7, 0.3, 0.5
_OWN_WORDS = 0.1
_NAMED = 0.7
# A long note that mentions a name must not win over the note of that name. A question is seldom a name.
_NAMED_AS_A_WHOLE = 0.75
# Who types keywords expects each of them in the note. A sentence has words that its answer need not have.
_EVERY_KEYWORD = 1.25
# A block's first word is often its subject. Before a colon it surely is: a term that it defines, a key, a speaker.
_OPENING, _LABELLED = 1.2, 1.45
# Low enough that no heat lifts a block over the neighbour whose words it borrows.
_BORROWED = 0.75
# A heading says what its section is about, but the answer to a question is in the section.
_HEADING_FOR_A_QUESTION = 0.8
_QUESTION_FOR_A_QUESTION = 0.9
_SPARE_SEEDS = 40
_BEST_TITLES = _BEST_NOTES = 10

_LABEL = lazy_regex(r"[^\w\n]*+(\w++(?: \w++){0,2}+)[*_`]*+(?::[*_]*+\s|\uff1a)")
_ASKS = lazy_regex(r"\w\?+(?!\S)|[\uff1f\u061f]")
_READ_OF_A_TEXT, _READ_FOR_A_QUESTION = 80, 400


class WordRanking:
    """One query against one index. Its seeds are the best texts by their own words, from which candidates spread."""

    def __init__(self, index: Index, query: Query, weights: Weights, wanted: int, trace: Trace = NO_TRACE) -> None:
        self._index = index
        self._trace = trace
        self._query = query
        wanted += _SPARE_SEEDS
        self._find_seeds(weights, wanted, thorough=bool(query.condition))
        # A filter may reject all that the quick look at common words has found.
        if not query.condition and len(self._seeds) < wanted and index.skimmed(weights):
            self._find_seeds(weights, wanted, thorough=True)
        self._whole_weight = sum(found.weight for found in self._postings if found.term.ending != "unfinished") or 1
        self._named_files = self._find_named_files()
        self._tops = set() if query.condition else index.tops(self._named_files)
        self._notes = self._rank_notes()
        self._likely_files = [*self._named_files, *(self._notes.likeliest(_BEST_NOTES) if self._notes else ())]
        self._in_rows: dict[Term, Counts] = {}
        if self._notes:
            files = [*self._likely_files, *islice(dict.fromkeys(self._seeds.values()), _BEST_NOTES)]
            self._complete(files)
            self._count_rows(files)

    def candidates(self) -> dict[int, int]:
        """The texts worth scoring, each with its file."""
        own_scores = self._own_scores
        layouts = self._index.layouts([*self._seeds.values(), *self._likely_files])
        found = dict(self._seeds)
        # The answer to a question need not repeat its words.
        takes_any_neighbour = self._query.is_question and not self._query.condition
        for key, file in self._seeds.items():
            for neighbour in layouts[file].neighbours(key, 1):
                if neighbour in own_scores or (neighbour and takes_any_neighbour):
                    found[neighbour] = file
        for file in self._likely_files:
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
        beginnings, asking = self._read(candidates, layouts)
        answers = self._index.long_answers()
        forward = dict.fromkeys(asking, _IN_THE_QUESTION_BEFORE) | dict.fromkeys(answers, 0.0)
        back = dict.fromkeys(answers, _IN_THE_ANSWER_AFTER)
        scores: dict[int, float] = {}
        for file, keys in by_file.items():
            scores |= self._in_context(file, layouts[file], keys, forward, back)
        record = self._trace.record
        scores = {key: score + _OWN_WORDS * self._own_scores.get(key, 0) for key, score in scores.items()}
        record("the words that it holds itself", scores)
        for file, fit in self._named_files.items():
            scores |= {key: scores[key] + _NAMED * fit for key in by_file.get(file, ())}
        record("the query names its note", scores)
        scores |= {key: scores[key] * gain for key, gain in self._opening_gains(beginnings, candidates).items()}
        record("it opens with a word of the query", scores)
        for key in self._tops.intersection(candidates):
            # A query that is just a note's name asks for the note, rather than for a part of it.
            fit = self._named_files[candidates[key]]
            scores[key] += 2 * _NAMED * fit * min(fit / self._whole_weight, 1) ** 2
        record("it starts the note that the query names", scores)
        if self._query.is_question:
            headings = (key for key, file in candidates.items() if layouts[file].heads_a_section(key))
            scores |= {key: scores[key] * _HEADING_FOR_A_QUESTION for key in headings}
            record("a heading does not answer a question", scores)
            scores |= {key: scores[key] * _QUESTION_FOR_A_QUESTION for key in asking.intersection(candidates)}
            record("it asks a question itself", scores)
        scores |= self._below_lenders(scores, candidates, layouts)
        record("it only borrows its neighbour's words, so it stays below that", scores)
        if self._notes:
            scores |= self._with_whole_notes(self._notes, scores, by_file, layouts)
            record("how its note as a whole matches, beside the other notes", scores)
        return scores

    def _read(self, candidates: dict[int, int], layouts: dict[int, Layout]) -> tuple[dict[int, str], set[int]]:
        """How the candidates begin and, for a question, which of them and of the texts before them ask one."""
        if not (self._query.is_question and self._index.holds_notes):
            return self._index.beginnings(candidates, _READ_OF_A_TEXT), set()
        before = {layouts[file].neighbours(key, 1)[0] for key, file in candidates.items()}
        texts = self._index.beginnings({*candidates, *before.intersection(self._own_scores)}, _READ_FOR_A_QUESTION)
        return texts, {key for key, text in texts.items() if _ASKS.search(text)}

    def _opening_gains(self, beginnings: dict[int, str], keys: Iterable[int]) -> dict[int, float]:
        stems = stems_of(self._index.language)
        wanted = {stems[found.term.words[0]] for found in self._postings if len(found.term.words) == 1}
        gains = {}
        for key in keys:
            if stems[first_word(beginnings[key])] in wanted:
                label = _LABEL.match(beginnings[key])
                is_named = label and wanted.issuperset(stems[word] for word in words_of(label[1])[0])
                gains[key] = _LABELLED if is_named else _OPENING
        return gains

    def _below_lenders(
        self, scores: dict[int, float], candidates: dict[int, int], layouts: dict[int, Layout]
    ) -> dict[int, float]:
        lowered = {}
        for key in candidates.keys() - self._own_scores.keys() - self._tops:
            neighbours = layouts[candidates[key]].neighbours(key, 1)
            lent = [scores[other] for other in neighbours if other in self._own_scores and other in scores]
            lowered[key] = min(scores[key], _BORROWED * max(lent, default=scores[key]))
        return lowered

    def _with_whole_notes(
        self, notes: NoteRanking, scores: dict[int, float], by_file: dict[int, list[int]], layouts: dict[int, Layout]
    ) -> dict[int, float]:
        """The best of these scores stays what it was, so they still compare with those of episodes and messages."""
        files = by_file.keys() - self._index.miscellanies(by_file)
        best = {file: score for file in files if (score := max(map(scores.__getitem__, by_file[file])))}
        fits = {} if self._query.is_question else self._named_files
        totals = {
            file: score + notes.score(file, layouts[file]) + _NAMED_AS_A_WHOLE * fits.get(file, 0)
            for file, score in best.items()
        }
        if self._query.is_keywords:
            complete = (file for file in best if notes.has_every_word(file, layouts[file]))
            totals |= {file: totals[file] * _EVERY_KEYWORD for file in complete}
        scale = max(best.values(), default=0) / max(totals.values(), default=1)
        return {key: scores[key] * scale * totals[file] / best[file] for file in best for key in by_file[file]}

    def _rank_notes(self) -> NoteRanking | None:
        """One word cannot be spread over a note, and a day's episodes are no whole."""
        if not self._index.holds_notes or len({found.term.words for found in self._postings}) < 2:
            return None
        files = set(self._seeds.values())
        return NoteRanking(self._index, self._postings) if files - self._index.miscellanies(files) else None

    def _complete(self, files: list[int]) -> None:
        """Find the common terms all over the likeliest notes. So far they were looked for only beside the rare ones."""
        index = self._index
        terms = index.worth_completing([found.term for found in self._postings if not found.is_complete])
        chosen = [found for found in self._postings if found.term in terms]
        if not chosen:
            return
        layouts = index.layouts(files)
        keys = {key for file in files for key in layouts[file].keys}
        for found in chosen:
            found.counts.update(index.counts_in(found.term, keys))
        self._own_scores |= self._by_own_words(keys)

    def _find_seeds(self, weights: Weights, wanted: int, *, thorough: bool) -> None:
        self._postings = postings_of(self._index, weights, thorough=thorough)
        self._own_scores = self._by_own_words()
        best_first = sorted(self._own_scores, key=self._own_scores.__getitem__, reverse=True)
        files: dict[int, int] = {}

        def admitted(keys: Sequence[int]) -> Collection[int]:
            files.update(self._index.admitted(keys))
            return files

        self._seeds = {key: files[key] for key in first_admitted(best_first, wanted, admitted)}

    def _count_rows(self, files: list[int]) -> None:
        """The score of a whole note keeps the counts as they were."""
        layouts = self._index.layouts(files)
        rows = self._in_rows = row_counts(self._index, self._postings, (layouts[file] for file in files))
        self._postings = [
            found._replace(counts=found.counts | rows[found.term]) if found.term in rows else found
            for found in self._postings
        ]
        self._own_scores |= self._by_own_words({key for counts in rows.values() for key in counts})

    def _by_own_words(self, only: set[int] | None = None) -> dict[int, float]:
        scores: dict[int, float] = {}
        for found in sorted(self._postings, key=lambda found: -len(found.counts)):
            most, so_far = found.weight * (SATURATION + 1), scores.get
            counts = found.counts if only is None else {key: found.counts[key] for key in found.counts.keys() & only}
            scores |= {key: so_far(key, 0) + most * count / (count + SATURATION) for key, count in counts.items()}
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
        likeliest = first_admitted(best_first, 3 * _BEST_TITLES, self._index.admitted_files)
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

    def _in_context(
        self, file: int, layout: Layout, keys: list[int], forward: dict[int, float], back: dict[int, float]
    ) -> dict[int, float]:
        """BM25F of each of some blocks of one file, in which a term also counts where it stands nearby.

        `forward` and `back` have the texts that lend more or less than usual to the next one, and to the one before.
        """
        scores, holds_notes = dict.fromkeys(keys, 0.0), self._index.holds_notes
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
            if holds_notes:
                in_file += _IN_NOTE * density / (density + 1)
            if not in_file and not holders:
                continue
            most, held = found.weight * (SATURATION + 1), found.counts.get
            for key, before, after, two_before, two_after, ancestors in contexts:
                count = in_file + held(key, 0) + back.get(after, _AFTER) * held(after, 0)
                count += forward.get(before, _BEFORE) * held(before, 0)
                count += _TWO_BEFORE * held(two_before, 0) + _TWO_AFTER * held(two_after, 0)
                if not holders.isdisjoint(ancestors):
                    count += _IN_HEADING
                if not holds_notes and key in holders:
                    count += _IN_NOTE / 2  # As in a note of one block.
                scores[key] += most * count / (count + SATURATION)
            if self._trace.is_on:
                for key in keys:
                    self._trace.record(self._whereabouts(found, key, file, layout), {key: scores[key]})
        return scores

    def _whereabouts(self, found: TermPostings, key: int, file: int, layout: Layout) -> str:
        held = found.counts.keys()
        places = {
            "in its best row" if key in self._in_rows.get(found.term, ()) else "in its text": key in held,
            "in a neighbour": not held.isdisjoint((*layout.neighbours(key, 1), *layout.neighbours(key, 2))),
            "in a heading above": not held.isdisjoint(layout.ancestors(key)),
            "in its path or title": file in found.titled,
            "in its tags": file in found.tagged,
        }
        where = ", ".join(place for place, holds in places.items() if holds) or "elsewhere in its note"
        words = " ".join(found.term.words) + "*" * (found.term.ending != "whole")
        return f'"{words}" (weight {found.weight:.2f}) {where}'
