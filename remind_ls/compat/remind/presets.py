"""Remind's commands and tools that are a choice among our verbs, or two of them in a row."""

from remind_ls.episodes import checkboxes, ingest, listings, remember, tasks
from remind_ls.episodes.entities import entities, inspect_entity
from remind_ls.errors import RemindError
from remind_ls.syntax.memory_notes.entities import EntityTypeName
from remind_ls.syntax.memory_notes.episodes import Priority
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.results import Result
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.embeddings import embed_now, shortfall


def _inspect(
    session: Session,
    concept_id: str | None = None,
    *,
    show_episodes: bool = False,
    limit: int = 10,
    start_date: str | None = None,
    end_date: str | None = None,
) -> Result:
    """List concepts or episodes, or show one concept."""
    if concept_id:
        return listings.inspect_concept(session, concept_id)
    if show_episodes or start_date or end_date:
        return listings.list_episodes(session, start_date=start_date, end_date=end_date, limit=limit)
    return listings.list_concepts(session, limit=limit)


def _entities(
    session: Session, entity_id: str | None = None, *, entity_type: EntityTypeName | None = None, limit: int = 50
) -> Result:
    """List the entities, or show one."""
    if entity_id:
        return inspect_entity(session, entity_id, limit=limit)
    return entities(session, entity_type=entity_type, limit=limit)


def _ingest(session: Session, content: str, *, source: str = "conversation", foreground: bool = False) -> Result:
    """Buffer raw text, such as a conversation. A full buffer is read for what is worth remembering."""
    result = ingest.ingest(session, content, source=source)
    if foreground and result["buffered_characters"]:
        return ingest.flush_ingest(session)
    return result


def _update_task(
    session: Session,
    episode_id: str,
    *,
    content: str | None = None,
    entities: list[str] | None = None,
    priority: Priority | None = None,
    plan_id: str | None = None,
    spec_ids: list[str] | None = None,
    depends_on: list[str] | None = None,
) -> Result:
    """Change a task's text, entities, priority or links."""
    remember.require_task(session, episode_id)
    return remember.update_episode(
        session,
        episode_id,
        content=content,
        entities=entities,
        priority=priority,
        plan_id=plan_id,
        spec_ids=spec_ids,
        depends_on=depends_on,
    )


def _finish_task(session: Session, task_id: str) -> Result:
    """Set a task's status to done, or tick a checkbox that `tasks` lists."""
    if checkboxes.names_a_checkbox(session, task_id):
        return checkboxes.tick(session, [task_id])
    return tasks.task_update_status(session, task_id, "done")


def _embed(session: Session) -> Result:
    """Give episodes and notes the vectors that they lack, where search by meaning is on."""
    if not session.workspace.settings.search.semantic:
        raise RemindError("search by meaning is off; turn on search.semantic, or add --embedding local")
    embed_now(session.workspace)
    problem = shortfall(session.workspace)
    if problem:
        raise RemindError(problem)
    return {"vectors": session.store.vectors.count()}


INSPECT = Verb("inspect", _inspect, "concepts", Effect.READS)
STATUS = Verb("status", listings.episode_stats, "concepts", Effect.READS)
ENTITIES = Verb("entities", _entities, "entities", Effect.READS)
INGEST = Verb("ingest", _ingest, "episodes", Effect.WRITES_FILES, locks_itself=True)
UPDATE_TASK = Verb("task_update", _update_task, "tasks", Effect.WRITES_FILES)
EMBED = Verb("embed_episodes", _embed, "admin", Effect.WRITES_STORE)
FINISH_TASK = Verb("finish_task", _finish_task, "tasks", Effect.WRITES_FILES)
