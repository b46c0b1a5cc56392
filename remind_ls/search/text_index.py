"""An index of a few texts in memory, such as personal entries and the messages that the database has preselected."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from remind_ls.search.index import Counts, Index, length_scale, roughly
from remind_ls.search.layout import Layout
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Operation, Term
from remind_ls.text.stems import stems_of
from remind_ls.text.words import first_word


class TextIndex(Index):
    """The texts have the keys 1, 2, 3 and so on. Each is a file by itself, with its key as the file's id.

    They may be a sample of `size` texts. Then `frequencies` says how many of all those hold each word of the query.
    """

    def __init__(self, texts: Sequence[str], language: str, size: int, frequencies: Mapping[str, int]) -> None:
        self.language = language
        self.size = max(size, len(texts))
        self._texts = dict(enumerate(texts, 1))
        self._passages = {key: passage(text, language) for key, text in self._texts.items()}
        self._average_length = max(sum(map(len, texts)), 1) / max(len(texts), 1)
        self._frequencies = frequencies
        self._counts: dict[Term, Counts] = {}

    def counts(self, term: Term) -> Counts:
        term = term._replace(weight=1)
        if term not in self._counts:
            uses = {key: len(text.places(term)) for key, text in self._passages.items()}
            self._counts[term] = {
                key: count * length_scale(len(self._texts[key]), self._average_length)
                for key, count in uses.items()
                if count
            }
        return self._counts[term]

    def holders(self, term: Term) -> float:
        here = len(self.counts(term))
        # The frequencies also count text that is withheld, so they must not tell of a word that is shown nowhere.
        if not here or len(term.words) > 1:
            return here
        return min(max(here, roughly(self._frequencies.get(term.words[0], 0))), self.size)

    def satisfying(self, condition: Operation | Term) -> set[int]:
        return {key for key, text in self._passages.items() if text.satisfies(condition)}

    def opening_with(self, terms: Iterable[Term], keys: Iterable[int]) -> set[int]:
        stems = stems_of(self.language)
        wanted = {stems[term.words[0]] for term in terms if len(term.words) == 1}
        return {key for key in keys if stems[first_word(self._texts[key][:80])] in wanted}

    def admitted(self, keys: Collection[int]) -> dict[int, int]:
        return {key: key for key in keys}

    def layouts(self, files: Iterable[int]) -> dict[int, Layout]:
        return {file: Layout([file], [0]) for file in files}
