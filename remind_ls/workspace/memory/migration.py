"""Move a memory folder out of a work tree, where git can delete it, into the repository.

It was made by 0.1.0, or before the folder had a repository. The workspace's paths stay the same, and so do ids, pins,
revisions and history. Each file is in at least one of the two places at every moment, and both are read, so a kill
loses nothing and the next start goes on.
"""

import os
import shutil
from pathlib import Path

from remind_ls.workspace import git
from remind_ls.workspace.files import safe_write
from remind_ls.workspace.memory.lock import writing_memory
from remind_ls.workspace.memory.markers import HIDDEN_DOT_FILES, MEMORY_MARKER
from remind_ls.workspace.memory.mount import Mount
from remind_ls.workspace.memory.sharing import files_under, keep_in, take_in, withdraw_private


def migrate(mount: Mount) -> bool:
    """Returns whether the folder has left the work tree. One that is shared stays, and what git lacks is copied."""
    if mount.source is None or not mount.in_work_tree:
        return False
    folder = mount.root.path / mount.name
    if mount.is_shared or git.tracks(mount.root.path, mount.name):
        _keep_uncommitted(mount)
        return False
    with writing_memory(mount.source):
        if not folder.is_dir():  # Another process was quicker.
            return False
        mount.source.parent.mkdir(parents=True, exist_ok=True)
        if not _rename(folder, mount.source):
            _move_each_file(mount)
        safe_write.sync_folders([mount.source])
    return True


def _rename(folder: Path, source: Path) -> bool:
    """False if the repository has a memory already, or is on another drive."""
    try:
        folder.rename(source)
    except OSError:
        return False
    return True


def _move_each_file(mount: Mount) -> None:
    folder = mount.root.path / mount.name
    for file in files_under(folder, mount.name):
        take_in(mount, file, may_be_edit=False)
        safe_write.temporary_for(mount.in_repository(file)).unlink(missing_ok=True)  # Left by a kill.
        (mount.root.path / file).unlink()
        keep_in(mount, file)
    for parent, folders, names in os.walk(folder, topdown=False):
        for name in (*folders, *names):
            location = Path(parent, name)
            if location.is_dir() and not location.is_symlink():
                location.rmdir()
            elif location.parent != folder or name not in HIDDEN_DOT_FILES:
                _move_other_file(location, mount.in_repository(location.relative_to(mount.root.path).as_posix()))
    # In this order, what is left is still known as ours, and never looks shared.
    for name in (".gitattributes", MEMORY_MARKER, ".gitignore"):
        (folder / name).unlink(missing_ok=True)
    folder.rmdir()


def _move_other_file(old: Path, new: Path) -> None:
    """A symlink or a dot file, which is not merged."""
    new.parent.mkdir(parents=True, exist_ok=True)
    while os.path.lexists(new):
        new = new.with_name(f"{new.name}~")
    shutil.move(old, new)


def _keep_uncommitted(mount: Mount) -> None:
    """Once for each work tree: 0.1.0 wrote to a shared folder directly."""
    assert mount.checkout is not None
    top, git_folder, _ = mount.checkout
    stamp = git_folder / "remind" / "migrated" / mount.root.path.relative_to(top) / ".done"
    if stamp.exists():
        return
    uncommitted = git.uncommitted(mount.root.path, mount.name)
    for path in uncommitted:
        for file in files_under(mount.shared_copy(path), path):
            take_in(mount, file, may_be_edit=False)
    if uncommitted:  # Else nothing is written, so a clone that is only read stays as it is.
        withdraw_private(mount)
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()
