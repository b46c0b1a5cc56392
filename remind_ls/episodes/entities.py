"""Entities: which there are, what mentions them, and how they are related."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TypedDict

from remind_ls.episodes.results import EntityInfo, EntityRelation, EntityWithEpisodes
from remind_ls.episodes.shown import describe_episodes
from remind_ls.episodes.storage.reader import (
    entity_id_of,
    entity_ids_of,
    episodes_of,
    hidden_from,
    local_time,
)
from remind_ls.errors import NotFoundError
from remind_ls.store.episodes.episodes import EntityRow
from remind_ls.syntax.memory_notes.entities import EntityTypeName, entity_named, type_of_entity
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session

_READ_FOR_RELATIONS = 1000
_VERB = re.compile(
    r"(?:\(\))?`?(?: (?:module|service|package|class|function|project))? (?:now |also |currently )?"
    r"(uses|calls|imports|owns|leads|maintains|manages|extends|implements|contains|replaces|wraps|reviews|prefers|wrote"
    r"|(?:depends|relies|runs|works) on|reads from|writes to|belongs to|reports to|talks to|connects to|inherits from"
    r"|is (?:part of|defined in|built (?:on|with)|written in|backed by|owned by|deployed (?:on|to)))"
    r" (?:the |an? )?`?(?:\w+:)?"
)


class EntityList(TypedDict):
    entities: list[EntityInfo]
    total: int


class InspectedEntity(EntityWithEpisodes):
    relations: list[EntityRelation]


@verb(group="entities", effect=Effect.READS)
def entities(session: Session, *, entity_type: EntityTypeName | None = None, limit: int = 50) -> EntityList:
    """The entities that episodes mention, the most mentioned first."""
    with session.reading():
        rows = [row for row in entity_rows(session) if entity_type in (None, type_of_entity(row.id))]
    return {"entities": list(map(describe_entity, rows[: bounded(limit, 50, 10**9)])), "total": len(rows)}


@verb(group="entities", effect=Effect.READS)
def inspect_entity(
    session: Session, entity_id: str, *, show_relations: bool = True, limit: int = 20
) -> InspectedEntity:
    """An entity, with its relations and the latest episodes that mention it."""
    with session.reading() as store:
        rows = entity_rows(session, [entity_id_of(session, entity_id)])
        if not rows:
            raise NotFoundError(f"entity {entity_id} not found; `entities` lists them", fields={"name": entity_id})
        limit = bounded(limit, 20, 10**9)
        about = rows[0].id
        most = max(limit, _READ_FOR_RELATIONS) if show_relations else limit
        episodes = episodes_of(store.episodes.newest(hidden_from(session), most, entity=about))
        relations = relations_in(session, [entry for entry, _ in reversed(episodes)] if show_relations else [])
        return {
            **describe_entity(rows[0]),
            "relations": [link for link in relations if about in (link["source_id"], link["target_id"])],
            "episodes": describe_episodes(session, episodes[:limit]),
        }


def entity_rows(session: Session, ids: list[str] | None = None) -> list[EntityRow]:
    """For an agent, not those that are a secret or a piece of one."""
    table = session.store.episodes
    hidden = hidden_from(session)

    def is_shown(row: EntityRow) -> bool:
        if row.name.isalpha() and len(row.name) < 12 and row.mentions > 1:
            return session.screen.text(row.name) == row.name
        return row.id in entity_ids_of(session.screen, episodes_of(table.newest(hidden, 1, entity=row.id))[0].entry)

    return [row for row in table.entities(hidden, ids) if not session.screen.guarded or is_shown(row)]


def describe_entity(row: EntityRow) -> EntityInfo:
    return {
        "id": row.id,
        "type": type_of_entity(row.id),
        "display_name": row.name,
        "mention_count": row.mentions,
        "created_at": local_time(row.first_at),
    }


def relations_in(session: Session, entries: list[EpisodeEntry]) -> list[EntityRelation]:
    """The strongest first. Each further episode that asserts one makes it stronger."""
    found: dict[tuple[str, str, str], EntityRelation] = {}
    for entry in entries:
        for (source, relation, target), strength in dict(_asserted(entry)).items():
            known = found.get((source, relation, target))
            in_words = f"{source} {relation} {target}"
            if known:
                known["strength"] = round(known["strength"] + min(0.1, 0.2 * (1 - known["strength"])), 4)
                known["source_episode_ids"].append(entry.id)
                known["episode_count"] += 1
            elif session.screen.text(in_words) == in_words:
                found[source, relation, target] = {
                    "source_id": source,
                    "target_id": target,
                    "relation_type": relation,
                    "strength": strength,
                    "source_episode_ids": [entry.id],
                    "episode_count": 1,
                }
    return sorted(found.values(), key=lambda relation: -relation["strength"])


def _asserted(entry: EpisodeEntry) -> Iterator[tuple[tuple[str, str, str], float]]:
    """What a model found, or else each pair of entities with a verb between them."""
    stored = entry.found.get("relations")
    if isinstance(stored, list):
        for relation in stored:
            match relation:
                case [str(source), str(target), str(verb), float(strength) | int(strength)]:
                    first = entity_named(source)
                    second = entity_named(target)
                    if first and second:
                        yield (first.id, verb, second.id), strength
    elif len(entry.entities) > 1:
        text = entry.content.lower()
        mentions = sorted(
            (*found.span(), entity.id)
            for entity in entry.entities
            for found in re.finditer(rf"(?<!\w){re.escape(entity.name.lower())}(?!\w)", text)
        )
        for (_, end, source), (start, _, target) in pairwise(mentions):
            between = _VERB.fullmatch(text, end, start)
            if between and source != target:
                yield (source, between[1].removeprefix("is "), target), 0.5
