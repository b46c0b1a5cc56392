"""This package's verbs as methods."""

from remind_ls.api_base import NoteMemory, method
from remind_ls.episodes import deletion, export, imports, listings, tasks
from remind_ls.episodes import ingest as ingesting
from remind_ls.episodes import recall as recalling
from remind_ls.episodes import remember as remembering
from remind_ls.episodes.concepts import update
from remind_ls.episodes.consolidation import by_agent, relations, run
from remind_ls.episodes.entities import entities, inspect_entity
from remind_ls.history import rollback as restoring


class EpisodeMemory(NoteMemory):
    rollback = method(update.keeping_concepts_true(restoring.rollback))
    revert = method(update.keeping_concepts_true(restoring.revert))
    remember = method(remembering.remember)
    recall = method(recalling.recall)
    ingest = method(ingesting.ingest)
    flush_ingest = method(ingesting.flush_ingest)
    end_session = method(ingesting.end_session)
    consolidate = method(run.consolidate)
    reconsolidate = method(run.reconsolidate)
    apply_consolidation = method(by_agent.apply_consolidation)
    extract_relations = method(relations.extract_relations)
    task_add = method(tasks.task_add)
    task_update_status = method(tasks.task_update_status)
    update_episode = method(remembering.update_episode)
    supersede = method(remembering.supersede)
    update_concept = method(update.update_concept)
    delete_episode = method(deletion.delete_episode)
    restore_episode = method(deletion.restore_episode)
    purge_episode = method(deletion.purge_episode)
    delete_concept = method(deletion.delete_concept)
    restore_concept = method(deletion.restore_concept)
    purge_concept = method(deletion.purge_concept)
    purge_all = method(deletion.purge_all)
    import_memory = method(imports.import_memory)
    list_episodes = method(listings.list_episodes)
    list_concepts = method(listings.list_concepts)
    inspect_concept = method(listings.inspect_concept)
    entities = method(entities)
    inspect_entity = method(inspect_entity)
    list_tasks = method(tasks.list_tasks)
    list_specs = method(tasks.list_specs)
    list_plans = method(tasks.list_plans)
    list_deleted = method(deletion.list_deleted)
    pending_work = method(by_agent.pending_work)
    export_memory = method(export.export_memory)
    stats = method(listings.stats)
