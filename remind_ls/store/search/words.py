"""The full-text index of nodes: a row for each live node under its key, and for its revision under minus that.

The low bits of a row's id hold the size class of its text. So the list of a word's rows is all that BM25 needs,
where FTS5's own `bm25()` looks up each row's length, which takes most of its time.

An editor's first compile leaves the words of its nodes waiting, so that links can be asked about sooner. Whoever is
about to search calls `index_waiting` until none are left.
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
_WAITING = "words wait from"
WAITING_FROM = f"coalesce((SELECT value FROM meta WHERE key = '{_WAITING}'), {2**62})"
"""The key from which on no node is in the index yet."""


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
        self._rows("DELETE FROM meta WHERE key = ?", _WAITING)

    def postpone(self) -> None:
        """Leave out the nodes that are made from now on."""
        self._rows("INSERT OR IGNORE INTO meta SELECT ?, coalesce(max(key), 0) + 1 FROM nodes", _WAITING)

    def any_waiting(self) -> bool:
        return bool(self._value("SELECT 1 FROM meta WHERE key = ?", _WAITING))

    def index_waiting(self, limit: int) -> None:
        """Take in the first of the nodes that were left out."""
        rows = self._rows(
            f"SELECT key, content FROM nodes WHERE key >= {WAITING_FROM} AND +removed_at IS NULL ORDER BY key LIMIT ?",
            limit,
        )
        if len(rows) < limit:
            self._rows("DELETE FROM meta WHERE key = ?", _WAITING)
        else:
            self._rows("UPDATE meta SET value = ? WHERE key = ?", rows[-1][0] + 1, _WAITING)
        self.add(rows)

    def _counted(self, rows: Iterable[tuple[int, str]], sign: int) -> list[tuple[int, str]]:
        waiting_from = self._value(f"SELECT {WAITING_FROM}")
        own = [(key, without_bookkeeping(text)) for key, text in rows if key < waiting_from]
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

    def uses_in(self, words: Iterable[str], keys: Iterable[int]) -> list[int]:
        """The same, in these nodes only."""
        query = f"SELECT json_group_array(doc) FROM word_uses WHERE term IN {EACH} AND doc >> {SIZE_BITS} IN {EACH}"
        rows: list[int] = json.loads(self._value(query, each(words), each(keys)))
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
    return key << SIZE_BITS | size_class(len(text)), text


def size_class(length: int) -> int:
    return min(round(math.log2(length or 1) * _CLASSES_PER_DOUBLING), SIZE_MASK)
