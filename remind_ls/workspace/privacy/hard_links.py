"""Find the other names that an excluded file has on disk."""

import os
from collections.abc import Mapping

from remind_ls.workspace.privacy.private_files import PathPrivacy
from remind_ls.workspace.workspace import Workspace


def hard_links(workspace: Workspace, paths: PathPrivacy) -> Mapping[str, str]:
    """The path of each hard link to an excluded file, with that file's."""
    originals = {identity: path for path in paths.excluded if (identity := _shared_identity(workspace, path))}
    if not originals:  # The usual case, in which the other files need no `stat`.
        return {}
    others = ((path, _shared_identity(workspace, path)) for path in paths.ids.keys() - paths.excluded.keys())
    return {path: originals[identity] for path, identity in others if identity in originals}


def _shared_identity(workspace: Workspace, path: str) -> tuple[int, int] | None:
    """The device and inode of a file that has several names."""
    try:
        status = os.lstat(workspace.locate(path))
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_nlink > 1 and status.st_ino else None
