"""What the ranker asks of the texts that it ranks. `NodeIndex` answers for a workspace, `TextIndex` for a list."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence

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

    @abstractmethod
    def counts(self, term: Term) -> Counts: ...

    @abstractmethod
    def holders(self, term: Term) -> float:
        """How many texts hold a term."""

    @abstractmethod
    def satisfying(self, condition: Operation | Term) -> set[int]: ...

    @abstractmethod
    def opening_with(self, terms: Iterable[Term], keys: Iterable[int]) -> set[int]:
        """Those of some texts whose first word is one of these terms."""

    @abstractmethod
    def admitted(self, keys: Collection[int]) -> dict[int, int]:
        """Those of some texts that pass the query's filters, each with its file."""

    @abstractmethod
    def layouts(self, files: Iterable[int]) -> dict[int, Layout]:
        """By file. It may hold other files too."""

    def postings(self, terms: Collection[Term], *, thorough: bool) -> dict[Term, Counts]:
        """The counts of each term. Unless `thorough`, those of a common term may be incomplete."""
        return {term: self.counts(term) for term in terms}

    def is_common(self, term: Term) -> bool:
        """Whether so many texts hold a term that reading its whole list would be felt."""
        return False

    @property
    def is_filtered(self) -> bool:
        return False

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


def length_scale(length: float, average: float) -> float:
    """What one use of a term counts for in a text of this length."""
    return 1 / (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / average)


def roughly(count: int) -> float:
    """A count to the nearest half doubling. One that was not screened then says little about any one text."""
    return float(2 ** (round(2 * math.log2(count)) / 2)) if count else 0
