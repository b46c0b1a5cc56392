"""What an episode is now, given how it was first written and the records of changes to it.

Each field is merged by itself. A value holds unless a record names it as one that it replaces, so neither clocks nor
the order of merges decide anything. Where several different values hold, their writers disagree. A value's name follows
from the value and from what it replaces, so two people who make the same change have made one.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple, get_args

from xxhash import xxh32_hexdigest

from remind_ls.syntax.memory_notes.changes import ChangeRecord, digest, fields_of, metadata_in
from remind_ls.syntax.memory_notes.episodes import (
    Disagreement,
    EpisodeEntry,
    Priority,
    Side,
    Status,
)

SUCCESSOR = "superseded_by"
_OF_STATUS = {"blocked_reason": "blocked", "completed_at": "done"}
# These only go with another change, or are a model's work. The latest counts.
_BOOKKEEPING = ("found", "blocked_reason")


class _Value(NamedTuple):
    name: str
    side: Side
    by_hand: bool = False
    over: str = ""
    """For a hand edit of a record, the digest of what stood there."""


class FieldHistory:
    """All values that an episode's fields have had. There are two `originals` while git has a conflict over it."""

    def __init__(self, originals: Sequence[tuple[EpisodeEntry, str]], changes: Sequence[ChangeRecord]) -> None:
        """Each original comes with the label of its side in the conflict."""
        self._original = originals[0][0]
        self._values: dict[str, list[_Value]] = defaultdict(list)
        self._replaced: dict[str, set[str]] = defaultdict(set)
        self._originals = [(fields_of(entry), entry, label) for entry, label in originals]
        edits = (change.record.created for change in changes if change.after.keys() != {"found"})
        self._last_change = max(edits, default=None, key=_order_of_time)
        for change in changes:
            for field, names in change.after.items():
                self._replaced[field].update(names)
            for field, value in _values_in(change):
                self._values[field].append(value)

    def names(self, field: str) -> list[str]:
        """What a record that changes this field now comes after."""
        return sorted({value.name for value in self._all(field)} | self._replaced[field])

    def merged(self, outcome_of: Callable[[str], str | None] = lambda successor: successor) -> EpisodeEntry:
        """`outcome_of` says which episode holds in place of a successor today, or None if that was deleted."""
        first = self._original
        fields = fields_of(first)
        deleted = first.deleted
        disagreements = []
        for field in sorted(set(self._values).union(*(written for written, _, _ in self._originals))):
            sides = self.sides(field)
            if field == SUCCESSOR and len(sides) > 1:
                sides = _still_apart(sides, outcome_of)
            fields[field] = sides[0].value
            if sides[0].value is None and field in self._values and field != "type":
                del fields[field]
            if field == "deleted":
                deleted = sides[0].time if sides[0].value else None
            if len(sides) > 1 and field not in _BOOKKEEPING and not field.endswith("_at"):
                disagreements.append(Disagreement(field, tuple(sides)))
        metadata = metadata_in(fields)
        if fields["type"] == "task":
            metadata = _as_task(metadata)
        return replace(
            first,
            content=fields["content"],
            chosen_type=fields["type"],
            given_entities=tuple(fields["entities"]),
            confidence=fields["confidence"],
            found=fields["found"],
            metadata=metadata,
            deleted=deleted,
            updated=max(filter(None, (first.updated, self._last_change)), default=None),
            disagreements=tuple(disagreements),
        )

    def sides(self, field: str) -> list[Side]:
        """The different values that hold, with the one to show first."""
        everything = self._all(field)
        held = [value for value in everything if value.name not in self._replaced[field]] or everything
        edits = [value for value in held if value.by_hand]
        held = [value for value in held if value.by_hand or not any(_overtakes(field, e, value) for e in edits)]
        held.sort(key=lambda value: _rank(field, value), reverse=True)
        distinct: dict[str, Side] = {}
        for value in held:
            distinct.setdefault(digest(field, value.side.value), value.side)
        return list(distinct.values())

    def _all(self, field: str) -> list[_Value]:
        values = list(self._values.get(field, ()))
        for fields, entry, label in self._originals:
            value = fields.get(field)
            time = (entry.deleted if field == "deleted" else None) or entry.updated or entry.created
            # A record names the original's value. If none names this one, it was put there since, by hand.
            by_hand = bool(self._replaced[field]) and len(self._originals) == 1
            values.append(_Value(_name(field, digest(field, value), []), Side(value, "", label, time), by_hand))
        return values


