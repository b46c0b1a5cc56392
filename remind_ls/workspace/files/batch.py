"""Change several files as one: all of them or none, and never over bytes that history lacks.

The steps go into a journal first, and each is counted when it is done. `recovery.py` reads both after a crash.
"""

import os
import posixpath
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from remind_ls.errors import ConflictError, RemindError
from remind_ls.limits import LimitError, read_limited
from remind_ls.store.history.journal import PendingWrite
from remind_ls.store.history.moves import Move
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.text.merge import without_change
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.reader import parse_note
from remind_ls.workspace.compile.recorder import OUTSIDE, Recorder
from remind_ls.workspace.files import safe_write
from remind_ls.workspace.files.attachments import record_moves
from remind_ls.workspace.files.safe_write import FileChangedError
from remind_ls.workspace.memory import sharing
from remind_ls.workspace.memory.conflicted import conflict_in, is_conflicted
from remind_ls.workspace.workspace import Workspace

CHANGED_ON_DISK = "changed-on-disk"
"""The code of the error when another program got to a file first. Planning the change again may then succeed."""
_MOST_OPEN_FILES = 64


class FileChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    """None on either side means no file."""


def read_bytes(workspace: Workspace, path: str) -> bytes | None:
    try:
        return read_limited(workspace.locate(path), workspace.settings.compile.max_file_size)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise RemindError(f"cannot read {path}: {error.strerror}") from error
    except LimitError as error:
        raise RemindError(f"cannot read {path}: {error}") from None


def check_writable(workspace: Workspace, changes: Sequence[FileChange]) -> None:
    for change in changes:
        location = real_location(workspace, change.path)
        if read_bytes(workspace, change.path) != change.before:
            raise _changed_meanwhile(change.path)
        _refuse_conflicted(workspace, change.path)
        if change.before is not None and not (os.access(location, os.W_OK) and location.stat().st_mode & 0o222):
            raise RemindError(f"{change.path} is read-only; nothing was written")


def write_files(
    workspace: Workspace, changes: Sequence[FileChange], recorder: Recorder, moves: Sequence[Move] = ()
) -> None:
    """Make all of the changes and then the moves, or none, and compile them. Call while `exclusive`."""
    store = workspace.store
    if store.writes.pending():
        raise ConflictError("an interrupted write is about to be dealt with; try again", code=CHANGED_ON_DISK)
    check_writable(workspace, changes)
    if _record_outside_edits(workspace, changes) and recorder.made != store.history.head_id():
        recorder.made = None  # A file's versions must be in order, so what follows is a later snapshot.
    touched = paths_of(changes, moves)
    changes, renames = _with_renames(workspace, _one_change_per_file(workspace, changes))
    moves = [*renames, *moves]
    origin = recorder.message, recorder.author
    journal = [PendingWrite(change.path, hash_of(change.before), change.after, *origin) for change in changes]
    journal += [PendingWrite(old, None, None, *origin, moved_to=new) for old, new in moves]
    with _finishing_before_interrupt(workspace):
        with store.writing():
            store.writes.begin(journal, store.history.head_id())
        with closing(_Batch(workspace)) as batch:
            try:
                batch.run(changes, moves)
            except (OSError, RemindError, FileChangedError) as error:
                left = undo(workspace, batch.changed, batch.moved)
                left = _undo_beside_edits(workspace, batch.changed, left)
                clear_journal(workspace)
                raise _failure(batch.current, error, left) from error
        catch_up(workspace, touched, recorder)
        record_moves(workspace, moves, recorder)
        clear_journal(workspace, durable=False)  # If a power cut brings it back, its steps are found done.


