"""The notes of days, weeks, months, quarters and years: where they lie, by our settings or else the vault's."""

import os
import posixpath
import re
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple, get_args

from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.text.dates import WEEKDAYS, moved
from remind_ls.text.moment import ENGLISH, ISO_WEEKS, Locale, format_date, has_token, locale_named
from remind_ls.workspace.settings import obsidian
from remind_ls.workspace.workspace import Workspace

Period = Literal["day", "week", "month", "quarter", "year"]
PERIODS: tuple[Period, ...] = get_args(Period)
ADJECTIVES = {"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly"}
_FORMATS = {"day": "YYYY-MM-DD", "week": "gggg-[W]ww", "month": "YYYY-MM", "quarter": "YYYY-[Q]Q", "year": "YYYY"}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_RECOGNISED = 400


class _Setup(NamedTuple):
    folder: str = ""
    format: str = ""
    template: str = ""


class PeriodicNotes:
    """The notes of one kind of period."""

    def __init__(self, workspace: Workspace, period: Period = "day") -> None:
        from_plugin = _from_periodic_notes(workspace, period)
        theirs = from_plugin or _from_other_plugins(workspace, period)
        ours = getattr(workspace.settings, ADJECTIVES[period], None)
        self._root = workspace.root.path
        self.period = period
        self.folder: str = ours.folder if ours and ours.folder is not None else theirs.folder
        self.format: str = (ours and ours.format) or theirs.format or _FORMATS[period]
        self.template: str = (ours and ours.template) or theirs.template
        self.is_set_up = period == "day" or bool(from_plugin or any(theirs) or (ours and (ours.folder or ours.format)))
        self.is_from_plugin = bool(from_plugin) or period != "day"
        """Whether a community plugin would fill the template, and not Obsidian itself."""
        self.locale = vault_locale(workspace)
        self.weeks = ISO_WEEKS if has_token(self.format, ("W", "WW", "Wo")) else self.locale.weeks
        self.segments = self.format.count("/") + 1
        self.now = datetime.fromtimestamp(workspace.clock.now())

    def start(self, day: date) -> date:
        """The first day of the period that holds a day."""
        if self.period == "day":
            return day
        if self.period == "week":
            return self.weeks.start(day)
        return date(day.year, day.month - (day.month - 1) % _MONTHS_IN[self.period], 1)

    def later(self, day: date, count: int) -> date:
        """The start of the period that lies `count` after a day's."""
        if self.period in _MONTHS_IN:
            return moved(self.start(day), count * _MONTHS_IN[self.period], "month")
        return moved(self.start(day), count, self.period)

    def moment(self, day: date) -> datetime:
        return datetime.combine(self.start(day), self.now.time())

    def path(self, day: date) -> str:
        return self._path_on(self.start(day))

    def find(self, day: date) -> str:
        """As `path`, unless the note is there under a later day's name, as with `YYYY/MM/[W]ww` at a month's end."""
        start = self.start(day)
        paths = [self._path_on(start + timedelta(later)) for later in range(7 if self.period == "week" else 1)]
        return next((path for path in paths if os.path.lexists(self._root / path)), paths[0])

    def _path_on(self, day: date) -> str:
        name = format_date(datetime.combine(day, self.now.time()), self.format, self.locale).strip("/")
        return posixpath.join(self.folder, name.removesuffix(NOTE_SUFFIX)) + NOTE_SUFFIX

    def day_named(self, name: str) -> date | None:
        """The start of the nearest period, within about a year from now, whose note a link of this name means."""
        if not re.search(r"\d", name):
            return None
        today = self.now.date()
        days = (today + timedelta(away) for away in sorted(range(-_DAYS_RECOGNISED, _DAYS_RECOGNISED), key=abs))
        starts = dict.fromkeys(map(self.start, days))
        return next((day for day in starts if f"/{self.path(day)}".endswith(f"/{name}")), None)


def vault_locale(workspace: Workspace) -> Locale:
    """Calendar keeps the locale and the week's start in its own file, and Periodic Notes 1.0 in the app's."""
    calendar = obsidian.plugin_settings(workspace, "calendar")
    sources = [*([calendar] if calendar else []), obsidian.read_settings(workspace, "app")]
    ours = workspace.settings.daily.locale
    locale = locale_named(ours) if ours else next(filter(None, map(_locale_in, sources)), ENGLISH)
    for source in sources:
        first_day = source.text("weekStart").title()
        if first_day in WEEKDAYS:
            return locale._replace(weeks=locale.weeks.starting_on(WEEKDAYS.index(first_day)))
        if first_day not in ("", "Locale"):
            source.complain("weekStart", "a day such as monday")
    return locale


def _locale_in(source: obsidian.VaultSettings) -> Locale | None:
    name = source.text("localeOverride")
    try:
        return None if name in ("", "system-default") else locale_named(name)
    except ValueError as error:
        source.complain("localeOverride", str(error))
        return None


def _from_periodic_notes(workspace: Workspace, period: Period) -> _Setup | None:
    plugin = obsidian.plugin_settings(workspace, "periodic-notes")
    if plugin is None:
        return None
    sets = [plugin.part(found) for found in plugin.items("calendarSets")]  # Since its version 1.0.
    active = next((found for found in sets if found.get("id") == plugin.get("activeCalendarSet")), None)
    chosen = plugin.part(active.get(period) if active else plugin.get(ADJECTIVES[period]))
    if not chosen.switch("enabled"):
        return None
    return _Setup(chosen.path("folder"), chosen.text("format"), chosen.path("templatePath" if active else "template"))


def _from_other_plugins(workspace: Workspace, period: Period) -> _Setup:
    if period == "day":
        core = obsidian.read_settings(workspace, "daily-notes")
        return _Setup(core.path("folder"), core.text("format"), core.path("template"))
    calendar = obsidian.plugin_settings(workspace, "calendar") if period == "week" else None
    if calendar is None:
        return _Setup()
    return _Setup(
        calendar.path("weeklyNoteFolder"), calendar.text("weeklyNoteFormat"), calendar.path("weeklyNoteTemplate")
    )