def write_merged(entry: EpisodeEntry) -> str:
    """What the index keeps beside the lines of a merged episode, which cannot say it."""
    disagreements = [
        [field, [[value, author, branch, time.isoformat()] for value, author, branch, time in sides]]
        for field, sides in entry.disagreements
    ]
    return json.dumps([entry.signed, entry.conflicted_file, disagreements])


def read_merged(entry: EpisodeEntry, text: str) -> EpisodeEntry:
    signed, conflicted_file, stored = json.loads(text)
    disagreements = tuple(
        Disagreement(field, tuple(Side(value, by, on, datetime.fromisoformat(at)) for value, by, on, at in sides))
        for field, sides in stored
    )
    return replace(entry, signed=signed, conflicted_file=conflicted_file, disagreements=disagreements)


def _values_in(change: ChangeRecord) -> Iterator[tuple[str, _Value]]:
    record = change.record
    visible = fields_of(record)
    edited = {field for field, shown in change.shows.items() if digest(field, visible.get(field)) != shown}
    for field, names in change.after.items():
        value = record.content if field == "content" else change.sets[field]
        if field != "content" or field not in edited:
            side = Side(value, record.author, record.branch, record.created)
            yield field, _Value(_name(field, digest(field, value), names), side)
    for field in edited:
        value = visible.get(field)
        if value is not None:
            name = _name(field, digest(field, value), [record.id])
            yield field, _Value(name, Side(value, "", "", record.created), True, change.shows[field])


def _name(field: str, value_digest: str, after: list[str]) -> str:
    return xxh32_hexdigest(" ".join([field, value_digest, *after]).encode())


def _overtakes(field: str, edit: _Value, other: _Value) -> bool:
    """A hand edit does not say what its writer had seen. It replaces what it was typed over, and a tick ends work."""
    is_tick = field == "status" and edit.side.value == "done" and other.side.value != "blocked"
    return is_tick or edit.over == digest(field, other.side.value)


def _rank(field: str, value: _Value) -> tuple[object, ...]:
    """What keeps an episode in sight comes first, so that the disagreement is seen. The rest only breaks ties."""
    side = value.side
    hides = side.value == "done" if field == "status" else field == "deleted" and side.value
    return not hides, value.by_hand, _order_of_time(side.time), json.dumps(side.value), side.author, side.branch


def _order_of_time(time: datetime) -> tuple[datetime, str]:
    return time, time.isoformat()


def _still_apart(sides: list[Side], outcome_of: Callable[[str], str | None]) -> list[Side]:
    """Two successors are no longer at odds once one has replaced the other, or is deleted."""
    apart: dict[str, Side] = {}
    for side in sides:
        outcome = outcome_of(side.value) if isinstance(side.value, str) else json.dumps(side.value)
        if outcome is not None and (outcome not in apart or outcome == side.value):
            apart[outcome] = side
    return list(apart.values()) or sides[:1]


def _as_task(metadata: dict[str, Any]) -> dict[str, Any]:
    status = metadata["status"] if metadata.get("status") in get_args(Status) else "todo"
    priority = metadata["priority"] if metadata.get("priority") in get_args(Priority) else "p1"
    fitting = {key: value for key, value in metadata.items() if _OF_STATUS.get(key, status) == status}
    return fitting | {"status": status, "priority": priority}
