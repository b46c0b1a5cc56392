"""Write, remove or move one file, but only if it still holds what the caller read."""

import errno
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.files.atomic import patiently, write_temporary
from remind_ls.workspace.files.letter_case import is_same_entry


class FileChangedError(Exception):
    """Another program changed the file after it was read, so it was left as it is."""


def create(location: Path, data: bytes, mode: int | None) -> None:
    """Make a file that must not exist yet. It appears whole. Without a `mode` it gets that of its folder."""
    location.parent.mkdir(parents=True, exist_ok=True)
    folder = location.parent.stat()
    temporary = temporary_for(location)
    try:
        write_temporary(temporary, data)
        with suppress(OSError):  # FAT and some network shares have no permissions, and refuse.
            os.chmod(temporary, stat.S_IMODE(mode or folder.st_mode & 0o666))
            if hasattr(os, "chown"):
                os.chown(temporary, folder.st_uid, folder.st_gid)
        try:
            os.link(temporary, location)  # Unlike a rename, this never replaces a file.
        except OSError:  # The name is taken, or the file system has no hard links.
            if os.path.lexists(location):
                raise FileChangedError from None
            patiently(lambda: os.replace(temporary, location))
    finally:
        temporary.unlink(missing_ok=True)


def replace(location: Path, before: bytes, after: bytes) -> BinaryIO | None:
    """Give a file new bytes, and keep its permissions, owner, extended attributes and hard links.

    Where a new file can be given all of those, it takes the old one's place in one step. The old one is then
    returned, still open, since a program that had opened it may yet write to it. Any other file is written in place.
    """
    temporary = temporary_for(location)
    try:
        status = location.stat()
        # Only on Linux can Python copy extended attributes.
        if status.st_nlink == 1 and hasattr(os, "listxattr"):
            write_temporary(temporary, after)
            if _copy_metadata(location, status, temporary):
                return _displace(location, before, lambda: os.replace(temporary, location))
        _overwrite(location, before, after)
    except FileNotFoundError:
        raise FileChangedError from None
    finally:
        temporary.unlink(missing_ok=True)
    return None


def remove(location: Path, before: bytes) -> BinaryIO | None:
    """Returns the removed file, still open, as `replace` does."""
    if os.name == "posix":
        return _displace(location, before, location.unlink)
    # Windows removes no file that is open, so there nobody can write to a removed one.
    with open(location, "rb") as file:
        _require_content(file, before)
    patiently(location.unlink)
    return None


def move(old: Path, new: Path) -> None:
    if os.path.lexists(new) and not is_same_entry(old, new):
        raise FileExistsError(errno.EEXIST, "its new name is taken")
    old.lstat()  # No folder is made for a file that is gone.
    new.parent.mkdir(parents=True, exist_ok=True)
    patiently(lambda: old.rename(new))


def temporary_for(location: Path) -> Path:
    """The same for each attempt, so that what a crash left can be found."""
    return location.with_name(f".remind-{content_hash(os.fsencode(location.name)) % 2**64:x}.tmp")


def sync_folders(locations: Iterable[Path]) -> None:
    """Make the new names last. Once for each folder, since a sync costs as much as writing a file."""
    if os.name != "posix":
        return
    for folder in {os.path.dirname(os.path.realpath(location)) for location in locations}:
        with suppress(OSError):  # Some file systems cannot sync a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _copy_metadata(original: Path, status: os.stat_result, copy: Path) -> bool:
    """False if the system refuses any of it. Access control lists are extended attributes too."""
    try:
        if (copy.stat().st_uid, copy.stat().st_gid) != (status.st_uid, status.st_gid):
            os.chown(copy, status.st_uid, status.st_gid)
        wanted = _extended_attributes(original)
        inherited = _extended_attributes(copy)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(copy, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(copy, name, value)
        if copy.stat().st_mode != status.st_mode:
            os.chmod(copy, stat.S_IMODE(status.st_mode))
    except OSError:
        return False
    return True


def _extended_attributes(location: Path) -> dict[str, bytes]:
    try:
        return {name: os.getxattr(location, name) for name in os.listxattr(location)}
    except OSError as error:
        if error.errno == errno.ENOTSUP:
            return {}
        raise


def _displace(location: Path, before: bytes, operation: Callable[[], object]) -> BinaryIO:
    """Compare the file, and at once replace or remove it. All slow work must be done before this."""
    with ExitStack() as on_failure:
        try:
            file = on_failure.enter_context(open(location, "rb"))
            _require_content(file, before)
            # Another program may have saved by renaming a new file over the one that was just read.
            if not os.path.samestat(os.fstat(file.fileno()), location.stat()):
                raise FileChangedError
        except FileNotFoundError:
            raise FileChangedError from None
        patiently(operation)
        on_failure.pop_all()
    return file


def _overwrite(location: Path, before: bytes, after: bytes) -> None:
    with open(location, "r+b", buffering=0) as file:
        _require_content(file, before)
        try:
            _fill(file, after)
        except OSError:
            _fill(file, before)  # On a full disk this still fits, as nothing has been cut off yet.
            raise
        os.fsync(file.fileno())


def _fill(file: BinaryIO, data: bytes) -> None:
    file.seek(0)
    while file.tell() < len(data):
        file.write(data[file.tell() :])
    file.truncate()


def _require_content(file: BinaryIO, expected: bytes) -> None:
    if file.read(len(expected) + 1) != expected:
        raise FileChangedError
