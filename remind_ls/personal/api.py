"""This package's verbs as methods."""

from remind_ls.api_base import NoteMemory, method
from remind_ls.personal import entries
from remind_ls.personal.consolidation import run
from remind_ls.personal.messages import record


class PersonalMemory(NoteMemory):
    memory = method(entries.memory)
    pin_entry = method(entries.pin_entry)
    unpin_entry = method(entries.unpin_entry)
    personal_files = method(entries.personal_files)
    context = method(entries.context)
    events = method(entries.events)
    record_message = method(record.record_message)
    import_messages = method(record.import_messages)
    purge_messages = method(record.purge_messages)
    session_search = method(record.session_search)
    consolidate_memory = method(run.consolidate_memory)
