"""Fill in the variables of a template: those of Obsidian, of its plugins for periodic notes, and of Foam."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from remind_ls.text.dates import WEEKDAYS, moved
from remind_ls.text.moment import Locale, Weeks, format_date

VARIABLE = re.compile(
    rf"(?i:\{{\{{\s*(?P<name>title|date|time|yesterday|tomorrow|month|quarter|year|{'|'.join(WEEKDAYS)})\s*"
    r"(?:(?P<count>[+-]\d{1,5})(?P<unit>[yqmwdhs])\s*)?(?::(?P<format>[^{}]*))?\}\})"
    r"|\$\{?FOAM_(?P<foam>TITLE|DATE_YEAR|DATE_MONTH|DATE_DATE)\b\}?"
)
_FOAM_FORMATS = {"DATE_YEAR": "YYYY", "DATE_MONTH": "MM", "DATE_DATE": "DD"}
_MONTHS_IN = {"y": 12, "q": 3, "month": 1, "quarter": 3, "year": 12}
_SECONDS_IN = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}


class Variables(NamedTuple):
    title: str
    moment: datetime
    locale: Locale
    weeks: Weeks
    date_format: str
    time_format: str
    name_format: str
    """That of the periodic notes' names, so that `[[{{yesterday}}]]` is a link to one."""

    def fill(self, template: str) -> str:
        return VARIABLE.sub(self._value, template)

    def _value(self, found: re.Match[str]) -> str:
        name = (found["name"] or found["foam"]).lower()
        if name == "title":
            return self.title
        if found["foam"]:
            return format_date(self.moment, _FOAM_FORMATS[found["foam"]])
        usual = {"date": self.date_format, "time": self.time_format}.get(name, self.name_format)
        with suppress(ValueError, OverflowError):  # A step beyond the calendar stays as it is written.
            moment = _stepped(self._moment_named(name), int(found["count"] or 0), found["unit"] or "d")
            return format_date(moment, (found["format"] or "").strip() or usual, self.locale)
        return found[0]

    def _moment_named(self, name: str) -> datetime:
        moment = self.moment
        if name in _MONTHS_IN:
            return moment.replace(month=moment.month - (moment.month - 1) % _MONTHS_IN[name], day=1)
        if name.title() in WEEKDAYS:
            start = datetime.combine(self.weeks.start(moment.date()), moment.time())
            return start + timedelta((WEEKDAYS.index(name.title()) - start.weekday()) % 7)
        return moment + timedelta({"yesterday": -1, "tomorrow": 1}.get(name, 0))


def _stepped(moment: datetime, count: int, unit: str) -> datetime:
    """As in Moment, `M` is months and `m` minutes."""
    months = 1 if unit == "M" else _MONTHS_IN.get(unit.lower())
    if months:
        return datetime.combine(moved(moment.date(), count * months, "month"), moment.time())
    return moment + timedelta(seconds=count * _SECONDS_IN[unit.lower()])
