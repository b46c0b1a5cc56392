"""Find stored episodes and concepts, and describe them as every front end shows them. Call while `reading`."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from remind_ls.episodes.results import EpisodeInfo, NotePlace
from remind_ls.errors import NotFoundError, UsageError
from remind_ls.store.episodes.concepts import ConceptRow
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.concepts import ConceptNote, read_concept
from remind_ls.syntax.memory_notes.entities import entity_named
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.secrets.detector import MARKER
from remind_ls.syntax.secrets.names import DESCRIPTIONS, is_collection, strength_of
from remind_ls.verbs.items import AMBIGUOUS, WRONG_KIND, Item, concept_id_of, episode_ids_of, find_item
from remind_ls.verbs.session import Session
from remind_ls.workspace.privacy.screen import Screen


class StoredEpisode(NamedTuple):
    entry: EpisodeEntry
    row: EpisodeRow


class StoredConcept:
    def __init__(self, row: ConceptRow) -> None:
        self.id, self.row = row.id, row

    @cached_property
    def note(self) -> ConceptNote:
        return read_concept(self.row.source, name_of(self.row.path))


def name_of(path: str) -> str:
    return posixpath.basename(path).removesuffix(NOTE_SUFFIX)


def hidden_from(session: Session) -> list[int]:
    return session.screen.hidden_file_ids()


def episodes_of(rows: Iterable[EpisodeRow]) -> list[StoredEpisode]:
    return [StoredEpisode(row.read(), row) for row in rows]


def live_episodes(session: Session, ids: Iterable[str], *, even_deleted: bool = False) -> dict[str, StoredEpisode]:
    found = episodes_of(session.store.episodes.by_ids(ids, hidden_from(session)))
    return {episode.entry.id: episode for episode in found if even_deleted or not episode.entry.deleted}


def find_episode(
    session: Session, name: str, *, deleted: bool | None = False, of_type: str | None = None
) -> StoredEpisode:
    """By any name of an item. `deleted` is the state that it must be in, or None for either."""
    what = of_type or "episode"
    item = _item(session, name)
    ids = episode_ids_of(session, item) if item else []
    if item and not ids:
        raise _wrong_kind(session, name, item, what)
    if len(ids) > 1:
        raise UsageError(f"{name} holds several episodes, so give one of these: {', '.join(ids)}", code=AMBIGUOUS)
    rows = session.store.episodes.by_ids(ids, hidden_from(session))
    if not rows:
        lists = {"task": "tasks", "plan": "plans", "spec": "specs"}.get(what, "inspect --episodes")
        message = f"{what} {shorten(name)} not found; `{'deleted' if deleted else lists}` lists the ids"
        raise NotFoundError(message, fields={"name": name})
    (found,) = episodes_of(rows)
    _check_state(name, what, found.entry.id, bool(found.entry.deleted), deleted, "episode")
    if of_type and found.entry.type != of_type:
        raise UsageError(f"{found.entry.id} is not a {of_type}: its type is {found.entry.type}")
    return found


def find_concept(session: Session, name: str, *, deleted: bool | None = False) -> StoredConcept:
    """By any name of it, or of a block in it."""
    item = _item(session, name)
    concept_id = concept_id_of(session, item) if item else None
    if item and not concept_id:
        raise _wrong_kind(session, name, item, "concept")
    rows = session.store.episodes.concepts.by_ids([concept_id], hidden_from(session)) if concept_id else []
    if not rows:
        message = f"concept {shorten(name)} not found; `{'deleted' if deleted else 'inspect'}` lists the ids"
        raise NotFoundError(message, fields={"name": name})
    found = StoredConcept(rows[0])
    _check_state(name, "concept", found.id, bool(found.note.deleted), deleted, "concept")
    return found


def entity_id_of(session: Session, written: str) -> str:
    """A bare name stands for the entity of that name, if there is no such subject."""
    named = entity_named(written)
    if named is None:
        raise UsageError(f"{written!r} is not an entity; write it as type:name, such as tool:redis")
    table = session.store.episodes
    ending = named.id.removeprefix("subject")  # A bare name is read as `subject:name`.
    namesakes = [] if ":" in written else [other for other in table.entity_ids() if other.lower().endswith(ending)]
    known = [row.id for row in table.entities(hidden_from(session), namesakes)]
    return named.id if named.id in known or not known else known[0]


def local_time(time: datetime | float | None) -> str | None:
    if time is None:
        return None
    local = time.astimezone().replace(tzinfo=None) if isinstance(time, datetime) else datetime.fromtimestamp(time)
    return local.isoformat(timespec="seconds")


def screened(screen: Screen, value: Any) -> Any:
    """Any JSON value without its secrets. A key helps to tell one, as in `{"DB_PASSWORD": "hunter22"}`."""
    if not screen.guarded:
        return value
    if isinstance(value, dict):
        return {screen.text(key): _screened_under(screen, key, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [screened(screen, item) for item in value]
    return screen.text(value) if isinstance(value, str) else value


def describe_episode(session: Session, episode: StoredEpisode) -> EpisodeInfo:
    entry, row = episode
    title = entry.found.get("title")
    screen = session.screen
    return {
        "id": entry.id,
        "episode_type": entry.type,
        "content": screened(screen, entry.content),
        "title": screened(screen, title) if isinstance(title, str) else None,
        "entity_ids": screened(screen, entity_ids_of(screen, entry)),
        "metadata": screened(screen, entry.metadata),
        "confidence": entry.confidence,
        "consolidated": bool(row.consolidated),
        "created_at": local_time(entry.created),
        "updated_at": local_time(entry.updated or entry.created),
        "deleted_at": local_time(entry.deleted),
        **place_of(session, row.path, row.line, row.node_id),
    }


def entity_ids_of(screen: Screen, entry: EpisodeEntry) -> list[str]:
    """Without those that were taken from a secret, or are one."""
    if not screen.guarded:
        return [entity.id for entity in entry.entities]
    shown = screen.text(entry.content)
    safe = (entity for entity in entry.entities if entity.name in shown or entity.name not in entry.content)
    return [entity.id for entity in safe if screen.text(entity.name) == entity.name]


def place_of(session: Session, path: str, line: int, node_id: str | None) -> NotePlace:
    place: NotePlace = {"file": path, "line": line + 1, "node_id": node_id}
    if session.workspace.mount.covers(path):
        place["location"] = str(session.workspace.locate(path))
    if session.editor and node_id:
        node = session.store.nodes.get(node_id)
        if node:
            return {**place, **session.editor.locate(node)}
    return place


def _screened_under(screen: Screen, key: str, item: Any) -> Any:
    if isinstance(item, list | tuple):
        return [_screened_under(screen, key, member) for member in item]
    if isinstance(item, dict) and is_collection(key):
        return {
            screen.text(name): _screened_under(screen, name if _is_described(name) else key, member)
            for name, member in item.items()
        }
    shown = screened(screen, item)
    if type(item) in (str, int) and shown == item and screen.text(key) == key:
        for together in (f'{key} = "{item}"', f'"{key}": "{item}"'):
            redacted = screen.text(together)
            marker = MARKER.search(redacted)
            if marker and redacted != together:
                return marker[0]
    return shown


def _is_described(name: str) -> bool:
    """Whether a key in a map of secrets says by itself what its value is."""
    return name.lower() in DESCRIPTIONS or bool(strength_of(name))


def _item(session: Session, name: str) -> Item | None:
    if name:
        with suppress(NotFoundError):
            return find_item(session, name, even_hidden=True)
    return None


def _wrong_kind(session: Session, name: str, item: Item, wanted: str) -> NotFoundError:
    if concept_id_of(session, item):
        actual, verbs = "a concept", "`fetch`, `update-concept` and `forget`"
    elif episode_ids_of(session, item):
        actual, verbs = "an episode", "`fetch`, `update-episode` and `forget`"
    else:
        actual = "a note" if item.is_whole_note else "a block of a note"
        verbs = "`fetch`, `write` and `forget`"
    message = f"{wanted} {shorten(name)} not found: that is {actual}, which {verbs} take"
    return NotFoundError(message, code=WRONG_KIND, fields={"name": name})


def _check_state(name: str, what: str, found_id: str, is_deleted: bool, wanted: bool | None, kind: str) -> None:
    if wanted is not None and is_deleted != wanted:
        state = f"was deleted; `restore-{kind}` brings it back" if is_deleted else "is not deleted"
        raise NotFoundError(f"{what} {found_id} {state}", fields={"name": name})
