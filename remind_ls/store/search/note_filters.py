"""The SQL of the filters that are about a whole note: its properties, its times and its links."""

import math
import re
from collections.abc import Collection
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple, Protocol

from remind_ls.store.connection import EACH, each
from remind_ls.store.search.conditions import Condition, all_of, any_of, negated
from remind_ls.syntax.file_formats import without_suffix
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.rows import wall_seconds
from remind_ls.syntax.properties.values import PropertyType, read_number
from remind_ls.syntax.query.properties import Group, Test, period_named, read_property_filter, read_time_filter
from remind_ls.text.dates import Period
from remind_ls.text.words import is_unspaced

ROW_BITS = 24
ROW_ID = f"(p.file_id << {ROW_BITS} | p.nth)"
"""One number for a row `p` of the properties."""
# Which rows are numbers, and which are text, where a vault has declared a property's type.
_NUMBERS: dict[PropertyType | None, str] = {
    "text": "FALSE",
    "number": "p.type IN ('number', 'text') AND p.number IS NOT NULL",
}
_WORDS: dict[PropertyType | None, str] = {"text": "TRUE", "number": "p.type IN ('text', 'link') AND p.number IS NULL"}
_CHECKBOX = re.compile(r"^[ \t>]*+(?:[-+*]|\d{1,9}[.)])[ \t]++\[.\](?=[ \t]|$)", re.MULTILINE)
_FENCED = re.compile(r"^[ \t>]*+(```|~~~).*?(?:^[ \t>]*+\1|\Z)", re.MULTILINE | re.DOTALL)


class Withheld(NamedTuple):
    """The rows of one property that a caller may not see, each by its `ROW_ID`."""

    values: Collection[int] = ()
    names: Collection[int] = ()
    """Of these it may not even know that they are there."""


class NoteFacts(Protocol):
    """What these filters need to know of the workspace and the caller."""

    @property
    def now(self) -> datetime: ...

    def declared_type(self, key: str) -> PropertyType | None: ...

    def withheld(self, key: str) -> Withheld: ...

    def values_matching(self, key: str, pattern: str) -> Collection[str]: ...

    def links_to(self, name: str) -> Collection[int]:
        """The ids of the links to a note."""


def with_property(written: str, facts: NoteFacts) -> Condition:
    wanted = read_property_filter(written)
    withheld = facts.withheld(wanted.key)
    shown = [Condition("p.key = ?", (wanted.key,)), *outside_rows(withheld.values if wanted.test else withheld.names)]
    ways = _ValueTests(wanted.key, facts).alternatives(wanted.test) if wanted.test else [Condition("TRUE")]
    sql, parameters, _ = all_of([*shown, any_of(ways)])
    # One query for each way, so that each can use the index of numbers.
    each_way = [all_of([*shown, way]) for way in ways]
    rows = " UNION ALL ".join(f"SELECT file_id FROM properties p WHERE {way.sql}" for way in each_way)
    return Condition(
        f"EXISTS (SELECT 1 FROM properties p WHERE p.file_id = f.id AND {sql})",
        parameters,
        Condition(
            f"SELECT DISTINCT +file_id AS file_id, NULL AS node_id FROM ({rows})",
            tuple(parameter for way in each_way for parameter in way.parameters),
        ),
    )


def modified(written: str, facts: NoteFacts) -> Condition:
    sql, parameters, _ = _in_time("t.modified", *read_time_filter("modified", written, facts.now))
    return Condition(
        f"EXISTS (SELECT 1 FROM file_times t WHERE t.file_id = f.id AND {sql})",
        parameters,
        Condition(f"SELECT file_id, NULL AS node_id FROM file_times t WHERE {sql}", parameters),
    )


def created(written: str, facts: NoteFacts) -> Condition:
    """A date in the note's own `created` outlasts a copy and a clone, so that counts before the file's time."""
    operator, period = read_time_filter("created", written, facts.now)
    own = all_of([Condition("p.key = 'created' AND p.type = 'date'"), *outside_rows(facts.withheld("created").values)])
    by_property = _in_time("p.number", operator, _on_the_wall(period))
    by_file = _in_time("t.created", operator, period)
    return Condition(
        f"""coalesce((SELECT {by_property.sql} FROM properties p WHERE p.file_id = f.id AND {own.sql}),
                     (SELECT {by_file.sql} FROM file_times t WHERE t.file_id = f.id), FALSE)""",
        (*by_property.parameters, *own.parameters, *by_file.parameters),
    )


def linking_to(name: str, facts: NoteFacts) -> Condition:
    links = (each(facts.links_to(name)),)
    return Condition(
        f"f.id IN (SELECT file_id FROM relations WHERE id IN {EACH})",
        links,
        Condition(f"SELECT DISTINCT file_id, source_id AS node_id FROM relations WHERE id IN {EACH}", links),
    )


