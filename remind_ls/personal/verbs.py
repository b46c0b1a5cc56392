"""This package's verbs by their public names, and its work for an idle server."""

from remind_ls.personal import entries
from remind_ls.personal.consolidation.run import consolidate_memory
from remind_ls.personal.consolidation.schedule import consolidate_when_due
from remind_ls.personal.messages import record
from remind_ls.verbs.dispatch import Verb
from remind_ls.workspace.service.loop import Chore

VERBS: dict[str, Verb] = {
    "memory": entries.memory,
    "pinEntry": entries.pin_entry,
    "unpinEntry": entries.unpin_entry,
    "personalFiles": entries.personal_files,
    "context": entries.context,
    "events": entries.events,
    "recordMessage": record.record_message,
    "importMessages": record.import_messages,
    "purgeMessages": record.purge_messages,
    "sessionSearch": record.session_search,
    "consolidateMemory": consolidate_memory,
}
READ_ONLY = frozenset({"personalFiles", "context", "events", "sessionSearch"})
CHORES: tuple[Chore, ...] = (consolidate_when_due,)
