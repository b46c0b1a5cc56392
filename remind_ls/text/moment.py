"""Dates in the formats of Moment.js, which Obsidian and its plugins use."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from remind_ls.text.dates import WEEKDAYS
from remind_ls.text.english_forms import MONTHS
from remind_ls.text.patterns import lazy_regex

_LITERAL = r"\[(?P<quoted>[^\[]*)\]|\\(?P<escaped>.)"
_TOKEN = lazy_regex(
    rf"{_LITERAL}|(?P<ordinal>DDD|[MDdwWQ])o|YYYY|YY?|GGGG|GG|gggg|gg|M{{1,4}}|D{{1,4}}|d{{1,4}}"
    r"|WW?|ww?|HH?|hh?|kk?|mm?|ss?|S{1,3}|ZZ?|[AaQEeXx]"
)
_SHORTHAND = lazy_regex(rf"{_LITERAL}|LTS?|L{{1,4}}|l{{1,4}}")
# What Moment's shorthands mean in English.
_SHORTHANDS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "LL": "MMMM D, YYYY",
    "LLL": "MMMM D, YYYY h:mm A",
    "LLLL": "dddd, MMMM D, YYYY h:mm A",
    "l": "M/D/YYYY",
    "ll": "MMM D, YYYY",
    "lll": "MMM D, YYYY h:mm A",
    "llll": "ddd, MMM D, YYYY h:mm A",
}
_DAY_AND_MONTH = lazy_regex(r"Do?\.?(?:\[[^\[\]]*\]|\s)+MMM")


class Weeks(NamedTuple):
    """A way to number weeks."""

    first_day: int
    """Monday is 0."""
    in_first_week: int
    """The day of January that is always in week 1."""

    def start(self, day: date) -> date:
        return day - timedelta((day.weekday() - self.first_day) % 7)

    def year_and_number(self, day: date) -> tuple[int, int]:
        # A week is of the year in which this day of it lies.
        deciding = self.start(day) + timedelta(7 - self.in_first_week)
        return deciding.year, (deciding.timetuple().tm_yday + 6) // 7

    def starting_on(self, first_day: int) -> "Weeks":
        """Moment counts `in_first_week` from the week's first day, with Sunday as 0, so that moves along."""
        return Weeks(first_day, self.in_first_week + (first_day + 1) % 7 - (self.first_day + 1) % 7)


ISO_WEEKS = Weeks(0, 4)
# Where Moment departs from Unicode's locale data.
_MOMENTS_WEEKS = {"en-au": Weeks(6, 3), "pt": ISO_WEEKS, "zh-cn": ISO_WEEKS}
_WITH_OTHER_NAMES = ("cs", "pt", "uk", "zh_Hant")
_LOOSELY_KNOWN = lazy_regex(r"MMM|ddd?|\w+o|[Aa]")


class Locale(NamedTuple):
    """The default is Moment's, and not this machine's: a note's name must not depend on who made it."""

    language: str = "en"
    weeks: Weeks = Weeks(6, 1)

    def month(self, number: int, width: Literal["wide", "abbreviated"], *, after_day: bool) -> str:
        if self.language == "en":
            return MONTHS[number - 1][: None if width == "wide" else 3]
        from babel.dates import get_month_names

        return str(get_month_names(width, "format" if after_day else "stand-alone", self.language)[number])

    def weekday(self, number: int, width: Literal["wide", "abbreviated", "short"]) -> str:
        if self.language == "en":
            return WEEKDAYS[number][: {"wide": None, "abbreviated": 3, "short": 2}[width]]
        from babel.dates import get_day_names

        return str(get_day_names(width, "format", self.language)[number])


ENGLISH = Locale()


