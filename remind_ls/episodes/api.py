"""This package's verbs as methods."""

from remind_ls.episodes import (
    concepts,
    consolidating,
    delegating,
    deleting,
    exporting,
    extracting,
    importing,
    ingesting,
    overview,
    recalling,
    remembering,
    tasks,
)
from remind_ls.episodes.entities import entities, inspect_entity
from remind_ls.memory import restoring
from remind_ls.memory.api import NoteMemory, method


class EpisodeMemory(NoteMemory):
    rollback = method(concepts.keeping_concepts_true(restoring.rollback))
    revert = method(concepts.keeping_concepts_true(restoring.revert))
    remember = method(remembering.remember)
    recall = method(recalling.recall)
    ingest = method(ingesting.ingest)
    flush_ingest = method(ingesting.flush_ingest)
    end_session = method(ingesting.end_session)
    consolidate = method(consolidating.consolidate)
    reconsolidate = method(consolidating.reconsolidate)
    apply_consolidation = method(delegating.apply_consolidation)
    extract_relations = method(extracting.extract_relations)
    task_add = method(tasks.task_add)
    task_update_status = method(tasks.task_update_status)
    update_episode = method(remembering.update_episode)
    supersede = method(remembering.supersede)
    update_concept = method(concepts.update_concept)
    delete_episode = method(deleting.delete_episode)
    restore_episode = method(deleting.restore_episode)
    purge_episode = method(deleting.purge_episode)
    delete_concept = method(deleting.delete_concept)
    restore_concept = method(deleting.restore_concept)
    purge_concept = method(deleting.purge_concept)
    purge_all = method(deleting.purge_all)
    import_memory = method(importing.import_memory)
    list_episodes = method(overview.list_episodes)
    list_concepts = method(overview.list_concepts)
    inspect_concept = method(overview.inspect_concept)
    entities = method(entities)
    inspect_entity = method(inspect_entity)
    list_tasks = method(tasks.list_tasks)
    list_specs = method(tasks.list_specs)
    list_plans = method(tasks.list_plans)
    list_deleted = method(deleting.list_deleted)
    pending_work = method(delegating.pending_work)
    export_memory = method(exporting.export_memory)
    stats = method(overview.stats)
