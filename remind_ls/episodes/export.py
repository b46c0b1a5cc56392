"""All episodes and concepts as one JSON object, in version 3 of Remind's format."""

import json
from pathlib import Path
from typing import TypedDict

from remind_ls.episodes.concepts.drafts import own_head
from remind_ls.episodes.concepts.update import describe_concept
from remind_ls.episodes.entities import describe_entity, entity_rows, relations_in
from remind_ls.episodes.listings import EpisodeStats, episode_stats
from remind_ls.episodes.results import ConceptInfo, EntityInfo, EntityRelation, EpisodeInfo
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    StoredEpisode,
    describe_episode,
    episodes_of,
    hidden_from,
    local_time,
    screened,
)
from remind_ls.episodes.storage.writer import now_of
from remind_ls.errors import RemindError
from remind_ls.syntax.memory_notes.seen_code import pieces_of, write_pieces
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.files.atomic import write_atomically
from remind_ls.workspace.privacy.screen import Screen

VERSION = 3
OURS = "remind_ls"
"""The key, in a record, of what Remind's format has no field for."""
_LOCAL = ("file", "location", "line", "node_id", "uri", "range", "statements", "lead", "contradictions")


class EntityMention(TypedDict):
    episode_id: str
    entity_id: str


class Export(TypedDict):
    version: int
    exported_at: str | None
    concepts: list[Json]
    """Each as `inspect_concept` has it, without its place. What only we know of it is under `remind_ls`."""
    episodes: list[Json]
    """Likewise."""
    entities: list[EntityInfo]
    mentions: list[EntityMention]
    entity_relations: list[EntityRelation]
    stats: EpisodeStats


class ExportFile(TypedDict):
    file: str
    episodes: int
    concepts: int


@verb(group="admin", effect=Effect.READS)
def export_memory(session: Session) -> Export:
    """Every episode and concept, deleted ones too, as Remind exports them."""
    with session.reading() as store:
        hidden = hidden_from(session)
        private_paths = set(map(store.files.path, Screen(session.workspace, guarded=True).hidden_file_ids()))
        stored = episodes_of(store.episodes.everything(hidden))
        episodes = [_episode_record(session, episode, episode.row.path in private_paths) for episode in stored]
        concept_rows = store.episodes.concepts.live(hidden) + store.episodes.concepts.deleted(hidden)
        exported = {
            "version": VERSION,
            "exported_at": local_time(now_of(session)),
            "concepts": [_concept_record(session, StoredConcept(row)) for row in concept_rows],
            "episodes": episodes,
            "entities": [describe_entity(row) for row in entity_rows(session)],
            "mentions": [
                {"episode_id": episode["id"], "entity_id": entity_id}
                for episode in episodes
                if not episode["deleted_at"]
                for entity_id in episode["entity_ids"]
            ],
            "entity_relations": relations_in(session, [entry for entry, _ in stored if not entry.deleted]),
        }
    plain: Export = json.loads(json.dumps(exported))  # Tuples become lists, as they would in a file.
    plain["stats"] = episode_stats(session)
    return plain


def write_export(data: Export, file: Path) -> ExportFile:
    """An older export stays whole until this one is."""
    file = file.expanduser().resolve()
    if file.exists() and not file.is_file():
        raise RemindError(f"cannot write {file}: it is not an ordinary file")
    try:
        write_atomically(file, json.dumps(data, ensure_ascii=False, indent=1).encode())
    except OSError as error:
        raise RemindError(f"cannot write {file}: {error.strerror}") from None
    return {"file": str(file), "episodes": len(data["episodes"]), "concepts": len(data["concepts"])}


def _episode_record(session: Session, episode: StoredEpisode, is_private: bool) -> Json:
    entry = episode.entry
    ours = {
        "chosen_type": entry.chosen_type,
        "given_entities": entry.given_entities,
        "found": entry.found,
        "created": entry.created.isoformat(),
        "private": is_private,
        "author": entry.author,
        "branch": entry.branch,
        "commit": entry.commit,
        "code": write_pieces(pieces) if (pieces := pieces_of(entry)) is not None else "",
    }
    return _record(session, describe_episode(session, episode), ours)


def _concept_record(session: Session, concept: StoredConcept) -> Json:
    note = concept.note
    ours = {key: note.state.get(key) for key in ("topic", "authored", "fixed")}
    ours["lead"] = "\n".join(line.text for line in note.of("summary") if line.ours)
    # What a person wrote in the note, as a note of its own.
    own_keys = own_head(note)
    front_matter = ["---", *own_keys, "---"] if own_keys else []
    body = [line.source for line in note.lines if not line.ours and line.role != "head"]
    ours["theirs"] = "\n".join([*front_matter, *body]).strip()
    return _record(session, describe_concept(session, concept), ours)


def _record(session: Session, described: EpisodeInfo | ConceptInfo, ours: Json) -> Json:
    portable = {key: value for key, value in described.items() if key not in _LOCAL}
    return {**portable, OURS: screened(session.screen, ours)}
