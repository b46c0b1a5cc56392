"""The workspace as it was before files moved, so that their links can be mended after the event."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from remind_ls.notes.refactor.relink import moved_path
from remind_ls.store.history.moves import Move
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Place
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.reader import ReadResult
from remind_ls.workspace.links.relations import register_files, resolve_stale
from remind_ls.workspace.links.resolver import Target, join
from remind_ls.workspace.workspace import Workspace


class PastView(View):
    """Knows each moved file by its old path, and reads it at its new one."""

    def __init__(self, workspace: Workspace, moves: Sequence[Move]) -> None:
        drafts = {}
        for path, draft in workspace.buffers.drafts.items():
            # A saved buffer may be behind its file, and one at an old path is about to be closed.
            if moved_path(moves, path) == path and workspace.leases.is_unsaved(draft, look_again=True):
                old = moved_path(reversed_moves(moves), path)
                drafts[old] = replace(draft, path=old)
        super().__init__(workspace, drafts)
        self._moves = moves

    def _reading(self, path: str) -> ReadResult:
        return super()._reading(moved_path(self._moves, path))

    def _unindexed(self, link: Destination, origin: str) -> Target | None:
        path = join(os.path.dirname(origin), link.name.replace("%20", " "))
        present = moved_path(self._moves, path)
        if present != path and not link.wiki and os.path.exists(self.workspace.locate(present)):
            return Target(path, Place("top", 0), "unindexed")
        return super()._unindexed(link, origin)


def reversed_moves(moves: Sequence[Move]) -> list[Move]:
    return innermost_first([(new, old) for old, new in moves])


def innermost_first(moves: Sequence[Move]) -> list[Move]:
    """`moved_path` takes the first move that matches, so a file must come before the folder that it left."""
    return sorted(moves, key=lambda move: -len(move[0]))


@contextmanager
def before_moves(workspace: Workspace, moves: Sequence[Move]) -> Iterator[PastView]:
    """The index must have caught up with the moves. It is put back for as long as this lasts, for this thread only."""
    store = workspace.store
    view = PastView(workspace, moves)
    back = reversed_moves(moves)
    rows = {path: row for _, new in moves for path, row in store.files.under(new).items()}
    origins = {path: moved_path(back, path) for path in rows}
    entries = {path: FileState(path, None) for path, row in rows.items() if row.hash is not None}
    for path in list(entries):
        old = origins[path]
        note = view.note(old) or view.document(old)
        if note:
            entries[old] = FileState(old, note)

    def move_back() -> None:
        register_files(store, workspace.dialects, origins.values(), rows.keys() - origins.values() - entries.keys())
        commit(workspace, list(entries.values()), None)
        resolve_stale(store, workspace.dialects)

    with store.pretending(move_back):
        yield view
