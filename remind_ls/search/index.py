"""What the ranker asks of the texts that it ranks. `NodeIndex` answers for a workspace, `TextIndex` for a list."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from remind_ls.search.layout import Layout
from remind_ls.syntax.query.parser import Operation, Term

Counts = dict[int, float]
"""By a text's key, how often it holds a term, as if it were of average length."""

_LENGTH_WEIGHT = 0.5  # BM25's b.


class Index(ABC):
    """Each text has a key and lies in a file. An index without titles, tags or filters keeps the defaults here."""

    language: str
    size: int
    """How many texts there are."""
    usual_length = 1.0
    """That of a note's block, in characters."""
    holds_notes = False
    """Whether its files are notes: wholes that are worth a score of their own."""

    @abstractmethod
    def counts(self, term: Term) -> Counts: ...

    @abstractmethod
    def holders(self, term: Term) -> float:
        """How many texts hold a term."""

    @abstractmethod
    def satisfying(self, condition: Operation | Term) -> set[int]: ...

    @abstractmethod
    def beginnings(self, keys: Iterable[int], length: int) -> dict[int, str]:
        """The first characters of some texts."""

    @abstractmethod
    def files_of(self, keys: Collection[int]) -> dict[int, int]: ...

    @abstractmethod
    def admitted(self, keys: Collection[int]) -> dict[int, int]:
        """Those of some texts that pass the query's filters, each with its file."""

    @abstractmethod
    def layouts(self, files: Iterable[int]) -> dict[int, Layout]:
        """By file. It may hold other files too."""

    def postings(self, terms: Collection[Term], *, thorough: bool) -> dict[Term, Counts]:
        """The counts of each term. Unless `thorough`, those of the terms that are `skimmed` are incomplete."""
        return {term: self.counts(term) for term in terms}

    def skimmed(self, terms: Collection[Term]) -> list[Term]:
        """Those of a query's terms whose whole lists would take too long to read, the rarest first."""
        return []

    def worth_completing(self, terms: Collection[Term]) -> list[Term]:
        """Those of some skimmed terms that may be looked for all over a few files."""
        return list(terms)

    def counts_in(self, term: Term, keys: Collection[int]) -> Counts:
        return {key: count for key, count in self.counts(term).items() if key in keys}

    def is_common(self, term: Term) -> bool:
        """Whether so many texts hold a term that reading its whole list would be felt."""
        return False

    @property
    def is_filtered(self) -> bool:
        return False

    @property
    def file_count(self) -> int:
        return self.size

    def miscellanies(self, files: Iterable[int]) -> set[int]:
        """Those of some files whose texts have only their day in common."""
        return set()

    def long_answers(self) -> set[int]:
        """The texts that answer the one before them at length."""
        return set()

    def admitted_files(self, files: Sequence[int]) -> Sequence[int]:
        """Those of some files in which a text passes the query's filters, in the same order."""
        return files

    def titled(self, term: Term) -> Counts:
        """The files that have a term in their path, title or aliases. The shorter those are, the more it counts."""
        return {}

    def titles(self, files: Iterable[int]) -> dict[int, list[str]]:
        """The name, title and aliases of each file."""
        return {}

    def tagged(self, term: Term) -> set[int]:
        """The files that have a term as a tag."""
        return set()

    def tops(self, files: Iterable[int]) -> set[int]:
        """The keys of the texts that stand for these files."""
        return set()

    def knows(self, term: Term) -> bool:
        return bool(self.holders(term) or self.titled(term))


def length_scale(length: float, average: float, weight: float = _LENGTH_WEIGHT) -> float:
    """What one use of a term counts for in a text of this length."""
    return 1 / (1 - weight + weight * length / average)


def roughly(count: int) -> float:
    """A count to the nearest half doubling. One that was not screened then says little about any one text."""
    return float(2 ** (round(2 * math.log2(count)) / 2)) if count else 0


def first_admitted(ids: Iterable[int], wanted: int, admitted: Callable[[Sequence[int]], Collection[int]]) -> list[int]:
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
