"""The objects that `create_memory` works with, under Remind's names."""

from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum, auto
from typing import Any, NamedTuple, Self

from remind_ls.verbs.results import Result


class EpisodeType(StrEnum):
    OBSERVATION = auto()
    DECISION = auto()
    QUESTION = auto()
    PREFERENCE = auto()
    META = auto()
    SPEC = auto()
    PLAN = auto()
    TASK = auto()
    OUTCOME = auto()
    FACT = auto()


class TaskStatus(StrEnum):
    TODO = auto()
    IN_PROGRESS = auto()
    DONE = auto()
    BLOCKED = auto()


class EntityType(StrEnum):
    FILE = auto()
    FUNCTION = auto()
    CLASS = auto()
    MODULE = auto()
    PERSON = auto()
    PROJECT = auto()
    TOOL = auto()
    SUBJECT = auto()
    CONCEPT = auto()
    OTHER = auto()


class RelationType(StrEnum):
    IMPLIES = auto()
    SPECIALIZES = auto()
    GENERALIZES = auto()
    PART_OF = auto()
    CAUSES = auto()
    CONTEXT_OF = auto()
    CORRELATES = auto()
    CONTRADICTS = auto()


@dataclass(frozen=True)
class _ResultObject:
    @classmethod
    def _of(cls, result: Result, **read: Any) -> Self:
        values = {field.name: result[field.name] for field in fields(cls)} | read
        times = {
            key: datetime.fromisoformat(value)
            for key, value in values.items()
            if value and key.endswith(("_at", "_accessed"))
        }
        return cls(**values | times)


@dataclass(frozen=True)
class Episode(_ResultObject):
    id: str
    content: str
    episode_type: EpisodeType
    title: str | None
    entity_ids: list[str]
    metadata: dict[str, Any]
    confidence: float
    consolidated: bool
    created_at: datetime
    updated_at: datetime
    deleted_at: datetime | None
    file: str
    line: int


@dataclass(frozen=True)
class Relation:
    type: RelationType
    target_id: str
    strength: float = 0.5
    context: str | None = None


@dataclass(frozen=True)
class Concept(_ResultObject):
    id: str
    title: str
    summary: str
    confidence: float
    instance_count: int
    source_episodes: list[str]
    conditions: str | None
    exceptions: list[str]
    tags: list[str]
    relations: list[Relation]
    decay_factor: float
    access_count: int
    last_accessed: datetime | None
    created_at: datetime | None
    updated_at: datetime | None
    deleted_at: datetime | None
    file: str


@dataclass(frozen=True)
class Entity(_ResultObject):
    id: str
    type: EntityType
    display_name: str
    created_at: datetime


@dataclass(frozen=True)
class ConsolidationResult(_ResultObject):
    episodes_processed: int
    concepts_created: int
    concepts_updated: int
    contradictions_found: int
    created_concept_ids: list[str]
    updated_concept_ids: list[str]
    contradiction_details: list[dict[str, Any]]
    snapshot_id: int | None
    warning: str | None


class ActivatedConcept(NamedTuple):
    concept: Concept
    activation: float
    source: str
    hops: int


def episode_of(result: Result) -> Episode:
    return Episode._of(result, episode_type=EpisodeType(result["episode_type"]))


def concept_of(result: Result) -> Concept:
    links = result["relations"]
    relations = [
        Relation(RelationType(link["type"]), link["target_id"], link["strength"], link["context"]) for link in links
    ]
    return Concept._of(result, relations=relations)


def entity_of(result: Result) -> Entity:
    return Entity._of(result, type=EntityType(result["type"]))


def consolidation_of(result: Result) -> ConsolidationResult:
    return ConsolidationResult._of({"warning": None, **result})
