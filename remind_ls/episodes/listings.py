"""Look over what is remembered, without searching."""

from typing import TypedDict

from remind_ls.admin import overview
from remind_ls.episodes.concepts.update import describe_concept
from remind_ls.episodes.entities import entity_rows
from remind_ls.episodes.locks import is_under_way
from remind_ls.episodes.results import EpisodeList, ShownConcept, ShownEpisode
from remind_ls.episodes.shown import describe_episodes, standings_of_sources, with_standing
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    entity_id_of,
    episodes_of,
    find_concept,
    hidden_from,
    live_episodes,
)
from remind_ls.syntax.memory_notes.entities import type_of_entity
from remind_ls.syntax.memory_notes.episodes import TypeName
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.verbs.times import period_of

RECALLS = "recalls"


class ConceptList(TypedDict):
    concepts: list[ShownConcept]
    total: int


class InspectedConcept(ShownConcept):
    episodes: list[ShownEpisode]
    """Those that it was built on."""


class EpisodeStats(TypedDict):
    episodes: int
    episode_types: dict[str, int]
    unconsolidated_episodes: int
    should_consolidate: bool
    concepts: int
    relations: int
    relation_types: dict[str, int]
    entities: int
    entity_types: dict[str, int]
    mentions: int
    buffered_characters: int
    """How much ingested text waits to be read."""
    consolidating: bool
    ingesting: bool
    recall_count: int
    next_decay_at: int | None
    """The `recall_count` at which unused concepts fade next."""


class StatsResult(overview.NoteStats):
    memory: EpisodeStats


@verb(group="episodes", effect=Effect.READS)
def list_episodes(
    session: Session,
    *,
    episode_type: TypeName | None = None,
    entity: str | None = None,
    pending: bool = False,
    start_date: str | None = None,
    end_date: str | None = None,
    limit: int = 10,
) -> EpisodeList:
    """The latest episodes. An `end_date` without a time includes its day."""
    since = period_of(session, "start_date", start_date).start if start_date else None
    until = period_of(session, "end_date", end_date).end if end_date else None
    limit = bounded(limit, 10, 10**9)
    with session.reading() as store:
        hidden = hidden_from(session)
        about = entity_id_of(session, entity) if entity else None
        rows = store.episodes.newest(
            hidden, limit, of_type=episode_type, entity=about, since=since, until=until, pending=pending
        )
        return {"episodes": describe_episodes(session, episodes_of(rows))}


@verb(group="concepts", effect=Effect.READS)
def list_concepts(session: Session, *, limit: int = 10) -> ConceptList:
    """The concepts that changed last."""
    with session.reading() as store:
        table = store.episodes.concepts
        hidden = hidden_from(session)
        rows = table.live(hidden, bounded(limit, 10, 10**9))
        concepts = [describe_concept(session, StoredConcept(row)) for row in rows]
        known = standings_of_sources(session, concepts)
        return {"concepts": [with_standing(concept, known) for concept in concepts], "total": table.count(hidden)}


@verb(group="concepts", effect=Effect.READS)
def inspect_concept(session: Session, concept_id: str) -> InspectedConcept:
    """A concept in full, with the episodes that it was built on."""
    with session.reading():
        concept = describe_concept(session, find_concept(session, concept_id))
        sources = live_episodes(session, concept["source_episodes"]).values()
        known = standings_of_sources(session, [concept])
        return {**with_standing(concept, known), "episodes": describe_episodes(session, sources, known)}


def episode_stats(session: Session) -> EpisodeStats:
    """Counts of episodes, concepts and entities, and of the work that is pending."""
    settings = session.workspace.settings.episodes
    interval = settings.decay.decay_interval
    with session.reading() as store:
        table = store.episodes
        hidden = hidden_from(session)
        types = table.count_by_type(hidden)
        relations = table.concepts.count_links(hidden)
        entities = entity_rows(session)
        pending = table.count_pending(hidden)
        recalls = store.get(RECALLS) or 0
        kinds = [type_of_entity(row.id) for row in entities]
        return {
            "episodes": sum(types.values()),
            "episode_types": types,
            "unconsolidated_episodes": pending,
            "should_consolidate": pending >= settings.consolidation_threshold,
            "concepts": table.concepts.count(hidden),
            "relations": sum(relations.values()),
            "relation_types": relations,
            "entities": len(entities),
            "entity_types": {kind: kinds.count(kind) for kind in sorted(set(kinds))},
            "mentions": sum(row.mentions for row in entities),
            "buffered_characters": table.buffered_characters(),
            "consolidating": is_under_way(session.workspace, "consolidating"),
            "ingesting": is_under_way(session.workspace, "ingesting"),
            "recall_count": recalls,
            "next_decay_at": (recalls // interval + 1) * interval if settings.decay.enabled else None,
        }


@verb(group="admin", effect=Effect.READS)
def stats(session: Session) -> StatsResult:
    """Counts of blocks, links, snapshots and temperatures, and under `memory` those of episodes and concepts."""
    return {**overview.stats(session), "memory": episode_stats(session)}
