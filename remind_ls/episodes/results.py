"""Episodes, concepts and entities as verbs return them. Times are local, as in `2026-03-02T09:15:00`."""

from typing import NotRequired, TypedDict

from remind_ls.verbs.results import EditorLocation, EpisodeLabels, StandingLabels
from remind_ls.verbs.session import Json


class NotePlace(EditorLocation):
    file: str
    line: int
    """Counted from 1."""
    node_id: str | None
    location: NotRequired[str]
    """The file's absolute path, for a note of a git repository's memory, which is not under the root."""


class WriteOutcome(TypedDict):
    snapshot_id: int | None
    """None if nothing was written."""
    unsaved: list[str]
    """The notes whose change waits in an editor's buffer."""


class EpisodeInfo(NotePlace):
    id: str
    episode_type: str
    content: str
    title: str | None
    """The one that a model gave it."""
    entity_ids: list[str]
    metadata: Json
    confidence: float
    consolidated: bool
    created_at: str | None
    updated_at: str | None
    deleted_at: str | None


class ShownEpisode(EpisodeInfo, EpisodeLabels):
    """With who said it, and whether it still holds."""


class WrittenEpisode(ShownEpisode, WriteOutcome):
    """An agent that may not read the episode's note gets only `id`, `snapshot_id` and `unsaved`."""


class EpisodeList(TypedDict):
    episodes: list[ShownEpisode]


class ConceptStatement(TypedDict):
    label: str
    """Such as `Fact`, `Decision` or `Superseded`."""
    text: str
    episode_ids: list[str]


class Contradiction(TypedDict):
    concept_id: str
    evidence: str
    newer_id: NotRequired[str]
    """Where two episodes disagree, this is the later one."""
    older_id: NotRequired[str]


class ConceptRelation(TypedDict):
    type: str
    target_id: str
    target_title: str
    strength: float
    context: str | None


class ConceptSummary(NotePlace):
    id: str
    title: str
    summary: str
    """All that it says: its opening paragraph, then each statement on a line."""
    conditions: str | None
    exceptions: list[str]
    contradictions: list[Contradiction]
    tags: list[str]
    relations: list[ConceptRelation]
    confidence: float
    instance_count: int
    """How many episodes it was built on, and at least 1."""
    source_episodes: list[str]
    entity_ids: list[str]
    decay_factor: float
    """It falls from 1 while the concept is not recalled."""
    access_count: int
    last_accessed: str | None
    created_at: str | None
    updated_at: str | None
    deleted_at: str | None


class ConceptInfo(ConceptSummary):
    lead: str
    """Its opening paragraph."""
    statements: list[ConceptStatement]


class ShownConcept(ConceptInfo, StandingLabels):
    """It has the standing of its sources, if none of them is current."""


class WrittenConcept(ConceptInfo, WriteOutcome):
    """An agent that may not read the concept's note gets only `id`, `snapshot_id` and `unsaved`."""


class EntityInfo(TypedDict):
    id: str
    """As `type:name`, in lower case."""
    type: str
    display_name: str
    mention_count: int
    created_at: str | None


class EntityWithEpisodes(EntityInfo):
    episodes: list[ShownEpisode]


class EntityRelation(TypedDict):
    source_id: str
    target_id: str
    relation_type: str
    strength: float
    source_episode_ids: list[str]
    episode_count: int
