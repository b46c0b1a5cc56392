"""Look over what is remembered, without searching."""

from datetime import timedelta
from typing import TypedDict

from remind_ls.admin import overview
from remind_ls.episodes.concepts.update import describe_concept
from remind_ls.episodes.entities import entity_rows
from remind_ls.episodes.locks import is_under_way
from remind_ls.episodes.results import ConceptInfo, EpisodeInfo, EpisodeList
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    describe_episode,
    entity_id_of,
    episodes_of,
    find_concept,
    hidden_from,
    live_episodes,
)
from remind_ls.errors import UsageError
from remind_ls.syntax.memory_notes.entities import type_of_entity
from remind_ls.syntax.memory_notes.episodes import TypeName, read_time
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session

RECALLS = "recalls"


class ConceptList(TypedDict):
    concepts: list[ConceptInfo]
    total: int


class InspectedConcept(ConceptInfo):
    episodes: list[EpisodeInfo]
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
    since = _time("start_date", start_date)
    until = _time("end_date", end_date)
    limit = bounded(limit, 10, 10**9)
    with session.reading() as store:
        hidden = hidden_from(session)
        about = entity_id_of(session, entity) if entity else None
        rows = store.episodes.newest(
            hidden, limit, of_type=episode_type, entity=about, since=since, until=until, pending=pending
        )
        return {"episodes": [describe_episode(session, episode) for episode in episodes_of(rows)]}


@verb(group="concepts", effect=Effect.READS)
def list_concepts(session: Session, *, limit: int = 10) -> ConceptList:
    """The concepts that changed last."""
    with session.reading() as store:
        table = store.episodes.concepts
        hidden = hidden_from(session)
        rows = table.live(hidden, bounded(limit, 10, 10**9))
        return {
            "concepts": [describe_concept(session, StoredConcept(row)) for row in rows],
            "total": table.count(hidden),
        }


@verb(group="concepts", effect=Effect.READS)
def inspect_concept(session: Session, concept_id: str) -> InspectedConcept:
    """A concept in full, with the episodes that it was built on."""
    with session.reading():
        concept = describe_concept(session, find_concept(session, concept_id))
        sources = live_episodes(session, concept["source_episodes"]).values()
        return {**concept, "episodes": [describe_episode(session, episode) for episode in sources]}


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
    """Counts of nodes, snapshots, heat and relations, and under `memory` those of episodes and concepts."""
    return {**overview.stats(session), "memory": episode_stats(session)}


def _time(name: str, text: str | None) -> float | None:
    if not text:
        return None
    time = read_time(text)
    if time is None:
        raise UsageError(f"{name} must be a date such as 2026-03-02 or 2026-03-02T09:15, not {text!r}")
    whole = timedelta(days=1) if len(text.strip()) <= 10 else timedelta(seconds=1)
    return time.timestamp() + (whole.total_seconds() if name == "end_date" else 0)