@contextmanager
def _finishing_before_interrupt(workspace: Workspace) -> Iterator[None]:
    """Hold Ctrl+C back, so that it leaves no write half done. A second one goes through."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    was_interrupted = False

    def hold_back(_number: int, _frame: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, hold_back)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if was_interrupted:
        workspace.listener.message("warning", "the write had begun when it was interrupted, so it was finished first")
        raise KeyboardInterrupt


def change_file(workspace: Workspace, change: FileChange) -> BinaryIO | None:
    """Raises `FileChangedError` unless the file holds `before`. The caller closes the old file, if one is returned."""
    path, before, after = change
    with sharing.changing(workspace.mount, path):
        location = real_location(workspace, path)
        if after is None:
            return None if before is None else safe_write.remove(workspace.locate(path), before)
        if before is None:
            former = workspace.store.files.get(path)  # A file that comes back has the permissions that it had.
            safe_write.create(location, after, former.mode if former else None)
            return None
        return safe_write.replace(location, before, after)


def move_file(workspace: Workspace, old: str, new: str) -> None:
    """A symlink is moved itself, not the file that it leads to."""
    mount = workspace.mount
    if mount.source is not None and mount.name in (old, new):
        raise RemindError("it is the memory of every worktree; the setting agents.folder gives it another name")
    for file in sharing.files_under(mount.shared_copy(old) if mount.covers(old) else None, old):
        _refuse_conflicted(workspace, file)
    sharing.follow_move(mount, old, new)
    with sharing.changing(mount, old, new):
        old_location, new_location = (
            mount.in_repository(path)
            if mount.covers(path)
            else real_location(workspace, posixpath.dirname(path)) / posixpath.basename(path)
            for path in (old, new)
        )
        safe_write.move(old_location, new_location)


def undo(workspace: Workspace, changes: Sequence[FileChange], moves: Sequence[Move]) -> list[str]:
    """Take back steps that were made. Returns the files that stay as they are, as they have changed since."""
    left = []
    for old, new in reversed(moves):
        try:
            move_file(workspace, new, old)
        except (OSError, RemindError):
            left.append(new)
    backwards = [FileChange(path, after, before) for path, before, after in reversed(changes)]
    left += change_each(workspace, backwards)
    sync_folders(workspace, paths_of(changes, moves))
    return left


def change_each(workspace: Workspace, changes: Iterable[FileChange]) -> list[str]:
    """Make those of the changes that can be made, and return the paths of the others."""
    left = []
    for change in changes:
        try:
            old_file = change_file(workspace, change)
            if old_file:
                with old_file:
                    if _record_late_write(workspace, change, old_file) is not None:
                        left.append(change.path)
        except (OSError, RemindError, FileChangedError):
            left.append(change.path)
    return left


def clear_journal(workspace: Workspace, *, durable: bool = True) -> None:
    with workspace.store.writing(durable=durable):
        workspace.store.writes.clear()


def sync_folders(workspace: Workspace, paths: Iterable[str]) -> None:
    safe_write.sync_folders(workspace.locate(path) for path in paths)


def paths_of(changes: Iterable[FileChange], moves: Iterable[Move]) -> set[str]:
    return {change.path for change in changes} | {path for move in moves for path in move}


def hash_of(data: bytes | None) -> int | None:
    return None if data is None else content_hash(data)


def real_location(workspace: Workspace, path: str) -> Path:
    """The real file, so that a symlink to it stays one."""
    real = Path(os.path.realpath(workspace.locate(path)))
    if not workspace.mount.contains(real) and not workspace.settings.compile.follow_symlinks:
        raise RemindError(f"{path} leads out of the workspace; nothing was written")
    return real


class _Batch:
    """The steps of one write as they are made, so that they can be taken back."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._old_files: deque[tuple[int, BinaryIO]] = deque()
        self.changed: list[FileChange] = []
        self.moved: list[Move] = []
        self.current = ""
        """The path of the step in hand."""

    def run(self, changes: Sequence[FileChange], moves: Sequence[Move]) -> None:
        workspace = self._workspace
        try:
            for change in changes:
                self.current = change.path
                old_file = change_file(workspace, change)
                if old_file:
                    self._old_files.append((len(self.changed), old_file))
                self.changed.append(change)
                self._count_step()
                self._check_old_files(keep=_MOST_OPEN_FILES)
            sync_folders(workspace, paths_of(changes, ()))
        finally:
            self._check_old_files(keep=0)
        for old, new in moves:
            self.current = old
            move_file(workspace, old, new)
            self.moved.append((old, new))
            self._count_step()
        sync_folders(workspace, paths_of((), moves))

    def close(self) -> None:
        for _, old_file in self._old_files:
            old_file.close()

    def _count_step(self) -> None:
        store = self._workspace.store
        with store.writing(durable=False):
            store.writes.set_steps_done(len(self.changed) + len(self.moved))

    def _check_old_files(self, keep: int) -> None:
        """A program that opened a file before it was replaced writes to the old one. Undoing must bring that back."""
        was_written = False
        while len(self._old_files) > keep:
            index, old_file = self._old_files.popleft()
            with old_file:
                late = _record_late_write(self._workspace, self.changed[index], old_file)
            if late is not None:
                self.changed[index] = self.changed[index]._replace(before=late)
                self.current, was_written = self.changed[index].path, True
        if was_written:
            raise FileChangedError


