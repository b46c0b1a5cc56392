"""The rules by which a task of Obsidian's Tasks plugin comes again, such as `every 2 weeks on Friday`."""

import calendar
import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from remind_ls.text.dates import WEEKDAYS, moved
from remind_ls.text.english_forms import MONTHS
from remind_ls.text.moment import ISO_WEEKS

_RULE = re.compile(
    r"every (?:(?P<count>[1-9]\d{0,2}) )?(?:(?P<unit>day|week|month|year)s?\b|(?P<names>.+?))(?: on (?P<on>.+))?"
)
_PLACE = re.compile(
    r"(?:the )?(?:(?P<number>[1-9]\d?)(?:st|nd|rd|th)\b ?|(?P<word>first|second|third)\b ?)?"
    r"(?P<last>last\b ?)?(?P<weekday>[a-z]+)?"
)
_MOST_YEARS = 30


class _Place(NamedTuple):
    """A day of the month, or one of its Fridays or the like."""

    number: int
    """From the month's end if negative. 0 is any."""
    weekday: int | None

    def holds(self, day: date) -> bool:
        forward, back = day.day, calendar.monthrange(day.year, day.month)[1] - day.day + 1
        if self.weekday is None:
            return self.number in (forward, -back)
        return day.weekday() == self.weekday and self.number in (0, (forward + 6) // 7, -((back + 6) // 7))


def next_day(rule: str, after: date) -> date | None:
    """None for a rule that is not understood, or that never comes true."""
    found = _RULE.fullmatch(" ".join(rule.lower().split()))
    if found is None:
        return None
    count, unit = int(found["count"] or 1), found["unit"]
    try:
        places = [_place(part) for part in _parts(found["on"] or "")]
        months: list[int] = []
        if found["names"] and found["count"]:
            return None
        if found["names"] in ("weekday", "weekdays") and not places:
            unit, places = "week", [_Place(0, weekday) for weekday in range(5)]
        elif found["names"] and found["names"][:3].title() in [name[:3] for name in MONTHS]:
            unit, months = "month", [_index(MONTHS, part) + 1 for part in _parts(found["names"])]
            places = places or [_Place(after.day, None)]
        elif found["names"] and not places:
            unit, places = "week", [_Place(0, _index(WEEKDAYS, part)) for part in _parts(found["names"])]
        elif unit and not places:
            return moved(after, 12 * count, "month") if unit == "year" else moved(after, count, unit)
        if unit != "month" and (unit != "week" or any(place.number for place in places)):
            return None
        for day in (after + timedelta(later) for later in range(1, _MOST_YEARS * 366)):
            is_in_turn = _periods_between(after, day, unit) % count == 0 and (not months or day.month in months)
            if is_in_turn and any(place.holds(day) for place in places):
                return day
    except (ValueError, OverflowError):
        return None
    return None


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r",|\band\b", text) if part.strip()]


def _index(names: Sequence[str], word: str) -> int:
    """A name may be cut to three letters."""
    found = [number for number, name in enumerate(names) if word.title() in (name, name[:3])]
    if not found:
        raise ValueError(word)
    return found[0]


def _place(text: str) -> _Place:
    found = _PLACE.fullmatch(text)
    if found is None:
        raise ValueError(text)
    number = ("first", "second", "third").index(found["word"]) + 1 if found["word"] else int(found["number"] or 0)
    weekday = _index(WEEKDAYS, found["weekday"]) if found["weekday"] else None
    return _Place(-(number or 1) if found["last"] else number, weekday)


def _periods_between(first: date, second: date, unit: str) -> int:
    if unit == "week":
        return (ISO_WEEKS.start(second) - ISO_WEEKS.start(first)).days // 7
    return (second.year - first.year) * 12 + second.month - first.month
