"""This package's verbs by their public names, and its work for an idle server."""

from remind_ls.episodes import (
    concepts,
    consolidating,
    delegating,
    deleting,
    entities,
    exporting,
    extracting,
    idling,
    importing,
    ingesting,
    overview,
    recalling,
    remembering,
    tasks,
)
from remind_ls.memory import restoring
from remind_ls.memory.verbs import Verb
from remind_ls.workspace.service import Chore

_READING: dict[str, Verb] = {
    "listEpisodes": overview.list_episodes,
    "listConcepts": overview.list_concepts,
    "inspectConcept": overview.inspect_concept,
    "entities": entities.entities,
    "inspectEntity": entities.inspect_entity,
    "listTasks": tasks.list_tasks,
    "listSpecs": tasks.list_specs,
    "listPlans": tasks.list_plans,
    "listDeleted": deleting.list_deleted,
    "pendingWork": delegating.pending_work,
    "exportMemory": exporting.export_memory,
    "stats": overview.stats,
}
VERBS: dict[str, Verb] = {
    "remember": remembering.remember,
    "recall": recalling.recall,
    "ingest": ingesting.ingest,
    "flushIngest": ingesting.flush_ingest,
    "endSession": ingesting.end_session,
    "consolidate": consolidating.consolidate,
    "reconsolidate": consolidating.reconsolidate,
    "applyConsolidation": delegating.apply_consolidation,
    "extractRelations": extracting.extract_relations,
    "taskAdd": tasks.task_add,
    "taskUpdateStatus": tasks.task_update_status,
    "updateEpisode": remembering.update_episode,
    "supersede": remembering.supersede,
    "updateConcept": concepts.update_concept,
    "deleteEpisode": deleting.delete_episode,
    "restoreEpisode": deleting.restore_episode,
    "purgeEpisode": deleting.purge_episode,
    "deleteConcept": deleting.delete_concept,
    "restoreConcept": deleting.restore_concept,
    "purgeConcept": deleting.purge_concept,
    "purgeAll": deleting.purge_all,
    "rollback": concepts.keeping_concepts_true(restoring.rollback),
    "revert": concepts.keeping_concepts_true(restoring.revert),
    "importMemory": importing.import_memory,
    **_READING,
}
READ_ONLY = frozenset(_READING)
CHORES: tuple[Chore, ...] = (idling.work_when_idle,)
