"""This package's verbs as methods."""

from remind_ls.memory.api import NoteMemory


class PersonalMemory(NoteMemory):
    pass
