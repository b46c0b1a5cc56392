"""Copy the database, and put a copy back, while editors and agents go on using it."""

import os
from contextlib import closing
from pathlib import Path

from remind_ls.errors import ConflictError, NotFoundError, RemindError
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Json, Session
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


@verb(group="admin", effect=Effect.WRITES_STORE)
def backup(session: Session, to: str | None = None) -> Json:
    """Copy the database, with its heat, pins, revisions and history. Notes are files, and not part of it."""
    path = Path(to).expanduser().absolute() if to else _kept_with_the_daily_ones(session, "manual")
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
def restore(session: Session, backup: str | None = None) -> Json:
    """Put a backup in the database's place; else the latest. No note changes, and the present database is kept."""
    workspace, store = session.workspace, session.store
    kept = (path for path in backups_of(workspace.database.path) if not path.name.startswith(_SET_BY_RESTORE))
    path = Path(backup).expanduser().absolute() if backup else next(kept, None)
    if path is None or not path.is_file():
        raise NotFoundError(f"{backup} is not a file" if backup else "this workspace has no backup yet")
    if path.samefile(workspace.database.path) or os.path.exists(f"{path}-wal"):
        raise ConflictError(f"{path} is a database in use; `backup` makes a copy that can be restored")
    with workspace.exclusive(), checked_copy(path, workspace.database.path, store.last_snapshot_id()) as copy:
        if (root := copy.get("root")) not in (None, str(workspace.root.path)) and os.path.isdir(root):
            raise RemindError(f"it is a backup of {root}, not of {workspace.root.path}")
        _bring_up_to_date(copy.path, workspace)
        with copy.writing():
            copy.episodes.take_buffer_of(store.episodes)
            for elsewhere in backups_elsewhere(store):
                note_backup_elsewhere(copy, elsewhere)
            for lease in store.writes.leases():
                held = (one.path for one in store.writes.leases() if one.holder == lease.holder)
                copy.writes.set_leases(lease.holder, lease.author, held)
        store.copy_to(previous := _kept_with_the_daily_ones(session, _SET_BY_RESTORE))
        copy.overwrite(store)
    catch_up(workspace)
    return {"restored": str(path), "backup": str(previous), "snapshot_id": store.history.head_id()}


def _bring_up_to_date(copy: Path, workspace: Workspace) -> None:
    """Before it takes over, or for a while others would see old text, and notes that have since become private."""
    like = Workspace(
        workspace.root, author=workspace.author, database=copy, clock=workspace.clock, listener=workspace.listener
    )
    with closing(like):
        like.config = workspace.config
        catch_up(like)


def _kept_with_the_daily_ones(session: Session, kind: str) -> Path:
    workspace = session.workspace
    return beside(workspace.database.path, "backups") / f"{kind}-{timestamp(workspace.clock.now())}.db"
