"""The day or month that a query names, and the other ways in which a note may write it."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from remind_ls.text.english_forms import MONTHS

_NUMBERS = {name.lower()[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, None)}
_MONTH = rf"(?P<month>{'|'.join(_NUMBERS)})\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})\b"
_SPELLINGS = (
    rf"\b{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?(?![\w-])",
    rf"\b{_DAY} (?:of )?{_MONTH}(?:,? {_YEAR})?",
    rf"\b{_MONTH} {_DAY}(?:,? {_YEAR})?",
    rf"\b{_MONTH},? {_YEAR}",
)
_LEAP_YEAR = 2000


class NamedDate(NamedTuple):
    """It has a year, a day or both."""

    year: int | None
    month: int
    day: int | None

    @property
    def pattern(self) -> str:
        """A glob for its days, written as 2026-03-01."""
        return f"{self.year or '*'}-{self.month:02}-{format(self.day, '02') if self.day else '*'}"

    @property
    def spellings(self) -> list[tuple[str, ...]]:
        """As words in a row: in digits with the year first or last, and with the month's name."""
        digits = tuple(part for part in self.pattern.split("-") if part != "*")
        name = MONTHS[self.month - 1].lower()
        named = [(str(self.day), name), (name, str(self.day))] if self.day else [(name, str(self.year))]
        return [digits, digits[::-1], *named] if self.year else [digits, *named]


def named_date(text: str) -> NamedDate | None:
    if not any(map(str.isdigit, text)):  # Which spares most searches the compiling of those patterns.
        return None
    for spelling in _SPELLINGS:
        for found in re.finditer(spelling, text.lower(), re.ASCII):
            year, day = (int(part) if (part := found.groupdict().get(name)) else None for name in ("year", "day"))
            month = _NUMBERS.get(found["month"]) or int(found["month"])
            with suppress(ValueError):
                date(year or _LEAP_YEAR, month, 1 if day is None else day)
                return NamedDate(year, month, day)
    return None
