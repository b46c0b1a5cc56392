"""Replace files so that a crash leaves each whole, and the next start finishes the set."""

import errno
import os
import posixpath
import stat
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import ConflictError, RemindError
from remind_ls.limits import LimitError, read_limited
from remind_ls.store.writes import PendingWrite
from remind_ls.syntax.blocks import content_hash
from remind_ls.workspace.attachments import record_moves
from remind_ls.workspace.compiling import catch_up
from remind_ls.workspace.recording import Recorder
from remind_ls.workspace.workspace import Workspace

_WINDOWS_IN_USE = (5, 32, 33)
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0)


class FileChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    """None on either side means no file."""


def read_bytes(workspace: Workspace, path: str) -> bytes | None:
    try:
        return read_limited(workspace.root.path / path, workspace.settings.compile.max_file_size)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise RemindError(f"cannot read {path}: {error.strerror}") from error
    except LimitError as error:
        raise RemindError(f"cannot read {path}: {error}") from None


def check_writable(workspace: Workspace, changes: Sequence[FileChange]) -> None:
    for change in changes:
        location = _location(workspace, change.path)
        if read_bytes(workspace, change.path) != change.before:
            raise ConflictError(f"{change.path} changed on disk meanwhile; nothing was written, so try again")
        if change.before is not None and not (os.access(location, os.W_OK) and location.stat().st_mode & 0o222):
            raise RemindError(f"{change.path} is read-only; nothing was written")


def write_files(
    workspace: Workspace, changes: Sequence[FileChange], recorder: Recorder, moves: Sequence[tuple[str, str]] = ()
) -> None:
    """Make all of the changes and then the moves, or none, and compile them. Call while `exclusive`."""
    store = workspace.store
    check_writable(workspace, changes)
    origin = recorder.message, recorder.author
    writes = [PendingWrite(change.path, _hash(change.before), change.after, *origin) for change in changes]
    writes += [PendingWrite(old, None, None, *origin, moved_to=new) for old, new in moves]
    undoing = [PendingWrite(change.path, None, change.before, *origin) for change in changes]
    undoing += [PendingWrite(new, None, None, *origin, moved_to=old) for old, new in moves]
    with store.writing():
        store.writes.set_pending(writes)
    for done, write in enumerate(writes):
        try:
            _carry_out(workspace, write)
        except (OSError, RemindError) as error:
            for undo in reversed(undoing[:done]):
                with suppress(OSError):
                    _carry_out(workspace, undo)
            _sync_folders(workspace, undoing[:done])
            _clear_journal(workspace)
            raise RemindError(f"cannot write {write.path}: {getattr(error, 'strerror', error)}") from error
    _sync_folders(workspace, writes)
    catch_up(workspace, {path for write in writes for path in (write.path, write.moved_to) if path}, recorder)
    record_moves(workspace, moves, recorder)
    _clear_journal(workspace, durable=False)  # If a power cut brings it back, its writes are found done.


def finish_interrupted_write(workspace: Workspace) -> None:
    """Complete a write that a crash cut short, except in files that have been edited since."""
    if not workspace.store.writes.pending():
        return
    with workspace.exclusive():
        if pending := workspace.store.writes.pending():
            finished = []
            for write in pending:
                with suppress(OSError, RemindError):
                    if write.moved_to:
                        finished += [write.path, write.moved_to]
                        _carry_out(workspace, write)
                        continue
                    _temporary(_location(workspace, write.path)).unlink(missing_ok=True)
                    if _hash(read_bytes(workspace, write.path)) == write.before_hash:
                        _carry_out(workspace, write)
                    if read_bytes(workspace, write.path) == write.data:
                        finished.append(write.path)
            _sync_folders(workspace, pending)
            catch_up(workspace, finished, recorder := Recorder(workspace, pending[0].message, pending[0].author))
            record_moves(workspace, [(write.path, write.moved_to) for write in pending if write.moved_to], recorder)
            _clear_journal(workspace)


def _clear_journal(workspace: Workspace, *, durable: bool = True) -> None:
    with workspace.store.writing(durable=durable):
        workspace.store.writes.set_pending(())


def _hash(data: bytes | None) -> int | None:
    return None if data is None else content_hash(data)


def _location(workspace: Workspace, path: str) -> Path:
    """The real file, so that a symlink to it stays one."""
    real = Path(os.path.realpath(workspace.root.path / path))
    if not real.is_relative_to(workspace.root.path) and not workspace.settings.compile.follow_symlinks:
        raise RemindError(f"{path} leads out of the workspace; nothing was written")
    return real


def _temporary(location: Path) -> Path:
    """The same for each attempt, so that what a crash left can be found."""
    return location.with_name(f".remind-{content_hash(os.fsencode(location.name)) % 2**64:x}.tmp")


def _carry_out(workspace: Workspace, write: PendingWrite) -> None:
    if write.moved_to is None:
        _put(workspace, write.path, write.data)
        return
    old, new = (
        _location(workspace, posixpath.dirname(path)) / posixpath.basename(path)
        for path in (write.path, write.moved_to)
    )
    # Where case is ignored, a name in another case is the same file.
    if os.path.lexists(new) and not (str(old).lower() == str(new).lower() and new.samefile(old)):
        raise FileExistsError(errno.EEXIST, f"{write.moved_to} exists")
    old.lstat()  # No folder is made for a file that is gone.
    new.parent.mkdir(parents=True, exist_ok=True)
    patiently(lambda: old.rename(new))


def _put(workspace: Workspace, path: str, data: bytes | None) -> None:
    location = _location(workspace, path)
    if data is None:
        patiently(lambda: (workspace.root.path / path).unlink(missing_ok=True))
        return
    location.parent.mkdir(parents=True, exist_ok=True)
    (temporary := _temporary(location)).unlink(missing_ok=True)
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # A file that comes back has the permissions that it had, and a new one those of its folder.
        exists = location.exists()
        status = (location if exists else location.parent).stat()
        former = None if exists else workspace.store.files.get(path)
        usual = status.st_mode if exists else status.st_mode & 0o666
        os.chmod(temporary, stat.S_IMODE(former.mode if former and former.mode else usual))
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        patiently(lambda: os.replace(temporary, location))
    finally:
        temporary.unlink(missing_ok=True)


def _sync_folders(workspace: Workspace, writes: Sequence[PendingWrite]) -> None:
    """Make the new names last. Once for each folder, since a sync costs as much as writing a file."""
    if os.name != "posix":
        return
    paths = (workspace.root.path / path for write in writes for path in (write.path, write.moved_to) if path)
    for folder in {os.path.dirname(os.path.realpath(path)) for path in paths}:
        with suppress(OSError):  # Some file systems cannot sync a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def patiently(operation: Callable[[], object]) -> None:
    """Windows cannot replace a file while a virus scanner or a sync client has it open, which soon passes."""
    for seconds in _RETRY_SECONDS:
        try:
            operation()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_IN_USE:
                raise
            time.sleep(seconds)
    operation()
