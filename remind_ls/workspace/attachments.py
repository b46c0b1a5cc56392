"""Record where attachments are moved, and work out how to move them back."""

import os
from collections.abc import Collection, Iterable

from remind_ls.store.moves import Move
from remind_ls.workspace.recording import Recorder
from remind_ls.workspace.workspace import Workspace


def record_moves(workspace: Workspace, moves: Iterable[Move], recorder: Recorder) -> None:
    """Call after files or folders were moved, while `exclusive`. Notes need no record: they have versions."""
    store, root = workspace.store, workspace.root.path
    known = store.moves.latest()  # An editor also reports the moves that it made for us.
    files = ((path, new + path[len(old) :]) for old, new in moves for path in store.moves.unversioned(old))
    if made := [move for move in files if move not in known and os.path.lexists(root / move[1])]:
        with store.writing():
            store.moves.add(recorder.snapshot(), made)


def ways_back(workspace: Workspace, after: int, until: int, busy: Collection[str]) -> tuple[list[Move], list[str]]:
    """The moves that undo those of some snapshots, in a workable order, and the files whose old place is taken.

    Notes are about to be written at the `busy` paths.
    """
    root = workspace.root.path
    origins: dict[str, str] = {}
    for snapshot_id, source, destination in workspace.store.moves.after(after):
        if snapshot_id <= until or source in origins:
            origins[destination] = origins.pop(source, source)
    waiting = {
        path: origin
        for path, origin in origins.items()
        if path != origin and path not in busy and os.path.lexists(root / path)
    }
    moves: dict[str, str] = {}
    taken = set(busy)

    def is_free(origin: str, path: str) -> bool:
        if origin in taken:
            return False
        # Where case is ignored, a name in another case is the same file.
        is_itself = (
            origin.lower() == path.lower() and os.path.exists(root / origin) and (root / origin).samefile(root / path)
        )
        return origin in moves or is_itself or not os.path.lexists(root / origin)

    while waiting:
        before = len(waiting)
        for path, origin in sorted(waiting.items()):
            if is_free(origin, path):
                moves[path] = waiting.pop(path)
                taken.add(origin)
        if len(waiting) == before:
            break
    return list(moves.items()), sorted(waiting)
