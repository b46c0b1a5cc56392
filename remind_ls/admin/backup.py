"""Copy the database, and put a copy back, while editors and agents go on using it."""

import os
from contextlib import closing
from pathlib import Path
from typing import TypedDict

from remind_ls.errors import ConflictError, NotFoundError, RemindError
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.database.backups import (
    backups_elsewhere,
    backups_of,
    checked_copy,
    note_backup_elsewhere,
    timestamp,
)
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

_SET_BY_RESTORE = "before-restore"


class BackupResult(TypedDict):
    backup: str
    """The path of the copy."""
    bytes: int
    snapshot_id: int


class RestoreResult(TypedDict):
    restored: str
    """The path of the backup that was put back."""
    backup: str
    """Where the database that it replaced is kept."""
    snapshot_id: int


@verb(group="admin", effect=Effect.WRITES_STORE)
def backup(session: Session, to: str | None = None) -> BackupResult:
    """Copy the database, with its temperatures, pins, revisions and history. Notes are files, and not part of it."""
    path = Path(to).expanduser().absolute() if to else _new_backup_path(session, "manual")
    if path.is_dir():
        path /= f"{session.workspace.root.path.name}-{timestamp(session.workspace.clock.now())}.db"
    if os.path.lexists(path):
        raise ConflictError(f"{path} exists; name a new file")
    if to:
        note_backup_elsewhere(session.store, path)
    try:
        session.store.copy_to(path)
    except OSError as error:
        raise RemindError(f"cannot write {path}: {error.strerror}") from error
    return {"backup": str(path), "bytes": path.stat().st_size, "snapshot_id": session.store.history.head_id()}


@verb(group="admin", effect=Effect.WRITES_STORE)
def restore(session: Session, backup: str | None = None) -> RestoreResult:
    """Put a backup in the database's place; else the latest. No note changes, and the present database is kept."""
    workspace, store = session.workspace, session.store
    path = Path(backup).expanduser().absolute() if backup else _latest_backup(workspace)
    if path is None or not path.is_file():
        raise NotFoundError(f"{backup} is not a file" if backup else "this workspace has no backup yet")
    if path.samefile(workspace.database.path) or os.path.exists(f"{path}-wal"):
        raise ConflictError(f"{path} is a database in use; `backup` makes a copy that can be restored")
    with workspace.exclusive(), checked_copy(path, workspace.database.path, store.last_snapshot_id()) as copy:
        root = copy.get("root")
        if root not in (None, str(workspace.root.path)) and os.path.isdir(root):
            raise RemindError(f"it is a backup of {root}, not of {workspace.root.path}")
        _bring_up_to_date(copy.path, workspace)
        with copy.writing():
            copy.episodes.take_buffer_of(store.episodes)
            for elsewhere in backups_elsewhere(store):
                note_backup_elsewhere(copy, elsewhere)
            for lease in store.writes.leases():
                held = (other.path for other in store.writes.leases() if other.holder == lease.holder)
                copy.writes.set_leases(lease.holder, lease.author, held)
        previous = _new_backup_path(session, _SET_BY_RESTORE)
        store.copy_to(previous)
        copy.overwrite(store)
    catch_up(workspace)
    return {"restored": str(path), "backup": str(previous), "snapshot_id": store.history.head_id()}


def _bring_up_to_date(copy: Path, workspace: Workspace) -> None:
    """Compile the notes into a backup before it is put back.

    Else others would for a while see old text, and notes that have since become private.
    """
    on_copy = Workspace(
        workspace.root, author=workspace.author, database=copy, clock=workspace.clock, listener=workspace.listener
    )
    with closing(on_copy):
        on_copy.config = workspace.config
        catch_up(on_copy)


def _latest_backup(workspace: Workspace) -> Path | None:
    """Not one that a restore made, or a second restore would only undo the first."""
    for path in backups_of(workspace.database.path):
        if not path.name.startswith(_SET_BY_RESTORE):
            return path
    return None


def _new_backup_path(session: Session, kind: str) -> Path:
    """In the folder of the daily backups."""
    workspace = session.workspace
    return beside(workspace.database.path, "backups") / f"{kind}-{timestamp(workspace.clock.now())}.db"
