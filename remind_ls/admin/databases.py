"""The databases in the data folder: list them, remove one, or follow a workspace that has moved."""

import os
import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import TypedDict

from remind_ls.errors import ConflictError, NotFoundError, RemindError
from remind_ls.store.store import Store
from remind_ls.workspace.database.moved_folders import hand_over
from remind_ls.workspace.database.origin import present_place
from remind_ls.workspace.locations import DATABASE_NAME, Root, data_home, database_path


class KnownWorkspace(TypedDict):
    root: str
    """Empty if the database cannot be read."""
    exists: bool
    db_path: str
    bytes: int
    """With its backups."""


class WorkspacesResult(TypedDict):
    workspaces: list[KnownWorkspace]


class RemovedDatabases(TypedDict):
    removed: list[str]


def list_workspaces() -> WorkspacesResult:
    listed: list[KnownWorkspace] = []
    for database in sorted(data_home().glob(f"workspaces/*/{DATABASE_NAME}")):
        root = ""
        with suppress(RemindError), closing(Store(database)) as store:
            root = store.get("root") or ""
        size = sum(file.stat().st_size for file in database.parent.rglob("*") if file.is_file())
        listed.append({"root": root, "exists": os.path.isdir(root), "db_path": str(database), "bytes": size})
    return {"workspaces": listed}


def remove_workspace(root: str) -> RemovedDatabases:
    """Delete a workspace's database, with its history and backups. No note is touched."""
    databases = _databases_of(root)
    for database in databases:
        _require_idle(database)
        shutil.rmtree(database.parent)
    return {"removed": [str(database) for database in databases]}


def follow_move(old_root: str, new_root: Root) -> None:
    """Give a workspace its database back, where its move was not recognised. One made meanwhile is set aside."""
    home = data_home()
    old_folder = Path(old_root).expanduser().resolve()
    if old_folder != new_root.path and present_place(old_folder, home) == new_root.path:
        return
    old = _databases_of(old_root)[0]
    new = database_path(new_root, home)
    if old == new:
        return
    _require_idle(old)
    if new.exists():
        _require_idle(new)
    hand_over(old, old_folder, new_root, home)


def _databases_of(root: str) -> list[Path]:
    folder = Path(root).expanduser().resolve()
    candidates = [database_path(Root(folder, shallow), data_home()) for shallow in (False, True)]
    found = [path for path in candidates if path.exists()]
    if not found:
        raise NotFoundError(f"there is no database for {root}; `workspaces` lists them")
    return found


def _require_idle(database: Path) -> None:
    with suppress(RemindError):
        Store(database).close()
    # The last connection to close removes the log.
    if database.with_name(f"{database.name}-wal").exists():
        raise ConflictError(f"{database} is in use; close the editors and agents on that workspace first")
