"""This package's verbs by their public names, and its work for an idle server."""

from remind_ls.memory.verbs import Verb
from remind_ls.personal import entries, messages
from remind_ls.personal.consolidating import consolidate_memory
from remind_ls.personal.scheduling import consolidate_when_due
from remind_ls.workspace.service import Chore

VERBS: dict[str, Verb] = {
    "memory": entries.memory,
    "pinEntry": entries.pin_entry,
    "unpinEntry": entries.unpin_entry,
    "personalFiles": entries.personal_files,
    "context": entries.context,
    "events": entries.events,
    "recordMessage": messages.record_message,
    "importMessages": messages.import_messages,
    "purgeMessages": messages.purge_messages,
    "sessionSearch": messages.session_search,
    "consolidateMemory": consolidate_memory,
}
READ_ONLY = frozenset({"personalFiles", "context", "events", "sessionSearch"})
CHORES: tuple[Chore, ...] = (consolidate_when_due,)
