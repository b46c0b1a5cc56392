"""Days and times as people name them."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from remind_ls.text.patterns import lazy_regex

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DISTANCE = lazy_regex(
    r"(?P<in>in )?(?P<count>\d{1,4}) (?P<unit>day|week|month)s?(?P<ago> ago)?|(?P<days>[+-]\d{1,4})d?"
)
_AGO = lazy_regex(r"(?P<count>\d{1,6}|an?) ?(?P<unit>second|minute|hour|day|week|month|year)s? ago")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAY_AND_TIME = lazy_regex(r"(?P<day>.+?)(?: at)? (?P<hour>\d\d?):(?P<minute>\d\d)")
_TO_THE_MINUTE = lazy_regex(r"[t ]\d\d?:\d\d(?![:\d])")


class Period(NamedTuple):
    """In seconds since 1970. The end is no part of it."""

    start: float
    end: float


@lru_cache(maxsize=1)
def named_days(today: date) -> tuple[tuple[str, date], ...]:
    """A bare weekday is its next occurrence, today included. `next` and `last` never mean today."""
    return tuple(_named_days(today))


def _named_days(today: date) -> Iterator[tuple[str, date]]:
    yield from (("today", today), ("tomorrow", today + timedelta(1)), ("yesterday", today - timedelta(1)))
    for number, weekday in enumerate(map(str.lower, WEEKDAYS)):
        ahead = (number - today.weekday()) % 7
        yield weekday, today + timedelta(ahead)
        yield f"next {weekday}", today + timedelta(ahead or 7)
        yield f"last {weekday}", today + timedelta(ahead - 7)
    for word, sign in (("next", 1), ("last", -1)):
        yield from ((f"{word} {unit}", moved(today, sign, unit)) for unit in ("week", "month"))


def parse_day(phrase: str, today: date) -> date | None:
    phrase = " ".join(phrase.lower().split())
    try:
        distance = _DISTANCE.fullmatch(phrase)
        if distance is None:
            return dict(named_days(today)).get(phrase) or date.fromisoformat(phrase)
        if distance["days"]:
            return today + timedelta(int(distance["days"]))
        if bool(distance["in"]) == bool(distance["ago"]):  # `3 days` and `in 3 days ago` have no direction.
            return None
        count = int(distance["count"])
        return moved(today, count if distance["in"] else -count, distance["unit"])
    except (ValueError, OverflowError):
        return None


def parse_past(phrase: str, now: datetime) -> Period | None:
    """The month, day, minute or second that a phrase names, in local time unless it has an offset.

    A bare weekday is its latest occurrence, today included.
    """
    phrase = " ".join(phrase.lower().split())
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"\d{4}-\d\d", phrase):
            first = date.fromisoformat(f"{phrase}-01")
            return Period(_midnight(first), _midnight(moved(first, 1, "month")))
        day = _past_day(phrase, now.date())
        if day:
            return Period(_midnight(day), _midnight(day + timedelta(1)))
        moment = _past_moment(phrase, now)
        if re.search(r":\d\d[.,]\d", phrase):
            return Period(moment, moment + 0.001)
        return Period(int(moment), int(moment) + (60 if _TO_THE_MINUTE.search(phrase) else 1))
    return None


def _past_day(phrase: str, today: date) -> date | None:
    if phrase.title() in WEEKDAYS:
        return today - timedelta((today.weekday() - WEEKDAYS.index(phrase.title())) % 7)
    ago = _AGO.fullmatch(phrase)
    if ago is None or ago["unit"] in _SECONDS:
        return parse_day(phrase, today)
    if ago["unit"] == "year":
        return moved(today, -12 * _count(ago), "month")
    return moved(today, -_count(ago), ago["unit"])


def _past_moment(phrase: str, now: datetime) -> float:
    if phrase == "now":
        return now.timestamp()
    if ago := _AGO.fullmatch(phrase):
        return now.timestamp() - _count(ago) * _SECONDS[ago["unit"]]
    found = _DAY_AND_TIME.fullmatch(phrase)
    if found and (day := _past_day(found["day"], now.date())):
        return datetime.combine(day, time(int(found["hour"]), int(found["minute"]))).timestamp()
    return datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", phrase.upper())).timestamp()


def _count(ago: re.Match[str]) -> int:
    return int(ago["count"]) if ago["count"].isdigit() else 1


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def moved(day: date, count: int, unit: str) -> date:
    if unit != "month":
        return day + timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
