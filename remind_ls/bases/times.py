"""Dates and durations. A `date` is a day and a `datetime` a moment, both in local time."""

import math
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from remind_ls.bases.errors import MisfitError
from remind_ls.syntax.properties import values as properties
from remind_ls.text.dates import moved
from remind_ls.text.moment import format_date

DAY = 86_400_000
_MONTH = DAY * 365.2425 / 12
MILLISECONDS_IN = {
    "years": 12 * _MONTH,
    "months": _MONTH,
    "weeks": 7 * DAY,
    "days": DAY,
    "hours": 3_600_000,
    "minutes": 60_000,
    "seconds": 1000,
    "milliseconds": 1,
}
_UNITS = {
    **dict(zip(("y", "M", "w", "d", "h", "m", "s", "ms"), MILLISECONDS_IN, strict=True)),
    **{spelling: unit for unit in MILLISECONDS_IN for spelling in (unit, unit[:-1])},
}
_AMOUNT = re.compile(r"\s*+([-+]?[0-9]{1,15}(?:\.[0-9]{1,15})?) ?([A-Za-z]++)")
_LONGEST_SPELLING = 200


@dataclass(frozen=True, slots=True)
class Duration:
    """Months and days are kept apart, since their lengths depend on the date that they are added to."""

    months: float = 0
    days: float = 0
    milliseconds: float = 0

    @property
    def length(self) -> float:
        return self.months * _MONTH + self.days * DAY + self.milliseconds

    def times(self, factor: float) -> "Duration":
        return Duration(self.months * factor, self.days * factor, self.milliseconds * factor)

    def plus(self, other: "Duration") -> "Duration":
        return Duration(self.months + other.months, self.days + other.days, self.milliseconds + other.milliseconds)


class Elapsed(float):
    """One date minus another.

    Obsidian's manual calls it a number of milliseconds, and real bases ask it for `.days`. So it is both.
    """

    start: date
    end: date

    @classmethod
    def between(cls, start: date, end: date) -> Self:
        if isinstance(start, datetime) or isinstance(end, datetime):
            elapsed = cls(epoch_milliseconds(end) - epoch_milliseconds(start))
        else:  # Whole days, also when the clocks change between them.
            elapsed = cls((end - start).days * DAY)
        elapsed.start, elapsed.end = start, end
        return elapsed

    def months(self) -> float:
        """By the calendar, so that an age changes on the birthday."""
        first, last = sorted((moment_of(self.start), moment_of(self.end)))
        whole = (last.year - first.year) * 12 + last.month - first.month
        whole -= _months_later(first, whole) > last
        passed, coming = _months_later(first, whole), _months_later(first, whole + 1)
        return math.copysign(whole + (last - passed) / (coming - passed), self)


def in_unit(span: Duration | Elapsed, unit: str) -> float:
    if isinstance(span, Elapsed) and unit in ("years", "months"):
        return span.months() / (12 if unit == "years" else 1)
    return (span.length if isinstance(span, Duration) else span) / MILLISECONDS_IN[unit]


def read_date(text: str) -> date | None:
    found = properties.read_date(text.strip())
    return found and local(found)


def local(day: date) -> date:
    return day.astimezone().replace(tzinfo=None) if isinstance(day, datetime) and day.tzinfo else day


def read_duration(text: str) -> Duration | None:
    """Such as `1d`, `2 weeks` or `1h 30m`."""
    if not text.strip() or len(text) > _LONGEST_SPELLING or _AMOUNT.sub("", text).strip():
        return None
    total = Duration()
    for digits, spelling in _AMOUNT.findall(text):
        unit = _UNITS.get(spelling if len(spelling) == 1 else spelling.lower())
        if unit is None:
            return None
        if unit in ("years", "months"):
            one = Duration(months=12 if unit == "years" else 1)
        elif unit in ("weeks", "days"):
            one = Duration(days=7 if unit == "weeks" else 1)
        else:
            one = Duration(milliseconds=MILLISECONDS_IN[unit])
        total = total.plus(one.times(float(digits)))
    return total


def moment_of(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def epoch_milliseconds(day: date) -> float:
    return float(round(moment_of(day).timestamp() * 1000))


def shifted(day: date, by: Duration) -> date:
    months, days = int(by.months), int(by.days)
    moment = _months_later(moment_of(day), months) + timedelta(days)
    rest = Duration(by.months - months, by.days - days, by.milliseconds).length
    if rest:
        return datetime.fromtimestamp(moment.timestamp() + rest / 1000)
    return moment if isinstance(day, datetime) else moment.date()


def _months_later(moment: datetime, months: int) -> datetime:
    return datetime.combine(moved(moment, months, "month"), moment.timetz())


def roughly(milliseconds: float) -> str:
    """A length of time in the one unit that Moment would choose, such as `3 days`."""
    if not math.isfinite(milliseconds):
        return "for ever"
    if abs(milliseconds) < 44_500:
        return "a few seconds"
    for unit, too_many in (("minute", 45), ("hour", 22), ("day", 26), ("month", 11), ("year", math.inf)):
        amount = math.floor(abs(milliseconds) / MILLISECONDS_IN[unit + "s"] + 0.5)
        if amount < too_many:
            break
    return f"{amount} {unit}s" if amount > 1 else "an hour" if unit == "hour" else f"a {unit}"


def formatted(day: date, pattern: str) -> str:
    """With Moment's tokens, in its default locale."""
    if len(pattern) > _LONGEST_SPELLING:
        raise MisfitError(f"a date's format has at most {_LONGEST_SPELLING} characters")
    return format_date(moment_of(day), pattern)
