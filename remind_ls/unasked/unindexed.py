"""Compile the memory folder into a database that is thrown away, for a hook that finds the index behind it."""

import os
from collections.abc import Iterable, Iterator

from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.reader import read_note
from remind_ls.workspace.compile.recorder import FIRST_COMPILE, Recorder
from remind_ls.workspace.memory.layout import CHANGES, EPISODES, subfolder_of
from remind_ls.workspace.workspace import Workspace

_MOST_BYTES = 100_000


def compile_newest(workspace: Workspace, notes: Iterable[str]) -> None:
    """As many of these notes as a prompt can wait for."""
    with workspace.store.writing(durable=False):
        commit(workspace, list(_newest_notes(workspace, notes)), Recorder(workspace, FIRST_COMPILE))


def _newest_notes(workspace: Workspace, notes: Iterable[str]) -> Iterator[FileState]:
    """Notes of episodes are named after their day. In this order none is read without what has changed it."""
    ranks: dict[str | None, int] = {CHANGES: 2, EPISODES: 1}
    paths = sorted(notes, key=lambda path: (ranks.get(subfolder_of(path), 0), path), reverse=True)
    room = _MOST_BYTES
    for path in paths:
        if room > 0 and not os.path.islink(workspace.locate(path)) and not workspace.ignores(path):
            reading = read_note(workspace.read_request(path), attempts=0)
            if reading.note and reading.data:
                room -= len(reading.data)
                yield FileState(path, reading.note, reading.data)