def outside_rows(row_ids: Collection[int]) -> list[Condition]:
    return [Condition(f"{ROW_ID} NOT IN {EACH}", (each(row_ids),))] if row_ids else []


def rows_outside_files(file_ids: Collection[int]) -> Condition:
    return Condition(f"p.file_id NOT IN {EACH}", (each(file_ids),))


def has_checkbox(block: str) -> bool:
    """For SQL."""
    return bool(_CHECKBOX.search(_FENCED.sub("", block)))


def has_word(text: str, word: str) -> bool:
    """For SQL. Both are folded."""
    return bool(_word_pattern(word).search(text))


def link_names(link: str, name: str) -> bool:
    """For SQL. Whether a folded wiki link has this as its target, with or without folders, or as its text."""
    target, _, label = link[2:-2].partition("|")
    note = without_suffix(target.partition("#")[0])
    return name in (target, label) or f"/{note}".endswith(f"/{without_suffix(name)}")


@lru_cache(maxsize=64)
def _word_pattern(word: str) -> re.Pattern[str]:
    opens, closes = (letter.isalnum() and not is_unspaced(letter) for letter in (word[0], word[-1]))
    return re.compile(r"(?<![^\W_])" * opens + re.escape(word) + r"(?![^\W_])" * closes)


class _ValueTests:
    """Conditions on one row `p` of a property."""

    def __init__(self, key: str, facts: NoteFacts) -> None:
        self._key, self._facts = key, facts
        declared = facts.declared_type(key)
        self._is_date = Condition("FALSE" if declared == "text" else "p.type = 'date'")
        self._is_number = Condition(_NUMBERS.get(declared, "p.type = 'number'"))
        self._is_words = Condition(_WORDS.get(declared, "p.type IN ('text', 'link')"))

    def alternatives(self, test: Group | Test) -> list[Condition]:
        """Any one of them will do."""
        if isinstance(test, Group):
            operands = [self.alternatives(operand) for operand in test.operands]
            if test.operator == "OR":
                return [way for ways in operands for way in ways]
            return [all_of(map(any_of, operands)) if test.operator == "AND" else negated(any_of(operands[0]))]
        text = fold(test.operand)
        match test.kind:
            case "null":
                return [Condition("p.type = 'null'")]
            case "pattern":
                return [Condition(f"p.value IN {EACH}", (each(self._facts.values_matching(self._key, test.operand)),))]
            case "link":
                return [Condition("p.type = 'link' AND link_names(p.folded, ?)", (text,))]
            case "exact":
                return [self._exactly(text)]
            case "=":
                return [*self._by_type("=", test.operand), self._exactly(text)]
            case "word":
                return self._with_word(test.operand)
        return self._by_type(test.kind, test.operand) or [
            Condition(f"p.type = 'text' AND p.folded {test.kind} ?", (text,))
        ]

    def _exactly(self, text: str) -> Condition:
        return Condition(
            "p.folded = ? AND p.type != 'null' OR p.type = 'link' AND link_names(p.folded, ?)", (text, text)
        )

    def _with_word(self, word: str) -> list[Condition]:
        """A number or a date is no run of words: 7 is not in 7.5, and 3 is not in 2026-03-01."""
        text = fold(word).removeprefix("#") or "#"
        in_text = Condition("instr(p.folded, ?) AND (p.folded = ? OR has_word(p.folded, ?))", (text, text, text))
        by_type = self._by_type("=", word)
        return [*by_type, all_of([self._is_words, in_text])] if by_type else [in_text]

    def _by_type(self, operator: str, operand: str) -> list[Condition]:
        """2026 is both a number and a year."""
        tests = []
        number = read_number(operand)
        if number is not None:
            tests.append(all_of([self._is_number, Condition(f"p.number {operator} ?", (float(number),))]))
        is_time = number is None or re.fullmatch(r"\d{4}", operand)
        period = period_named(operand, self._facts.now) if is_time else None
        if period:
            tests.append(all_of([self._is_date, _in_time("p.number", operator, _on_the_wall(period))]))
        return tests


def _in_time(column: str, operator: str, period: Period) -> Condition:
    start, end = period
    first, after = {
        "=": (start, end),
        "<": (-math.inf, start),
        "<=": (-math.inf, end),
        ">": (end, math.inf),
        ">=": (start, math.inf),
    }[operator]
    return Condition(f"{column} >= ? AND {column} < ?", (first, after))


def _on_the_wall(period: Period) -> Period:
    def wall(seconds: float) -> float:
        try:
            return wall_seconds(datetime.fromtimestamp(seconds))
        except (OSError, OverflowError, ValueError):  # Too far off for this system to know the zone.
            return seconds

    return Period(wall(period.start), wall(period.end))
