"""Where a text holds a query's terms. The index only suggests texts: this decides, on what the caller may see."""

from functools import lru_cache

from remind_ls.syntax.query.parser import Operation, Query, Term
from remind_ls.text.stems import stems_of
from remind_ls.text.words import words_of

_LONGEST_CACHED = 4000


class Passage:
    def __init__(self, words: list[str], parts: list[str], language: str) -> None:
        self.length = len(words)
        """The parts of names stand after this many words."""
        self._stem = stems_of(language).__getitem__
        self.words = words + parts
        self.stems = list(map(self._stem, self.words))

    def places(self, term: Term) -> list[int]:
        """Where each occurrence starts, counted in words."""
        stems = self.stems
        wanted = list(map(self._stem, term.words))
        if term.ending == "whole":
            if wanted[0] not in stems:
                return []
            size = len(wanted)
            return [at for at, stem in enumerate(stems) if stem == wanted[0] and stems[at : at + size] == wanted]
        prefix, last = term.words[-1], wanted.pop()
        return [
            at - len(wanted)
            for at, word in enumerate(self.words)
            if (word.startswith(prefix) or stems[at] == last)
            and at >= len(wanted)
            and stems[at - len(wanted) : at] == wanted
        ]

    def uses(self, term: Term) -> int:
        if term.ending == "whole" and len(term.words) == 1:
            return self.stems.count(self._stem(term.words[0]))
        return len(self.places(term))

    def satisfies(self, condition: Operation | Term) -> bool:
        if isinstance(condition, Term):
            return bool(self.uses(condition))
        if condition.operator == "NEAR":
            return self._are_near(
                [operand for operand in condition.operands if isinstance(operand, Term)], condition.distance
            )
        first, *others = map(self.satisfies, condition.operands)
        if condition.operator == "NOT":
            return first and not any(others)
        return (all if condition.operator == "AND" else any)([first, *others])

    def _are_near(self, terms: list[Term], distance: int) -> bool:
        places = [(self.places(term), len(term.words)) for term in terms]
        return any(
            all(any(0 <= last - at <= size + distance for at in starts) for starts, size in places)
            for lasts, _ in places
            for last in lasts
        )


def passage(text: str, language: str) -> Passage:
    return (_cached if len(text) <= _LONGEST_CACHED else _passage)(text, language)


def matches(text: str, query: Query) -> bool:
    """Whether a text answers a query, its filters apart. Ask this of redacted text before showing a hit."""
    found = passage(text, query.language)
    return found.satisfies(query.condition or Operation("OR", query.terms)) if query.terms else False


def _passage(text: str, language: str) -> Passage:
    return Passage(*words_of(text), language)


_cached = lru_cache(maxsize=2048)(_passage)
