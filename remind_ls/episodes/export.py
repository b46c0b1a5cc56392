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
    describe_episode,
    episodes_of,
    hidden_from,
    local_time,
    screened,
)
from remind_ls.episodes.storage.writer import now_of
from remind_ls.errors import RemindError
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
        hidden, table = hidden_from(session), store.episodes.concepts
        found = episodes_of(store.episodes.everything(hidden))
        episodes, concepts = [], []
        private = set(map(session.store.files.path, Screen(session.workspace, guarded=True).hidden_file_ids()))
        for episode in found:
            entry = episode.entry
            ours: Json = {
                "chosen_type": entry.chosen_type,
                "given_entities": entry.given_entities,
                "found": entry.found,
            }
            ours |= {"created": entry.created.isoformat(), "private": episode.row.path in private}
            episodes.append(_record(session, describe_episode(session, episode), ours))
        for concept in map(StoredConcept, table.live(hidden) + table.deleted(hidden)):
            note, described = concept.note, describe_concept(session, concept)
            ours = {key: note.state.get(key) for key in ("topic", "authored", "fixed")}
            ours["lead"] = "\n".join(line.text for line in note.of("summary") if line.ours)
            head = ["---", *own, "---"] if (own := own_head(note)) else []
            body = [line.source for line in note.lines if not line.ours and line.role != "head"]
            ours["theirs"] = "\n".join([*head, *body]).strip()
            concepts.append(_record(session, described, ours))
        live = [one for one in episodes if not one["deleted_at"]]
        exported = {
            "version": VERSION,
            "exported_at": local_time(now_of(session)),
            "concepts": concepts,
            "episodes": episodes,
            "entities": list(map(describe_entity, entity_rows(session))),
            "mentions": [{"episode_id": one["id"], "entity_id": name} for one in live for name in one["entity_ids"]],
            "entity_relations": relations_in(session, [one.entry for one in found if not one.entry.deleted]),
        }
    plain: Export = json.loads(json.dumps(exported))  # Tuples become lists, as they would in a file.
    plain["stats"] = episode_stats(session)
    return plain


def write_export(data: Export, file: Path) -> ExportFile:
    """An older export stays whole until this one is."""
    if (file := file.expanduser().resolve()).exists() and not file.is_file():
        raise RemindError(f"cannot write {file}: it is not an ordinary file")
    try:
        write_atomically(file, json.dumps(data, ensure_ascii=False, indent=1).encode())
    except OSError as error:
        raise RemindError(f"cannot write {file}: {error.strerror}") from None
    return {"file": str(file), "episodes": len(data["episodes"]), "concepts": len(data["concepts"])}


def _record(session: Session, described: EpisodeInfo | ConceptInfo, ours: Json) -> Json:
    return {key: one for key, one in described.items() if key not in _LOCAL} | {OURS: screened(session.screen, ours)}
