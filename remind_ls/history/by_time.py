"""What an editor needs to go by a time that a person has typed, where it would else list snapshots."""

from datetime import datetime
from math import floor
from typing import TypedDict

from remind_ls.history.comparisons import Sides
from remind_ls.history.moments import moment_of
from remind_ls.history.past import Recorded, past_at
from remind_ls.verbs.declaration import editor_view
from remind_ls.verbs.session import Session
from remind_ls.verbs.times import period_of


class TypedTime(TypedDict):
    time: str
    """In ISO 8601. Unlike `2 hours ago`, it means the same later on."""
    created_at: int
    """The same in seconds since 1970."""
    snapshot_id: int
    """The last one that had been made by then, and 0 before history begins."""


@editor_view()
def moment(session: Session, time: str, *, start: bool = False) -> TypedTime:
    """The second that a time means. For a day or a month that is its last, or with `start` its first."""
    period = period_of(session, "time", time)
    second = floor(period.start if start else period.end - 0.001)
    exact = datetime.fromtimestamp(second).astimezone().isoformat()
    snapshot_id = moment_of(session, "time", exact, start=start).snapshot_id
    return {"time": exact, "created_at": second, "snapshot_id": snapshot_id}


@editor_view()
def note_since(session: Session, file: str, since: str) -> Sides:
    """The two texts of a note that `delta` has compared."""
    history = session.store.history
    path = session.path_of(file)
    with session.store.reading():
        first = history.first()
        past = past_at(session, moment_of(session, "since", since, start=True))
        past = past or Recorded(session, first.id if first else 0)
        now = Recorded(session, history.head_id())
        return {"file": path, "old": past.text(past.name_then(path)), "new": now.text(path)}
