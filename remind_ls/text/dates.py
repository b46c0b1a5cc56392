"""Days as people name them, and dates in the formats that Obsidian's settings use."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import lru_cache

# Not from the locale: a note's name must not depend on who made it.
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DISTANCE = re.compile(
    r"(?P<in>in )?(?P<count>\d{1,4}) (?P<unit>day|week|month)s?(?P<ago> ago)?|(?P<days>[+-]\d{1,4})d?"
)
_TOKEN = re.compile(r"\[([^\]]*)\]|YYYY|YY|GGGG|gggg|M{1,4}|DDDD|Do|DD?|d{1,4}|WW?|ww?|HH?|hh?|mm|ss|[AaQ]")


@lru_cache(maxsize=1)
def named_days(today: date) -> tuple[tuple[str, date], ...]:
    """A bare weekday is its next occurrence, today included. `next` and `last` never mean today."""
    return tuple(_named_days(today))


def _named_days(today: date) -> Iterator[tuple[str, date]]:
    yield from (("today", today), ("tomorrow", today + timedelta(1)), ("yesterday", today - timedelta(1)))
    for number, weekday in enumerate(map(str.lower, _WEEKDAYS)):
        ahead = (number - today.weekday()) % 7
        yield weekday, today + timedelta(ahead)
        yield f"next {weekday}", today + timedelta(ahead or 7)
        yield f"last {weekday}", today + timedelta(ahead - 7)
    for word, sign in (("next", 1), ("last", -1)):
        yield from ((f"{word} {unit}", _moved(today, sign, unit)) for unit in ("week", "month"))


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
        return _moved(today, count if distance["in"] else -count, distance["unit"])
    except (ValueError, OverflowError):
        return None


def format_date(moment: datetime, pattern: str) -> str:
    """With Moment's tokens. Text in square brackets is literal."""
    year, week, _ = moment.isocalendar()
    # Moment's `w` weeks start on Sunday, and the first holds 1 January.
    saturday = moment + timedelta((5 - moment.weekday()) % 7)
    numbers = {
        "M": moment.month,
        "D": moment.day,
        "W": week,
        "w": (saturday.timetuple().tm_yday + 6) // 7,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "Q": (moment.month + 2) // 3,
    }
    month = _MONTHS[moment.month - 1]
    weekday = _WEEKDAYS[moment.weekday()]
    ending = "th" if 11 <= moment.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(moment.day % 10, "th")
    words = {
        "YYYY": f"{moment.year:04}",
        "YY": f"{moment.year % 100:02}",
        "GGGG": str(year),
        "gggg": str(saturday.year),
        "MMMM": month,
        "MMM": month[:3],
        "DDDD": f"{moment:%j}",
        "Do": f"{moment.day}{ending}",
        "dddd": weekday,
        "ddd": weekday[:3],
        "dd": weekday[:2],
        "d": str(moment.isoweekday() % 7),
        "A": "AM" if moment.hour < 12 else "PM",
        "a": "am" if moment.hour < 12 else "pm",
    }

    def value(token: re.Match[str]) -> str:
        if token[1] is not None:
            return token[1]
        return words.get(token[0]) or str(numbers[token[0][0]]).zfill(len(token[0]))

    return _TOKEN.sub(value, pattern)


def _moved(day: date, count: int, unit: str) -> date:
    if unit != "month":
        return day + timedelta(count * (7 if unit == "week" else 1))
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
