"""A change to a shared episode, as a record that is added to a note of its own, so that git never has to merge it.

    > - [x] Mend the gate
    >
    > — task · 2026-03-02 09:15:00 +0100 · p1 · by `Ada` · changes `4be07c1d9a3f` · sets `{"status": "done"}`
      · after `{"status": "5d1f0a2c 77f0b3e9"}` · shows `0c1d9a3f 91c2d07e 3fa9c155` ^91c2d07e55ab

It is written like an episode, and shows the text as it then was. `after` names, for each field that it changes, all
the earlier values that its writer had seen. `shows` has digests of what is visible, by which a hand edit is noticed.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from xxhash import xxh32_hexdigest

from remind_ls.syntax.memory_notes.episodes import ID, TYPES, EpisodeEntry, json_object, json_span
from remind_ls.text.patterns import lazy_regex

Fields = dict[str, Any]
"""All that can change about an episode, with each key of its metadata as a field. None stands for no value."""

VISIBLE = ("content", "status", "priority")
DAMAGED = "has a damaged signature, so its change is lost; restore it from git, or delete it and make the change again"
_OWN_FIELDS = ("content", "type", "entities", "confidence", "deleted", "found")
_METADATA = "metadata."
_REMARK = lazy_regex(r"(changes|sets|after|shows) `([^`]+)`")
_STYLE = lazy_regex(r"^\s*[-+]|[\s*_\\]", re.MULTILINE)


class ChangeRecord(NamedTuple):
    record: EpisodeEntry
    """Its own id, time and author, and what it shows."""
    episode_id: str
    sets: Fields
    """A new text is not among these, since the record shows it."""
    after: dict[str, list[str]]
    shows: dict[str, str]


def fields_of(entry: EpisodeEntry) -> Fields:
    return {
        "content": entry.content,
        "type": entry.chosen_type,
        "entities": list(entry.given_entities),
        "confidence": float(entry.confidence),
        "deleted": bool(entry.deleted),
        "found": entry.found,
        **{_field_for(key): value for key, value in entry.metadata.items()},
    }


def changed_fields(old: EpisodeEntry, new: EpisodeEntry) -> list[str]:
    """Those that differ, and those on which a disagreement is settled."""
    before, after = fields_of(old), fields_of(new)
    settled = {disagreement.field for disagreement in old.disagreements if disagreement not in new.disagreements}
    return [field for field in after | before if before.get(field) != after.get(field)] + sorted(settled)


def metadata_in(fields: Fields) -> dict[str, Any]:
    return {field.removeprefix(_METADATA): value for field, value in fields.items() if field not in _OWN_FIELDS}


def digest(field: str, value: Any) -> str:
    """That of a text is the same after a formatter has been over it."""
    written = _STYLE.sub("", value) if field == "content" else json.dumps(value, sort_keys=True)
    return xxh32_hexdigest(written.encode())


def as_entry(record: EpisodeEntry, episode: EpisodeEntry, after: Mapping[str, list[str]]) -> EpisodeEntry:
    """What to write for a change that leaves an `episode` as given. `record` has its own id, time and author."""
    fields = fields_of(episode)
    shown = replace(record, content=episode.content)
    if episode.chosen_type == "task":
        state = {"status": episode.status or "todo", "priority": episode.metadata.get("priority") or "p1"}
        shown = replace(shown, chosen_type="task", metadata=state)
    sets = {field: fields.get(field) for field in after if field != "content"}
    visible = fields_of(shown)
    remarks = (
        f"changes `{episode.id}`",
        *([f"sets {json_span(sets)}"] if sets else []),
        f"after {json_span({field: ' '.join(names) for field, names in after.items()})}",
        f"shows `{' '.join(digest(field, visible.get(field)) for field in VISIBLE)}`",
    )
    return replace(shown, remarks=remarks)


def read_change(record: EpisodeEntry) -> ChangeRecord | None:
    """None if this is no record of a change. A value that its field cannot have is left out."""
    parts = _parts(record)
    if record.deleted or not re.fullmatch(ID, parts.get("changes", "")):
        return None
    sets = json_object(parts.get("sets", "{}")) or {}
    sets = {field: value for field, value in sets.items() if _is_possible(field, value)}
    named = json_object(parts.get("after", "{}")) or {}
    after = {field: str(names).split() for field, names in named.items() if field in sets or field == "content"}
    shows = dict(zip(VISIBLE, parts.get("shows", "").split(), strict=False))
    return ChangeRecord(record, parts["changes"], sets, after, shows)


def is_damaged(record: EpisodeEntry) -> bool:
    """Whether a quote or a task among the records changes less than it says. Plain text there is somebody's remark."""
    change = read_change(record)
    if change is None:
        has_signature = record.signed or "changes `" in record.content
        return not record.deleted and (has_signature or record.chosen_type == "task")
    named = json_object(_parts(record).get("after", "{}"))
    return not named or not named.keys() == change.after.keys() >= change.sets.keys()


def _parts(record: EpisodeEntry) -> dict[str, str]:
    return {found[1]: found[2] for remark in record.remarks if (found := _REMARK.fullmatch(remark))}


def _field_for(key: str) -> str:
    return _METADATA + key if key in _OWN_FIELDS or key.startswith(_METADATA) else key


def _is_possible(field: str, value: Any) -> bool:
    match field:
        case "content":
            return False
        case "type":
            return value is None or value in TYPES
        case "entities":
            return isinstance(value, list) and all(isinstance(name, str) and name for name in value)
        case "confidence":
            return type(value) in (int, float) and 0 <= value <= 1
        case "deleted":
            return isinstance(value, bool)
        case "found":
            return isinstance(value, dict)
    return True
