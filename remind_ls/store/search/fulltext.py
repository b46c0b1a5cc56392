"""An FTS5 table made by `schema.search.full_text`, and a query in its syntax."""

import json
import sqlite3
from collections.abc import Iterable
from itertools import product
from math import prod

from remind_ls.store.connection import EACH, Table, each
from remind_ls.syntax.query.parser import Operation, Query, Term
from remind_ls.text.stems import stems_of
from remind_ls.text.words import indexed, is_unspaced

_MOST_SPELLINGS = 48


class FullText(Table):
    def __init__(self, db: sqlite3.Connection, table: str) -> None:
        super().__init__(db)
        self._table = table

    def add(self, rows: Iterable[tuple[int, str]]) -> None:
        self._db.executemany(
            f"INSERT INTO {self._table} (rowid, text) VALUES (?, ?)", [(key, indexed(text)) for key, text in rows]
        )

    def remove(self, rows: Iterable[tuple[int, str]]) -> None:
        """The index keeps no text, so it must be given exactly what was added."""
        self._db.executemany(
            f"INSERT INTO {self._table} ({self._table}, rowid, text) VALUES ('delete', ?, ?)",
            [(key, indexed(text)) for key, text in rows],
        )

    def clear(self) -> None:
        self._rows(f"INSERT INTO {self._table} ({self._table}) VALUES ('delete-all')")

    def matching(self, expression: str) -> list[int]:
        query = f"SELECT json_group_array(rowid) FROM {self._table} WHERE {self._table} MATCH ?"
        rows: list[int] = json.loads(self._value(query, expression))
        return rows

    def known(self, words: Iterable[str]) -> dict[str, int]:
        """Those of some words that are indexed, each with the number of rows that hold it."""
        return dict(self._rows(f"SELECT term, doc FROM {self._table}_vocabulary WHERE term IN {EACH}", each(words)))

    def beginning_with(self, prefix: str) -> dict[str, int]:
        """The indexed words that start so, each with the number of rows that hold it."""
        query = f"SELECT term, doc FROM {self._table}_vocabulary WHERE term >= ?1 AND term <= ?1 || char(1114111)"
        return dict(self._rows(query, prefix))


class Translation:
    """Writes conditions in FTS5's syntax, with each word widened to the forms of it that the index holds."""

    def __init__(self, index: FullText, language: str) -> None:
        self._index = index
        self._stems = stems_of(language)
        self._read: dict[str, dict[str, int]] = {}
        self._forms: dict[str, dict[str, int]] = {}

    def beginning_with(self, prefix: str) -> dict[str, int]:
        """Counting a word's rows reads its whole list, so no part of the vocabulary is read twice."""
        if prefix not in self._read:
            wider = next((words for start, words in self._read.items() if prefix.startswith(start)), None)
            words = self._index.beginning_with(prefix) if wider is None else wider
            self._read[prefix] = {word: rows for word, rows in words.items() if word.startswith(prefix)}
        return self._read[prefix]

    def forms(self, word: str) -> dict[str, int]:
        """The indexed words with the same stem, each with the number of rows that hold it."""
        if word not in self._forms:
            stems, others = self._stems, [word]
            known: dict[str, int] = {}
            if len(word) > 1 and not is_unspaced(word) and not stems.is_fixed(word):
                for beginning in stems.beginnings(word):
                    known |= self.beginning_with(beginning)
                others += stems.irregular(word)
            others = [other for other in others if other not in known]
            if others:
                known |= self._index.known(others)
            self._forms[word] = {other: rows for other, rows in known.items() if stems[other] == stems[word]}
        return self._forms[word]

    def of_query(self, query: Query) -> str:
        """What to MATCH for a query, its filters apart. It is always well formed, and may match nothing."""
        return self.of(query.condition or Operation("OR", query.terms)) or '""'

    def of(self, condition: Operation | Term) -> str:
        if isinstance(condition, Term):
            return f"({' OR '.join(self._phrases(condition))})"
        if condition.operator == "NEAR":
            choices = [self._phrases(term) for term in condition.operands if isinstance(term, Term)]
            groups = (f"NEAR({' '.join(phrases)}, {condition.distance})" for phrases in _combinations(choices))
            return f"({' OR '.join(groups)})"
        operands = f" {condition.operator} ".join(map(self.of, condition.operands))
        return f"({operands})" if operands else ""

    def _phrases(self, term: Term) -> list[str]:
        """A folded word has no quote in it, so it needs no escaping."""
        choices = [[f'"{form}"' for form in dict.fromkeys([word, *self.forms(word)])] for word in term.words]
        if term.ending != "whole":
            opening = f'"{term.words[-1]}'
            choices[-1] = [f'{opening}"*', *(form for form in choices[-1] if not form.startswith(opening))]
        return [" + ".join(words) for words in _combinations(choices)] if len(choices) > 1 else choices[0]


def _combinations(choices: list[list[str]]) -> Iterable[tuple[str, ...]]:
    """One of each list. Where that would be too many, the longest lists lose their last entries."""
    choices = [list(forms) for forms in choices]
    while prod(map(len, choices)) > _MOST_SPELLINGS:
        max(choices, key=len).pop()
    return product(*choices)
