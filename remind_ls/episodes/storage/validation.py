"""Check what a caller gives for an episode, before anything is written."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, get_args

from remind_ls.episodes.storage.reader import find_episode, live_episodes, screened
from remind_ls.errors import ConflictError, UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.entities import ENTITY_TYPES, entity_named
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, Priority, Status
from remind_ls.syntax.secrets.detector import with_secrets_back
from remind_ls.text.lines import well_formed
from remind_ls.verbs.session import Json, Session

_LARGEST = 2**20
_LONGEST_ENTITY = 500
_DEEPEST = 50
_CHOICES: dict[str, dict[str, Sequence[str]]] = {
    "task": {"status": get_args(Status), "priority": get_args(Priority)},
    "outcome": {"result": ("success", "failure", "partial"), "prediction_error": ("low", "medium", "high")},
}
_LINKS = {"plan_id": "plan", "spec_ids": "spec", "depends_on": "task"}


def clean_text(session: Session, name: str, text: str, replacing: str = "") -> str:
    """An agent's new text keeps the secrets that were hidden from it in the old one."""
    if not text.strip():
        raise UsageError(f"{name} is empty")
    size = len(text.encode())
    if size > _LARGEST:
        raise UsageError(f"{name} has {size} bytes, and the most is {_LARGEST}", code="too-large")
    screen = session.screen
    text = screen.incoming(text)
    if replacing and screen.guarded:
        restored = with_secrets_back(text, replacing, screen.shapes)
        if restored is None:
            raise ConflictError(f"{name} changes a line that holds a redacted secret; keep that line or leave it out")
        return restored
    return text


def clean_entities(session: Session, given: Iterable[str]) -> tuple[str, ...]:
    """Each as `type:name`, spelled as it was given. A comma separates two."""
    found: dict[str, str] = {}
    for written in (part for text in given for part in text.split(",") if part.strip()):
        named = entity_named(session.screen.incoming(written))
        if named is None or len(written) > _LONGEST_ENTITY or not "".join(written.split()).isprintable():
            types = ", ".join(ENTITY_TYPES)
            raise UsageError(f"{shorten(written)!r} is not an entity; write type:name, with a type out of {types}")
        found.setdefault(named.id, f"{' '.join(named.id.partition(':')[0].split())}:{named.name}")
    return tuple(found.values())


def clean_metadata(session: Session, given: Json) -> Json:
    try:
        text = well_formed(json.dumps(given, ensure_ascii=False, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"metadata must be a JSON object: {error}") from None
    value = json.loads(text)
    if len(text) > _LARGEST or _depth(value) > _DEEPEST:
        raise UsageError(f"metadata may have {_LARGEST} characters and {_DEEPEST} levels at most")
    cleaned: Json = screened(session.screen, value)
    return cleaned


def check_choices(entry: EpisodeEntry, keys: Iterable[str]) -> None:
    """Of these keys of its metadata, those that mean something for its type."""
    for key in keys:
        choices = _CHOICES.get(entry.type, {}).get(key)
        value = entry.metadata.get(key)
        if choices and value is not None and value not in choices:
            raise UsageError(f"{key} must be one of {', '.join(choices)}, not {shorten(repr(value))}")


def linked_ids(entry: EpisodeEntry, key: str) -> list[str]:
    value = entry.metadata.get(key)
    return [linked for linked in (value if isinstance(value, list) else [value]) if isinstance(linked, str) and linked]


def resolve_links(session: Session, task_id: str, metadata: Json) -> Json:
    """The links among this metadata, each by its whole id. Call while `reading`."""
    links: Json = {}
    for key, of_type in _LINKS.items():
        value = metadata.get(key)
        if value:
            names = value if isinstance(value, list) and key != "plan_id" else [value]
            if not all(isinstance(name, str) for name in names):
                raise UsageError(f"{key} must hold the id of a {of_type}, not {shorten(repr(value))}")
            parts = (part.strip() for name in names for part in name.split(",") if part.strip())
            ids = list(dict.fromkeys(find_episode(session, part, of_type=of_type).entry.id for part in parts))
            if key == "plan_id" and len(ids) != 1:
                raise UsageError("a task belongs to one plan")
            links[key] = ids[0] if key == "plan_id" else ids
    _refuse_cycle(session, task_id, links.get("depends_on", []))
    return links


def _refuse_cycle(session: Session, task_id: str, depends_on: list[str]) -> None:
    """A search in breadth. `paths` has the way from the task to each of those reached in the last step."""
    paths = {dependency: [task_id, dependency] for dependency in depends_on}
    seen = set(depends_on)
    while paths:
        if task_id in paths:
            raise UsageError(f"these tasks would wait for each other: {' -> '.join(paths[task_id])}")
        # A deleted task can come back, so it counts here.
        reached = live_episodes(session, paths, even_deleted=True).values()
        paths = {
            dependency: [*paths[task.id], dependency]
            for task, _ in reached
            for dependency in linked_ids(task, "depends_on")
            if dependency not in seen
        }
        seen.update(paths)


def _depth(value: Any) -> int:
    """How deep a JSON value nests. Level by level, since it may be too deep to recurse into."""
    level = [value]
    depth = 0
    while True:
        below: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                below += item.values()
            elif isinstance(item, list):
                below += item
        if not below:
            return depth
        level = below
        depth += 1
