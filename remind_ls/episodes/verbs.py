"""This package's verbs by their public names, and its work for an idle server."""

from remind_ls.episodes import chores, deletion, entities, export, imports, ingest, listings, recall, remember, tasks
from remind_ls.episodes.concepts import update
from remind_ls.episodes.consolidation import by_agent, relations, run
from remind_ls.history import rollback
from remind_ls.verbs.dispatch import Verb
from remind_ls.workspace.service.loop import Chore

_READING: dict[str, Verb] = {
    "listEpisodes": listings.list_episodes,
    "listConcepts": listings.list_concepts,
    "inspectConcept": listings.inspect_concept,
    "entities": entities.entities,
    "inspectEntity": entities.inspect_entity,
    "listTasks": tasks.list_tasks,
    "listSpecs": tasks.list_specs,
    "listPlans": tasks.list_plans,
    "listDeleted": deletion.list_deleted,
    "pendingWork": by_agent.pending_work,
    "exportMemory": export.export_memory,
    "stats": listings.stats,
}
VERBS: dict[str, Verb] = {
    "remember": remember.remember,
    "recall": recall.recall,
    "ingest": ingest.ingest,
    "flushIngest": ingest.flush_ingest,
    "endSession": ingest.end_session,
    "consolidate": run.consolidate,
    "reconsolidate": run.reconsolidate,
    "applyConsolidation": by_agent.apply_consolidation,
    "extractRelations": relations.extract_relations,
    "taskAdd": tasks.task_add,
    "taskUpdateStatus": tasks.task_update_status,
    "updateEpisode": remember.update_episode,
    "supersede": remember.supersede,
    "updateConcept": update.update_concept,
    "deleteEpisode": deletion.delete_episode,
    "restoreEpisode": deletion.restore_episode,
    "purgeEpisode": deletion.purge_episode,
    "deleteConcept": deletion.delete_concept,
    "restoreConcept": deletion.restore_concept,
    "purgeConcept": deletion.purge_concept,
    "purgeAll": deletion.purge_all,
    "rollback": update.keeping_concepts_true(rollback.rollback),
    "revert": update.keeping_concepts_true(rollback.revert),
    "importMemory": imports.import_memory,
    **_READING,
}
READ_ONLY = frozenset(_READING)
CHORES: tuple[Chore, ...] = (chores.work_when_idle,)
