"""Functions on dates and durations."""

from datetime import date

from remind_ls.bases.errors import MisfitError
from remind_ls.bases.signatures import Context, function, method
from remind_ls.bases.times import Duration, Elapsed, formatted, moment_of, read_date, read_duration, roughly

method("format")(formatted)


@function("now")
def _now(context: Context) -> date:
    return context.now


@function("today")
def _today(context: Context) -> date:
    return context.now.date()


@function("date")
def _date(value: str | date) -> date | None:
    if isinstance(value, date):
        return value
    found = read_date(value)
    if found is None and value:
        raise MisfitError(f"{value[:40]!r} is not a date, such as 2026-03-01 or 2026-03-01 14:30:00")
    return found


@function("duration")
def _duration(value: str | Duration) -> Duration:
    found = read_duration(value) if isinstance(value, str) else value
    if found is None:
        raise MisfitError(f'{str(value)[:40]!r} is not a duration, such as "2d" or "1 month"')
    return found


@method("date")
def _day(value: date) -> date:
    return moment_of(value).date()


@method("time")
def _time(value: date) -> str:
    return f"{moment_of(value):%H:%M:%S}"


@method("relative")
def _relative(context: Context, value: date) -> str:
    ahead = Elapsed.between(context.now, value)
    return f"in {roughly(ahead)}" if ahead > 0 else f"{roughly(ahead)} ago"
