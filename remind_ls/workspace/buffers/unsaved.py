"""Put the text of open buffers into the store, for `Store.pretending`."""

from collections.abc import Callable

from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.links.relations import resolve_stale
from remind_ls.workspace.workspace import Workspace


def saving_of_buffers(workspace: Workspace) -> Callable[[], None] | None:
    """What stores them as if they were saved, or None if the store has the same text."""
    entries = View(workspace).unsaved_entries()

    def save() -> None:
        commit(workspace, entries, None)
        resolve_stale(workspace.store, workspace.dialects)

    return save if entries else None
