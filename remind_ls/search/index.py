"""The search index as one caller may see it.

All ranking starts from these lists. They hold no private note, no forgotten text and no word of a secret, so
neither a hit, nor its absence, nor a score can tell an agent about those.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain

from remind_ls.search.filters import tagged
from remind_ls.store.search.fulltext import Translation
from remind_ls.store.search.titles import wordings
from remind_ls.store.search.words import LENGTHS, SIZE_BITS, SIZE_MASK
from remind_ls.syntax.query.matches import Passage, passage
from remind_ls.syntax.query.parser import Operation, Term
from remind_ls.text.stems import stems_of
from remind_ls.text.words import first_word
from remind_ls.verbs.session import Session

Counts = dict[int, float]
"""By a node's key, how often it holds a term, as if it were of average length."""

_LENGTH_WEIGHT = 0.5  # BM25's b.
_COMMON = 2000
_MOST_SPELLED_OUT = 16
_BREVITIES = [length**-0.5 for length in LENGTHS]


class Index:
    """Make one for each query, while `reading`."""

    def __init__(self, session: Session) -> None:
        self.session, self._store, self._screen = session, session.store, session.screen
        self.language = session.workspace.settings.search.language
        self.size, length = self._store.words.totals()
        average = max(length, 1) / max(self.size, 1)
        self._scales = [1 / (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * one / average) for one in LENGTHS]
        self._words = Translation(self._store.words, self.language)
        self._titles = Translation(self._store.titles, self.language)
        self.stand_ins = self._store.places.stand_ins()
        self._stems = stems_of(self.language)
        self._counts: dict[Term, Counts] = {}

    def counts(self, term: Term) -> Counts:
        if (term := term._replace(weight=1)) not in self._counts:
            words, spellings = self._store.words, self._spellings(term)
            rows = words.matching(self._words.of(term)) if spellings is None else words.uses(spellings)
            self._counts[term] = self._seen(rows, partial(self._holds, term))
        return self._counts[term]

    def is_common(self, term: Term) -> bool:
        """Whether so many nodes hold a term that reading its whole list would be felt."""
        return sum((self._spellings(term) or {}).values()) > _COMMON

    def holders(self, term: Term) -> float:
        """How many nodes hold a term. For a common one the number is rough, since it has not been screened."""
        if not self.is_common(term):
            return len(self.counts(term))
        return min(2 ** (round(2 * math.log2(sum((self._spellings(term) or {}).values()))) / 2), self.size)

    def counts_beside(self, term: Term, others: Sequence[Term]) -> Counts:
        """A term's counts in the nodes that hold one of some others."""
        rows = self._store.words.matching(f"{self._match(term)} AND ({' OR '.join(map(self._match, others))})")
        wanted = set().union(*map(self.counts, others))
        # A prefix among the others can match far more than it counts, and screening that for secrets is slow.
        sources = wanted.union(self.stand_ins)
        counts = self._seen([row for row in rows if row >> SIZE_BITS in sources], partial(self._holds, term))
        return {key: count for key, count in counts.items() if key in wanted}

    def shortest_with(self, terms: Sequence[Term], limit: int) -> Counts:
        """Some of the nodes that hold all these terms: those that BM25 would put first if each held each once."""
        rows = self._store.words.shortest(" AND ".join(map(self._match, terms)), limit)
        return self._seen(rows, lambda text: all(self._holds(term, text) for term in terms))

    def _spellings(self, term: Term) -> dict[str, int] | None:
        """The indexed words that count as a term, each with its number of rows. None for several words in a row."""
        if len(term.words) > 1:
            return None
        forms = self._words.forms(word := term.words[0])
        if term.ending == "whole":
            return forms
        longer = self._words.beginning_with(word)
        if term.ending != "unfinished":
            return forms | longer
        return {one: rows for one, rows in longer.items() if one not in forms and not self._stems.is_fixed(one)}

    def _match(self, term: Term) -> str:
        spellings = self._spellings(term)
        if spellings is None or len(spellings) > _MOST_SPELLED_OUT:
            return self._words.of(term)
        return "({})".format(" OR ".join(f'"{word}"' for word in spellings or [""]))

    def _holds(self, term: Term, text: Passage) -> bool:
        spellings = self._spellings(term)
        return bool(text.places(term)) if spellings is None else not spellings.keys().isdisjoint(text.words)

    def knows(self, term: Term) -> bool:
        return bool(self.holders(term) or self.titled(term))

    def holders_of(self, word: str) -> int:
        """How many nodes and titles hold a word in this very form."""
        nodes = self._seen(self._store.words.uses([word]), lambda text: word in text.words)
        return len(nodes) + len(self._titled(f'"{word}"', lambda text: word in text.words))

    def opening_with(self, terms: Iterable[Term], keys: Iterable[int]) -> set[int]:
        """Those of some nodes whose first word is one of these."""
        stems = self._stems
        wanted = {stems[term.words[0]] for term in terms if len(term.words) == 1}
        openings = dict(self._store.places.openings(keys := list(keys))) | self.with_secrets(keys)
        return {key for key, text in openings.items() if stems[first_word(text)] in wanted}

    def satisfying(self, condition: Operation | Term) -> set[int]:
        if isinstance(condition, Term):
            return set(self.counts(condition))
        if condition.operator == "NEAR":
            rows = self._store.words.matching(self._words.of(condition))
            return set(self._seen(rows, lambda text: text.satisfies(condition)))
        first, *others = map(self.satisfying, condition.operands)
        if condition.operator == "NOT":
            return first.difference(*others)
        return first.intersection(*others) if condition.operator == "AND" else first.union(*others)

    def titled(self, term: Term) -> Counts:
        """The files that have a term in their path, title or aliases. The shorter those are, the more it counts."""
        return self._titled(self._titles.of(term), lambda text: bool(text.places(term)))

    def _titled(self, expression: str, holds: Callable[[Passage], bool]) -> Counts:
        files = {row >> SIZE_BITS: _BREVITIES[row & SIZE_MASK] for row in self._store.titles.matching(expression)}
        for file in files.keys() & self._screen.hidden_file_ids():
            del files[file]
        if self._screen.guarded:
            version = (self._screen.shapes, self._store.files.names_version())
            clean: set[int] = self.session.workspace.cache.get("titles without secrets", version, set)
            unchecked = {file: wordings(names) for file, names in self._store.titles.of(files.keys() - clean).items()}
            shown = self._screen.altered(chain.from_iterable(unchecked.values()))
            for file, names in unchecked.items():
                if shown.keys().isdisjoint(names):
                    clean.add(file)
                elif not holds(passage("\n".join(shown.get(name, name) for name in names), self.language)):
                    del files[file]
        return files

    def names(self, names: Iterable[tuple[str, str]]) -> list[str]:
        return [self._screen.text(name) for name in wordings(names)]

    def tagged(self, term: Term) -> set[int]:
        spellings = ["-".join(term.words), "/".join(term.words), *self._words.forms(term.words[0])]
        return tagged(self.session, spellings[:2] if term.words[1:] else spellings)

    def with_secrets(self, keys: Collection[int]) -> dict[int, str]:
        """Of these keys, those whose text is shown otherwise to this caller, with what is shown."""
        if not self._screen.guarded:
            return {}
        workspace, places, shapes = self.session.workspace, self._store.places, self._screen.shapes
        clean_hashes: set[int] = workspace.cache.get("hashes without secrets", shapes, set)
        state = object() if workspace.buffers.drafts else self._store.history.head_id()
        clean_keys: set[int] = workspace.cache.get("keys without secrets", (shapes, state), set)
        hashes = dict(places.hashes(key for key in keys if key not in clean_keys))
        clean_keys.update(key for key, hashed in hashes.items() if hashed in clean_hashes)
        found, texts = {}, places.texts(key for key in keys if key not in clean_keys)
        shown = self._screen.altered(text for _, text in texts)
        for key, text in texts:
            if text in shown:
                found[key] = shown[text]
            elif key > 0:
                clean_keys.add(key)
                clean_hashes.add(hashes[key])
        return found

    @cached_property
    def _private(self) -> set[int]:
        keys = self._store.places.keys_in(self._screen.hidden_file_ids())
        return {*keys, *(-key for key in keys if -key in self.stand_ins)}

    def _seen(self, rows: list[int], holds: Callable[[Passage], bool]) -> Counts:
        scales = self._scales
        counts = {row >> SIZE_BITS: count * scales[row & SIZE_MASK] for row, count in Counter(rows).items()}
        for key in counts.keys() & self._private if self._screen.guarded else ():
            del counts[key]
        for key, shown in self.with_secrets(counts).items():
            counts[key] = 1  # How often it holds the term might count a use within the secret.
            if not holds(passage(shown, self.language)):
                del counts[key]
        moved = [(self.stand_ins[key], counts.pop(key)) for key in counts.keys() & self.stand_ins.keys()]
        for other, count in moved:
            if other is not None:
                counts[other] = max(counts.get(other, 0), count)
        return counts
