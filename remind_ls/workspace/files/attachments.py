"""Record where attachments are moved, and work out how to move them back.

An attachment here is whatever history has no bytes of: a picture, an oversized note, an ignored file or folder.
"""

import os
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from remind_ls.errors import ConflictError
from remind_ls.store.history.moves import Move, MoveRow
from remind_ls.text.lines import well_formed
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files.letter_case import is_same_entry
from remind_ls.workspace.workspace import Workspace


def record_moves(workspace: Workspace, moves: Sequence[Move], recorder: Recorder) -> None:
    """Call while `exclusive`, once files or folders have been moved and compiled."""
    store = workspace.store
    attachments = []
    became_notes = []
    renamed = []
    for old, new in (moved for move in moves for moved in _moved_within(workspace, *move)):
        before = store.files.get(old)
        after = store.files.get(new)
        if not (after and store.versions.exists(after.id)):
            attachments.append((old, new, _stamp(workspace.locate(new))))
        elif not (before and store.versions.ever_existed(before.id)):
            became_notes.append(new)
        else:
            renamed.append((before.id, after.id))
    if renamed and recorder.made:
        # The compiler tells a rename by its text, which a short note whose links were mended may not have kept.
        with store.writing():
            store.versions.set_renamed(renamed, recorder.made)
    if attachments or became_notes:
        with store.writing():
            snapshot_id = recorder.snapshot()
            store.moves.add(MoveRow(snapshot_id, *attachment) for attachment in attachments)
            store.files.set_unseen(became_notes, snapshot_id - 1)  # Or a rollback would take them for new files.


def record_editors_moves(workspace: Workspace, moves: Sequence[Move], recorder: Recorder) -> None:
    """The watcher may have seen these first, and an editor reports the moves that we asked it for too."""
    store = workspace.store
    with workspace.exclusive():
        catch_up(workspace, {path for move in moves for path in move}, recorder)
        head = store.history.head_id()
        recorded = [row.destination for row in store.moves.between(head - 1, head)]
        moves = [(old, new) for old, new in moves if not any(_is_in(path, new) for path in recorded)]
        if moves:
            if any(_is_in(path, new) for path in store.versions.changed(head - 1, head) for _, new in moves):
                recorder.made = head  # The notes and their pictures must go back together.
            record_moves(workspace, moves, recorder)


def ways_back(workspace: Workspace, after: int, until: int, written: Collection[str]) -> tuple[list[Move], list[str]]:
    """The moves that undo those of some snapshots, in a workable order, and the files that cannot go back.

    Notes are about to be `written` at some paths, or removed.
    """
    locate, store = workspace.locate, workspace.store
    origins: dict[str, tuple[str, str]] = {}
    for _, source, destination, stamp in store.moves.between(after, until):
        origin, known = origins.pop(source, (source, stamp))
        origins[destination] = origin if known == stamp else source, stamp
    for row in store.moves.between(until, store.history.head_id()):
        if origins.get(row.source, ("", ""))[1] == row.stamp:
            raise ConflictError(f"{row.source} was moved again after snapshot {until}; nothing was changed")
    stamps = {path: _stamp(locate(path)) for path, (origin, _) in origins.items() if path != origin}
    away = sorted(path for path, stamp in stamps.items() if stamp and path not in written)
    waiting = {path: origins[path][0] for path in away if stamps[path] == origins[path][1]}
    moves: dict[str, str] = {}
    taken = set(written)
    while waiting:
        count = len(waiting)
        for path, origin in list(waiting.items()):
            if origin not in taken and (origin in moves or _is_free(locate(origin), locate(path))):
                moves[path] = waiting.pop(path)
                taken.add(origin)
        if len(waiting) == count:
            break
    return list(moves.items()), [path for path in away if path not in moves]


def remove_emptied_folders(workspace: Workspace, paths: Collection[str]) -> None:
    """Those that these files have left, or moving the folder again would put it inside its old self."""
    for folder in sorted({parent for path in paths for parent in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):
            workspace.locate(folder.as_posix()).rmdir()


def _moved_within(workspace: Workspace, old: str, new: str) -> Iterator[Move]:
    """Each file of a moved folder. One that is hidden or ignored counts as a whole."""
    location = workspace.locate(new)
    if location.is_dir() and not location.is_symlink() and workspace.would_list(new, is_folder=True):
        with suppress(OSError):
            for name in sorted(os.listdir(location)):
                yield from _moved_within(workspace, f"{old}/{name}", f"{new}/{name}")
    elif os.path.lexists(location) and well_formed(old + new) == old + new:
        yield old, new


def _stamp(location: Path) -> str:
    """What a move leaves as it was. Empty if nothing is there."""
    try:
        status = location.lstat()
    except OSError:
        return ""
    return "folder" if stat.S_ISDIR(status.st_mode) else f"{status.st_size} {status.st_mtime_ns}"


def _is_free(place: Path, arriving: Path) -> bool:
    if os.path.lexists(place):
        return is_same_entry(place, arriving)
    return next(parent for parent in place.parents if os.path.lexists(parent)).is_dir()


def _is_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
