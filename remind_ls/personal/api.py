"""This package's verbs as methods."""

from remind_ls.memory.api import NoteMemory, method
from remind_ls.personal import consolidating, entries, messages


class PersonalMemory(NoteMemory):
    memory = method(entries.memory)
    pin_entry = method(entries.pin_entry)
    unpin_entry = method(entries.unpin_entry)
    personal_files = method(entries.personal_files)
    context = method(entries.context)
    events = method(entries.events)
    record_message = method(messages.record_message)
    import_messages = method(messages.import_messages)
    purge_messages = method(messages.purge_messages)
    session_search = method(messages.session_search)
    consolidate_memory = method(consolidating.consolidate_memory)
