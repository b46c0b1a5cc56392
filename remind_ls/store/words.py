"""The full-text index: a row for each live node under its key, and for its revision under minus that."""

import re
import sqlite3
from collections.abc import Iterable

from remind_ls.store.connection import Table

_OPERATORS = re.compile(r' (?:OR|AND|NOT) |NEAR\(|["*(]')
_HAS_WORD = re.compile(r"[^\W_]")
_MOST_TERMS = 128


class Words(Table):
    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        self._db.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", rows)

    def remove(self, rows: Iterable[tuple[int, str]]) -> None:
        """The index keeps no text, so it must be given exactly what was added."""
        self._db.executemany("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", rows)

    def count(self) -> int:
        return int(self._value("SELECT count(*) FROM words_docsize"))

    def search(self, query: str, limit: int) -> list[tuple[int, float]]:
        """The best rows with their BM25 relevance. Any text is a legal query."""
        query = query.replace("\0", " ").strip()
        if _OPERATORS.search(query):
            try:
                return self._match(query, limit)
            except sqlite3.OperationalError:
                pass  # Not FTS5 syntax after all: look for its words.
        terms = [term for term in dict.fromkeys(re.split(r"[\s;]+|,(?!\d)", query)) if _HAS_WORD.search(term)][
            :_MOST_TERMS
        ]
        quoted = " OR ".join('"{}"'.format(term.replace('"', '""')) for term in terms)
        return self._match(quoted, limit) if terms else []

    def _match(self, expression: str, limit: int) -> list[tuple[int, float]]:
        return self._rows(
            "SELECT rowid, -bm25(words) AS score FROM words WHERE words MATCH ? ORDER BY score DESC LIMIT ?",
            expression,
            limit,
        )
