"""The full-text index of nodes: a row for each live node under its key, and for its revision under minus that.

The low bits of a row's id hold the size class of its text. So the list of a word's rows is all that BM25 needs,
where FTS5's own `bm25()` looks up each row's length, which takes most of its time.
"""

import json
import math
import sqlite3
from collections.abc import Iterable

from remind_ls.store.connection import EACH, each
from remind_ls.store.search.fulltext import FullText, Translation
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import parse_query

SIZE_BITS = 6
SIZE_MASK = 2**SIZE_BITS - 1
_CLASSES_PER_DOUBLING = 4
LENGTHS = [2 ** (size / _CLASSES_PER_DOUBLING) for size in range(SIZE_MASK + 1)]
"""The characters in a text of each size class."""


class Words(FullText):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db, "words")

    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        super().add(self._counted(rows, 1))

    def remove(self, rows: Iterable[tuple[int, str]]) -> None:
        super().remove(self._counted(rows, -1))

    def clear(self) -> None:
        super().clear()
        self._rows("UPDATE word_totals SET texts = 0, length = 0")

    def _counted(self, rows: Iterable[tuple[int, str]], sign: int) -> list[tuple[int, str]]:
        own = [(key, without_bookkeeping(text)) for key, text in rows]
        if own:
            length = sum(len(text) for _, text in own)
            self._rows("UPDATE word_totals SET texts = texts + ?, length = length + ?", sign * len(own), sign * length)
        return [sized(key, text) for key, text in own]

    def count(self) -> int:
        return int(self._value("SELECT count(*) FROM words_docsize"))

    def totals(self) -> tuple[int, int]:
        """How many texts there are, and their characters."""
        texts, length = self._rows("SELECT texts, length FROM word_totals")[0]
        return texts, length

    def uses(self, words: Iterable[str]) -> list[int]:
        """The row of each occurrence of these words."""
        query = f"SELECT json_group_array(doc) FROM word_uses WHERE term IN {EACH}"
        rows: list[int] = json.loads(self._value(query, each(words)))
        return rows

    def shortest(self, expression: str, limit: int) -> list[int]:
        """The matching rows with the least text."""
        query = f"SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid & {SIZE_MASK} LIMIT ?"
        return self._values(query, expression, limit)

    def search(self, query: str, limit: int) -> list[tuple[int, float]]:
        """The keys of the best rows by plain BM25, each with its relevance. Any text is a legal query."""
        parsed = parse_query(query)
        return self._rows(
            f"""SELECT rowid >> {SIZE_BITS}, -bm25(words) AS score FROM words WHERE words MATCH ?
                ORDER BY score DESC LIMIT ?""",
            Translation(self, parsed.language).of_query(parsed),
            limit,
        )


def sized(key: int, text: str) -> tuple[int, str]:
    """A text's row."""
    return key << SIZE_BITS | min(round(math.log2(len(text) or 1) * _CLASSES_PER_DOUBLING), SIZE_MASK), text
