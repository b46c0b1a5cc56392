"""Arguments that name a time."""

from datetime import datetime

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.dates import Period, parse_past
from remind_ls.verbs.session import Session


def period_of(session: Session, argument: str, text: str, *, or_else: str = "") -> Period:
    period = parse_past(text, datetime.fromtimestamp(session.workspace.clock.now()))
    if period is None:
        examples = '2026-03-02, 2026-03-02T09:15, monday or "2 hours ago"'
        raise UsageError(f"{argument} must be {or_else}a date or a time such as {examples}, not {shorten(text)!r}")
    return period


def time_as_of(session: Session, text: str | None) -> float | None:
    """The last moment that an `as_of` covers. A day counts to its end."""
    return period_of(session, "as_of", text).end - 0.001 if text else None
