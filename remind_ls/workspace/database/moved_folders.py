"""Give a folder that was moved or renamed its database back, and never give it to a copy.

A database is kept under its folder's path. Nothing in the folder names it, since opening a folder writes nothing
there, and a copy would carry the name too. So a folder is recognised by what only a move keeps.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE, read_limited
from remind_ls.store.connection import inspect_database, known_files
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.checkouts import checkout_of
from remind_ls.workspace.database.origin import FolderIdentity, read_origin, write_origin
from remind_ls.workspace.locations import DATABASE_NAME, Root, database_path
from remind_ls.workspace.memory.mount import find_mount, point_to, source_for
from remind_ls.workspace.scan.stamps import stamp_at

_MOST_FILES_COMPARED = 500
_USUAL_MEMORY_FOLDER = "memory"


def follow_move(root: Root, home: Path) -> Path | None:
    """Call before the root's database is opened. Returns where the folder was, if it has now got its database back."""
    database = database_path(root, home)
    if root.shallow or _is_settled(database, root.path):
        return None
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with file_lock(home / "locks" / "moves"):
        if _is_settled(database, root.path):  # Another process was quicker.
            return None
        _hand_on_to_renamed_folder(database, root.path, home)
        for candidate in _other_databases(database, home):
            old = _moved_from(candidate, root.path, has_database=database.exists())
            if old is not None:
                hand_over(candidate, old, root, home)
                return old
        origin = read_origin(database)
        database.parent.parent.mkdir(mode=0o700, exist_ok=True)
        database.parent.mkdir(mode=0o700, exist_ok=True)
        write_origin(database, root.path, origin.places if origin else [])
    return None


def hand_over(database: Path, old: Path, root: Root, home: Path) -> None:
    """Make a database that of a root. One that the root has is set aside. After a kill, it can be done again."""
    new = database_path(root, home)
    _bring_memory_along(old, root)
    if new.exists():
        aside = home / "set-aside"
        aside.mkdir(exist_ok=True)
        new.parent.rename(aside / f"{new.parent.name}-{os.urandom(4).hex()}")
    elif new.parent.exists():
        shutil.rmtree(new.parent)
    origin = read_origin(database)
    database.parent.rename(new.parent)
    write_origin(new, root.path, origin.places if origin else [str(old)])


def _is_settled(database: Path, folder: Path) -> bool:
    """Whether the database is known to be of this very folder, or there is no folder to recognise."""
    try:
        status = folder.stat()
    except OSError:
        return True
    origin = read_origin(database)
    if origin is None:
        return False
    return (origin.device, origin.inode, origin.places[-1]) == (status.st_dev, status.st_ino, str(folder))


def _other_databases(database: Path, home: Path) -> list[Path]:
    """Those that were last written come first."""
    found = [*home.glob(f"workspaces/*/{DATABASE_NAME}"), *home.glob(f"set-aside/*/{DATABASE_NAME}")]
    return sorted((other for other in found if other != database), key=os.path.getmtime, reverse=True)


def _hand_on_to_renamed_folder(database: Path, folder: Path, home: Path) -> None:
    """After `mv notes old; mkdir notes` the database is that of `old`, whichever is opened first."""
    origin = read_origin(database)
    if origin is None or not database.exists():
        return
    with suppress(PermissionError):
        for sibling in folder.parent.iterdir():
            if sibling == folder or _inode_of(sibling) != origin.inode:
                continue
            if _moved_from(database, sibling, has_database=True):
                hand_over(database, folder, Root(sibling), home)
                return


def _moved_from(database: Path, folder: Path, *, has_database: bool) -> Path | None:
    """Where a database's folder was, if this is that folder. One that `has_database` needs the strongest proof."""
    origin = read_origin(database)
    status = folder.stat()
    if origin is None:
        old_root = None if has_database else inspect_database(database)[1]
        is_moved = old_root is not None and not os.path.isdir(old_root) and _has_untouched_file(database, folder)
        return Path(old_root) if old_root and is_moved else None

    old = Path(origin.places[-1])
    if old != folder and _inode_of(old) == origin.inode:
        return None  # It is still there.
    if status.st_ino != origin.inode:
        is_moved = not has_database and _was_moved_to_another_drive(database, origin, folder)
    elif status.st_dev == origin.device:
        is_moved = any(_same_files(database, folder))  # A new folder may have been given a deleted one's inode.
    else:
        is_moved = _has_untouched_file(database, folder)  # The drive is mounted elsewhere, under another number.
    return old if is_moved else None


def _was_moved_to_another_drive(database: Path, origin: FolderIdentity, folder: Path) -> bool:
    """That copies the files and deletes them. If the old drive is only unmounted, this is a copy."""
    old = Path(origin.places[-1])
    if folder.stat().st_dev == origin.device or os.path.lexists(old):
        return False
    nearest = next((parent for parent in old.parents if os.path.isdir(parent)), None)
    if nearest is None or nearest.stat().st_dev != origin.device:
        return False
    if os.access(nearest, os.R_OK) and any(_inode_of(entry) == origin.inode for entry in nearest.iterdir()):
        return False  # It was renamed there.
    same = _same_files(database, folder)
    return same.count(True) > same.count(False)


def _has_untouched_file(database: Path, folder: Path) -> bool:
    """A stamp holds the time when the file's inode last changed. No copy has that, and a folder's move keeps it."""
    return any(stamp and stamp == stamp_at(location) for location, stamp, _ in _files_of(database, folder))


def _same_files(database: Path, folder: Path) -> list[bool]:
    """For each known file, whether the folder has it with the same size and time."""
    same = []
    for location, stamp, known_hash in _files_of(database, folder):
        if stamp:
            same.append(stamp.split()[:2] == (stamp_at(location, settled_only=False) or "").split()[:2])
        else:  # It was read as soon as it was written, too early for a stamp.
            same.append(_hash_of(location) == known_hash)
    return same


def _files_of(database: Path, folder: Path) -> list[tuple[Path, str, int]]:
    """Some files that a database knows, where they would be in a folder, each with its stamp and hash."""
    mount = find_mount(Root(folder), _USUAL_MEMORY_FOLDER)
    # Every worktree has the same memory, so that says nothing about which one this is.
    is_worktree = mount.checkout is not None and mount.checkout.is_linked
    return [
        (mount.locate(path), stamp, known_hash)
        for path, stamp, known_hash in known_files(database, _MOST_FILES_COMPARED)
        if not (is_worktree and mount.covers(path))
    ]


def _bring_memory_along(old: Path, root: Root) -> None:
    """The memory of a folder inside a repository is kept under that folder's path too."""
    checkout = checkout_of(old)
    if checkout is None or checkout.top == old:
        return
    memory = source_for(checkout, old)
    mount = find_mount(root, _USUAL_MEMORY_FOLDER)
    place = mount.source or root.path / mount.name
    if not memory.is_dir() or os.path.lexists(place):
        return
    if mount.source and mount.checkout and mount.checkout.common_folder == checkout.common_folder:
        point_to(mount.source, memory)  # Other branches may still have the folder under its old name.
        return
    temporary = place.with_name(".remind-folder.tmp")
    shutil.copytree(memory, temporary, symlinks=True, dirs_exist_ok=True)
    temporary.rename(place)


def _inode_of(path: Path) -> int | None:
    try:
        return path.lstat().st_ino
    except OSError:
        return None


def _hash_of(location: Path) -> int | None:
    try:
        return content_hash(read_limited(location, 16 * MEGABYTE))
    except (OSError, RemindError):
        return None