@lru_cache(maxsize=8)
def locale_named(name: str) -> Locale:
    """For a name such as `de` or `en-gb`. Raises ValueError for an unknown one."""
    # Imported here, since few vaults name a locale.
    import babel

    try:
        found = babel.Locale.parse(name.replace("-", "_"))
        if not found.territory:  # Weeks are a matter of the country.
            likely = babel.core.get_global("likely_subtags").get(found.language, found.language)
            found = babel.Locale.parse(likely)
    except (babel.UnknownLocaleError, ValueError):
        raise ValueError("a locale such as de or en-gb") from None
    weeks = _MOMENTS_WEEKS.get(name.lower().replace("_", "-"), Weeks(found.first_week_day, found.min_week_days))
    return Locale("en" if found.language == "en" else str(found), weeks)


def format_date(moment: datetime, pattern: str, locale: Locale = ENGLISH) -> str:
    """Text in square brackets is literal. `w` counts the locale's weeks, and `W` those of ISO 8601."""
    pattern = _SHORTHAND.sub(lambda found: _SHORTHANDS.get(found[0], found[0]), pattern)

    def value(found: re.Match[str]) -> str:
        if found["quoted"] is not None or found["escaped"]:
            return found["quoted"] or found["escaped"] or ""
        if found["ordinal"]:
            return _ordinal(_number(moment, found["ordinal"], locale), locale)
        return _text(moment, found[0], pattern, locale)

    return _TOKEN.sub(value, pattern)


def has_token(pattern: str, tokens: Sequence[str]) -> bool:
    return any(found[0] in tokens for found in _TOKEN.finditer(pattern))


def unsure_tokens(pattern: str, locale: Locale) -> list[str]:
    """Those that Moment may spell otherwise in this locale, since its abbreviations and ordinals are its own."""
    if locale.language == "en":
        return []
    shorthands = [found[0] for found in _SHORTHAND.finditer(pattern) if found[0] in _SHORTHANDS]
    names = ("MMMM", "dddd") if locale.language.startswith(_WITH_OTHER_NAMES) else ()
    tokens = [found[0] for found in _TOKEN.finditer(pattern)]
    return shorthands + [token for token in tokens if token in names or _LOOSELY_KNOWN.fullmatch(token)]


def _text(moment: datetime, token: str, pattern: str, locale: Locale) -> str:
    match token:
        case "MMMM" | "MMM":
            after_day = bool(_DAY_AND_MONTH.search(pattern))
            return locale.month(moment.month, "wide" if token == "MMMM" else "abbreviated", after_day=after_day)
        case "dddd" | "ddd":
            return locale.weekday(moment.weekday(), "wide" if token == "dddd" else "abbreviated")
        case "dd":
            return locale.weekday(moment.weekday(), "short")
        case "YY" | "GG" | "gg":
            return f"{_number(moment, token, locale) % 100:02}"
        case "DDDD":
            return f"{moment:%j}"
        case "DDD":
            return str(_number(moment, token, locale))
        case "A" | "a":
            half = "am" if moment.hour < 12 else "pm"
            return half.upper() if token == "A" else half
        case "S" | "SS" | "SSS":
            return f"{moment:%f}"[: len(token)]
        case "Z" | "ZZ":
            offset = f"{moment.astimezone():%z}"
            return offset if token == "ZZ" else f"{offset[:3]}:{offset[3:]}"
    return str(_number(moment, token, locale)).zfill(len(token))


def _number(moment: datetime, token: str, locale: Locale) -> int:
    if token == "DDD":
        return moment.timetuple().tm_yday
    if token[0] in "gwGW":
        year, number = (locale.weeks if token.islower() else ISO_WEEKS).year_and_number(moment.date())
        return year if token[0] in "gG" else number
    if token in ("X", "x"):
        return int(moment.timestamp() * (1 if token == "X" else 1000))
    return {
        "Y": moment.year,
        "Q": (moment.month + 2) // 3,
        "M": moment.month,
        "D": moment.day,
        "d": moment.isoweekday() % 7,
        "E": moment.isoweekday(),
        "e": (moment.weekday() - locale.weeks.first_day) % 7,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "k": moment.hour or 24,
        "m": moment.minute,
        "s": moment.second,
    }[token[0]]


def _ordinal(number: int, locale: Locale) -> str:
    if locale.language != "en":
        return f"{number}."
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
