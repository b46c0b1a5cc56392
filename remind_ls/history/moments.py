"""Arguments that name a snapshot, by its id or by a time."""

import re
from typing import NamedTuple

from remind_ls.errors import NotFoundError
from remind_ls.store.history.snapshots import Snapshot
from remind_ls.text.display import when
from remind_ls.verbs.session import Session
from remind_ls.verbs.times import period_of

_ID = re.compile(r"\s*#?(-?[0-9]{1,18})\s*")


class Moment(NamedTuple):
    snapshot_id: int
    """The last one that had been made by then, and 0 before history begins."""
    time: float | None = None
    """None if an id was given."""


def moment_of(session: Session, argument: str, given: int | str, *, start: bool = False) -> Moment:
    """A number is an id. A day or a month means its end, or with `start` the instant before it."""
    if isinstance(given, int):
        return Moment(given)
    if number := _ID.fullmatch(given):
        return Moment(int(number[1]))
    period = period_of(session, argument, given, or_else="a snapshot's id, ")
    edge = period.start if start else period.end
    return Moment(session.store.history.last_before(edge), edge - 0.001)


def snapshot_of(session: Session, argument: str, given: int | str) -> Snapshot:
    """For a verb that needs one that exists."""
    history = session.store.history
    moment = moment_of(session, argument, given)
    snapshot = history.get(moment.snapshot_id)
    if snapshot:
        return snapshot
    first = history.first()
    if moment.time is None or first is None:
        raise NotFoundError(f"snapshot {given} not found; the latest is {history.head_id()}")
    raise NotFoundError(
        f"history begins at {when(first.created_at)}, which is after {given}; `show` reads an older note from git"
    )
