"""Remind's Python interface: objects, and None or False for an unknown id, where `Memory` gives JSON or raises."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from remind_ls.api.memory import Memory
from remind_ls.compat.remind import presets, replies
from remind_ls.compat.remind.options import choose_embedding, named_memory
from remind_ls.compat.remind.records import (
    ActivatedConcept,
    Concept,
    ConsolidationResult,
    Entity,
    Episode,
    Relation,
    concept_of,
    consolidation_of,
    entity_of,
    episode_of,
)
from remind_ls.episodes import export, imports
from remind_ls.errors import NotFoundError, UsageError
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.results import Result
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.chat_model import choose_model
from remind_ls.workspace.files.inputs import read_named_file
from remind_ls.workspace.settings.schema import DEFINITIONS
from remind_ls.workspace.settings.sections.models import PROVIDERS

PathLike = str | os.PathLike[str]
_ALL = 10**9
_ALIASES = {
    "decay_enabled": "decay.enabled",
    "decay_interval": "decay.decay_interval",
    "decay_rate": "decay.decay_rate",
}


def create_memory(
    llm_provider: str | None = None,
    embedding_provider: str | None = None,
    db_path: PathLike = "memory",
    *,
    root: PathLike | None = None,
    **settings: Any,
) -> "MemoryInterface":
    """The memory of the workspace at `root`, or around the current folder.

    Any other `db_path` is a memory of its own: a name, a folder, or a database file with its notes beside it.
    """
    database = None
    if root is None and os.fspath(db_path) != "memory":
        path = Path(db_path).expanduser()
        root = named_memory(db_path) if isinstance(db_path, str) else None
        if root is None:
            if path.is_dir():
                root = path
            else:
                root = path.with_name(f"{path.stem}-notes")
                database = path
            root.mkdir(parents=True, exist_ok=True)
    elif os.fspath(db_path) != "memory":
        database = Path(db_path)
    memory = Memory(root, db=database)
    try:
        workspace = memory._session.workspace
        choose_model(workspace, llm_provider, **{name: settings.pop(name) for name in PROVIDERS if name in settings})
        choose_embedding(workspace, embedding_provider)
        if isinstance(settings.get("decay"), Mapping):
            settings |= {f"decay.{name}": value for name, value in settings.pop("decay").items()}
        for name, value in settings.items():
            key = f"episodes.{_ALIASES.get(name, name)}"
            if key not in DEFINITIONS:
                known = [
                    setting.removeprefix("episodes.") for setting in DEFINITIONS if setting.startswith("episodes.")
                ]
                raise UsageError(f"unknown setting {name!r}; there are {', '.join([*known, *PROVIDERS])}")
            workspace.config.override(key, value)
        workspace.reload_settings()
    except BaseException:
        memory.close()
        raise
    return MemoryInterface(memory)


class MemoryInterface:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._workspace = memory, memory._session.workspace

    def close(self) -> None:
        self._memory.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.end_session()

    def remember(
        self,
        content: str,
        metadata: Json | None = None,
        episode_type: str | None = None,
        entities: list[str] | None = None,
        confidence: float = 1.0,
        embed: bool = True,
        replaces: list[str] | None = None,
    ) -> str:
        """Returns the episode's id. It never waits for a model, whatever `embed` says."""
        kind: Any = _plain(episode_type)
        made = self._memory.remember(
            content, episode_type=kind, entities=entities, metadata=metadata, confidence=confidence, replaces=replaces
        )
        return str(made["id"])

    async def recall(
        self,
        query: str | None = None,
        k: int | None = None,
        context: str | None = None,
        entity: str | None = None,
        raw: bool = False,
        episode_k: int | None = None,
        budget: int | None = None,
        as_of: str | None = None,
    ) -> str | list[ActivatedConcept] | list[Episode]:
        self._workspace.background.check_running()
        given = {"query": query, "k": k, "context": context, "entity": entity, "episode_k": episode_k, "budget": budget}
        given["as_of"] = as_of
        session = Session(self._workspace, wording=None if raw else replies.recalled)
        result = await asyncio.to_thread(dispatch.call, session, registry.find("recall"), given)
        if not raw:
            return replies.recalled(result)
        if entity:
            return [episode_of(episode) for about in result["entities"] for episode in about["episodes"]]
        return [
            ActivatedConcept(concept_of(concept), concept["activation"], concept["source"], concept["hops"])
            for concept in result["concepts"]
        ]

    async def consolidate(self, force: bool = False) -> ConsolidationResult:
        return consolidation_of(await asyncio.to_thread(self._memory.consolidate, force=force))

    async def end_session(self) -> ConsolidationResult:
        return consolidation_of(await asyncio.to_thread(self._memory.end_session))

    async def ingest(self, content: str, source: str = "conversation") -> list[str]:
        return list((await asyncio.to_thread(self._memory.ingest, content, source=source))["ids"])

    async def flush_ingest(self) -> list[str]:
        return list((await asyncio.to_thread(self._memory.flush_ingest))["ids"])

    def update_episode(
        self,
        episode_id: str,
        content: str | None = None,
        episode_type: str | None = None,
        entities: list[str] | None = None,
        metadata: Json | None = None,
    ) -> Episode | None:
        given = {"content": content, "episode_type": _plain(episode_type), "entities": entities, "metadata": metadata}
        result = _if_found(self._memory.update_episode, episode_id, **given)
        return episode_of(result) if result else None

    def update_concept(
        self,
        concept_id: str,
        title: str | None = None,
        summary: str | None = None,
        confidence: float | None = None,
        conditions: str | None = None,
        exceptions: list[str] | None = None,
        tags: list[str] | None = None,
        relations: Sequence[Relation | Json] | None = None,
    ) -> Concept | None:
        links = relations and [asdict(link) if isinstance(link, Relation) else link for link in relations]
        given = {"title": title, "summary": summary, "confidence": confidence, "conditions": conditions}
        lists = {"exceptions": exceptions, "tags": tags, "relations": links}
        result = _if_found(self._memory.update_concept, concept_id, **given, **lists)
        return concept_of(result) if result else None

    def delete_episode(self, episode_id: str) -> bool:
        return bool(_if_found(self._memory.delete_episode, episode_id))

    def restore_episode(self, episode_id: str) -> bool:
        return bool(_if_found(self._memory.restore_episode, episode_id))

    def purge_episode(self, episode_id: str) -> bool:
        return bool(_if_found(self._memory.purge_episode, episode_id))

    def delete_concept(self, concept_id: str) -> bool:
        return bool(_if_found(self._memory.delete_concept, concept_id))

    def restore_concept(self, concept_id: str) -> bool:
        return bool(_if_found(self._memory.restore_concept, concept_id))

    def purge_concept(self, concept_id: str) -> bool:
        return bool(_if_found(self._memory.purge_concept, concept_id))

    def get_tasks(
        self, status: str | None = None, entity_id: str | None = None, plan_id: str | None = None, limit: int = 50
    ) -> list[Episode]:
        state: Any = _plain(status)
        listed = self._memory.list_tasks(
            status=state, entity=entity_id, plan_id=plan_id, include_done=True, notes=False, limit=limit
        )
        return list(map(episode_of, listed["tasks"]))

    def update_task_status(self, task_id: str, status: str, reason: str | None = None) -> Episode | None:
        result = _if_found(self._memory.task_update_status, task_id, status=_plain(status), reason=reason)
        return episode_of(result) if result else None

    def get_recent_episodes(self, limit: int = 10) -> list[Episode]:
        return self._episodes(limit=limit)

    def get_episodes_by_type(self, episode_type: str, limit: int = 50) -> list[Episode]:
        return self._episodes(episode_type=_plain(episode_type), limit=limit)

    def get_pending_episodes(self) -> list[Episode]:
        return self._episodes(pending=True, limit=_ALL)[::-1]

    def get_episodes_mentioning(self, entity_id: str) -> list[Episode]:
        return self._episodes(entity=entity_id, limit=_ALL)

    def get_deleted_episodes(self) -> list[Episode]:
        return list(map(episode_of, self._memory.list_deleted(item_type="episodes", limit=_ALL)["episodes"]))

    def get_concept(self, concept_id: str) -> Concept | None:
        result = _if_found(self._memory.inspect_concept, concept_id)
        return concept_of(result) if result else None

    def get_all_concepts(self) -> list[Concept]:
        return list(map(concept_of, self._memory.list_concepts(limit=_ALL)["concepts"]))

    def get_deleted_concepts(self) -> list[Concept]:
        return list(map(concept_of, self._memory.list_deleted(item_type="concepts", limit=_ALL)["concepts"]))

    def get_entity(self, entity_id: str) -> Entity | None:
        result = _if_found(self._memory.inspect_entity, entity_id, show_relations=False, limit=1)
        return entity_of(result) if result else None

    def get_all_entities(self) -> list[Entity]:
        return [entity for entity, _ in self.get_entity_mention_counts()]

    def get_entity_mention_counts(self) -> list[tuple[Entity, int]]:
        return [
            (entity_of(entity), entity["mention_count"]) for entity in self._memory.entities(limit=_ALL)["entities"]
        ]

    def get_stats(self) -> Json:
        self._workspace.background.check_running()
        return dict(dispatch.call(self._memory._session, presets.STATUS, {}))

    def export_memory(self, path: PathLike | None = None) -> export.Export:
        data = self._memory.export_memory()
        if path is not None:
            export.write_export(data, Path(path))
        return data

    def import_memory(self, path_or_data: PathLike | Json) -> imports.ImportResult:
        if isinstance(path_or_data, dict):
            return self._memory.import_memory(path_or_data)
        text = read_named_file(path_or_data, imports.EXPORT_LIMIT)
        return self._memory.import_memory(imports.parse_export(os.fspath(path_or_data), text))

    @property
    def pending_episodes_count(self) -> int:
        return int(self.get_stats()["unconsolidated_episodes"])

    @property
    def should_consolidate(self) -> bool:
        return bool(self.get_stats()["should_consolidate"])

    @property
    def ingest_buffer_size(self) -> int:
        """The characters that wait in the buffer."""
        return int(self.get_stats()["buffered_characters"])

    def _episodes(self, **filters: Any) -> list[Episode]:
        return list(map(episode_of, self._memory.list_episodes(**filters)["episodes"]))


def _plain(value: object) -> object:
    return str(value) if isinstance(value, str) else value


def _if_found(method: Callable[..., Result], item_id: str, **given: object) -> Result | None:
    """That something else is missing, such as a relation's target, is still an error."""
    try:
        return method(item_id, **given)
    except NotFoundError as error:
        if error.fields.get("name") != item_id:
            raise
        return None