def _record_late_write(workspace: Workspace, change: FileChange, old_file: BinaryIO) -> bytes | None:
    """If a file was written to after it had been compared, put its bytes into history and return them."""
    old_file.seek(0)
    late = old_file.read(workspace.settings.compile.max_file_size)
    if late == change.before:
        return None
    note = parse_note(change.path, late, workspace.read_request(change.path).flavour).note
    if note is not None:
        with workspace.store.writing():
            commit(
                workspace,
                [FileState(change.path, note, late)],
                Recorder(workspace, f"change to {change.path}", OUTSIDE),
            )
            workspace.store.files.set_read(change.path, "")  # So that the next compile reads what is there now.
    return late


def _record_outside_edits(workspace: Workspace, changes: Sequence[FileChange]) -> bool:
    """A file may have been saved since the last compile, and history must have that first. True if one was."""
    store = workspace.store

    def history_lacks(change: FileChange) -> bool:
        file = store.files.get(change.path)
        if file is None or not file.present:
            return True
        return (
            file.hash != hash_of(change.before) and store.versions.at(file.id, store.history.head_id()) != change.before
        )

    unrecorded = [change for change in changes if change.before is not None and history_lacks(change)]
    if not unrecorded:
        return False
    catch_up(workspace, [change.path for change in unrecorded])
    for change in filter(history_lacks, unrecorded):
        if read_bytes(workspace, change.path) != change.before:
            raise _changed_meanwhile(change.path)
        raise RemindError(f"{change.path} is not indexed, so a change to it could not be undone; nothing was written")
    return True


def _one_change_per_file(workspace: Workspace, changes: Sequence[FileChange]) -> list[FileChange]:
    """A symlink or a hard link gives one file two names. It is written once, under its real name if that is here."""
    chosen: dict[object, FileChange] = {}
    for change in changes:
        location = workspace.locate(change.path)
        key: object = change.path
        if change.before is not None and change.after is not None:
            try:
                status = location.stat()
            except OSError:
                raise _changed_meanwhile(change.path) from None
            key = (status.st_dev, status.st_ino or change.path)
        if key not in chosen or not location.is_symlink():
            chosen[key] = change
    return list(chosen.values())


def _with_renames(workspace: Workspace, changes: Sequence[FileChange]) -> tuple[list[FileChange], list[Move]]:
    """Where a note is removed and comes back under another of its names, move it, so that it stays the same file."""
    store = workspace.store
    removed = {change.path: change for change in changes if change.after is None}
    created = {change.path: change for change in changes if change.before is None}
    renames: dict[str, str] = {}
    for path in (*removed, *created) if removed and created else ():
        file = store.files.get(path)
        for earlier_id, _ in store.versions.earlier_names(file.id) if file else ():
            earlier = store.files.path(earlier_id)
            old, new = (path, earlier) if path in removed else (earlier, path)
            if old in removed and new in created and old not in renames and new not in renames.values():
                renames[old] = new
    renamed = {*renames, *renames.values()}
    rewritten = [FileChange(old, removed[old].before, created[new].after) for old, new in renames.items()]
    rest = [change for change in changes if change.path not in renamed]
    return rest + [change for change in rewritten if change.before != change.after], list(renames.items())


def _undo_beside_edits(workspace: Workspace, changes: Sequence[FileChange], left: Sequence[str]) -> list[str]:
    """Take our change out of files that somebody has since edited in other lines. Returns those that are still left."""
    merges = []
    for path, before, after in changes:
        with suppress(RemindError):
            present = read_bytes(workspace, path) if path in left else None
            if before is not None and after is not None and present is not None:
                merged = without_change(before, after, present)
                if merged is not None:
                    change = FileChange(path, present, merged)
                    _record_outside_edits(workspace, [change])
                    merges.append(change)
    undone = {change.path for change in merges}.difference(change_each(workspace, merges))
    return [path for path in left if path not in undone]


def _refuse_conflicted(workspace: Workspace, path: str) -> None:
    if path.startswith(workspace.mount.name + "/") and is_conflicted(workspace.locate(path)):
        raise conflict_in(path)


def _changed_meanwhile(path: str) -> ConflictError:
    return ConflictError(f"{path} changed on disk meanwhile; nothing was written, so try again", code=CHANGED_ON_DISK)


def _failure(path: str, error: Exception, left: Sequence[str]) -> RemindError:
    outcome = "nothing was written"
    if left:
        outcome = f"all was put back but {', '.join(left)}, which changed after it was written"
    if isinstance(error, FileChangedError):
        return ConflictError(f"{path} changed on disk meanwhile; {outcome}, so try again", code=CHANGED_ON_DISK)
    return RemindError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}; {outcome}")
