"""An index of a few texts in memory, such as personal entries and the messages that the database has preselected."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from remind_ls.search.index import Counts, Index, length_scale, roughly
from remind_ls.search.layout import Layout
from remind_ls.syntax.query.matches import Passage
from remind_ls.syntax.query.parser import Operation, Term

# Messages differ in length far more than blocks do.
_LENGTH_WEIGHT = 0.85
_REACH = 2
"""How many turns away a text still lends its words."""


class IndexedText(NamedTuple):
    text: str
    words: Passage
    usual_length: float
    """That of texts of its kind."""
    conversation: str | None = None
    turn: int = 0
    """Turns that follow one another have numbers that do."""
    is_long_answer: bool = False


class TextIndex(Index):
    """The texts have the keys 1, 2, 3 and so on. Turns that are near one another make a file.

    They may be a sample of `size` texts. Then `frequencies` says how many of all those hold each word of the query.
    """

    def __init__(self, texts: Sequence[IndexedText], language: str, size: int, frequencies: Mapping[str, int]) -> None:
        self.language = language
        self.size = max(size, len(texts))
        self._texts = dict(enumerate(texts, 1))
        self._frequencies = frequencies
        self._uses: dict[Term, dict[int, int]] = {}
        self._layouts = {run[0]: Layout(run, [0] * len(run)) for run in self._runs()}
        self._files = {key: file for file, layout in self._layouts.items() for key in layout.keys if key}

    def counts(self, term: Term) -> Counts:
        return {
            key: uses * length_scale(len(self._texts[key].text), self._texts[key].usual_length, _LENGTH_WEIGHT)
            for key, uses in self.uses(term).items()
        }

    def uses(self, term: Term) -> dict[int, int]:
        term = term._replace(weight=1)
        if term not in self._uses:
            uses = {key: text.words.uses(term) for key, text in self._texts.items()}
            self._uses[term] = {key: count for key, count in uses.items() if count}
        return self._uses[term]

    def holders(self, term: Term) -> float:
        here = len(self.uses(term))
        # The frequencies also count text that is withheld, so they must not tell of a word that is shown nowhere.
        if not here or len(term.words) > 1:
            return here
        return min(max(here, roughly(self._frequencies.get(term.words[0], 0))), self.size)

    def satisfying(self, condition: Operation | Term) -> set[int]:
        return {key for key, text in self._texts.items() if text.words.satisfies(condition)}

    def beginnings(self, keys: Iterable[int], length: int) -> dict[int, str]:
        return {key: self._texts[key].text[:length] for key in keys}

    def files_of(self, keys: Collection[int]) -> dict[int, int]:
        return {key: self._files[key] for key in keys}

    def admitted(self, keys: Collection[int]) -> dict[int, int]:
        return self.files_of(keys)

    def layouts(self, files: Iterable[int]) -> dict[int, Layout]:
        return self._layouts

    def long_answers(self) -> set[int]:
        return {key for key, text in self._texts.items() if text.is_long_answer}

    def _runs(self) -> list[list[int]]:
        """The keys of each file, with 0 for a turn that is not in the sample."""
        runs: list[list[int]] = []
        last = None
        for key, text in sorted(self._texts.items(), key=lambda pair: (pair[1].conversation or "", pair[1].turn)):
            if (
                last
                and text.conversation
                and text.conversation == last.conversation
                and text.turn - last.turn <= _REACH
            ):
                runs[-1] += [*[0] * (text.turn - last.turn - 1), key]
            else:
                runs.append([key])
            last = text
        return runs
