"""Erase text for good: from the database, its log and its backups. The backups keep all else that they hold."""

import glob
import os
import shutil
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from remind_ls.errors import RemindError
from remind_ls.store.connection import inspect_database
from remind_ls.store.history.deltas import UnreadableError
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.overrides import refresh_overrides
from remind_ls.workspace.database.backups import backups_elsewhere, backups_of, checked_copy
from remind_ls.workspace.files.batch import read_bytes
from remind_ls.workspace.locations import beside, digests_folder
from remind_ls.workspace.privacy.ingested_episodes import keep_times_of_withdrawn
from remind_ls.workspace.workspace import Workspace

T = TypeVar("T")


def erase_everywhere(workspace: Workspace, erase: Callable[[Workspace], T]) -> T:
    """Call `erase` on each backup, and then on the workspace, whose result is returned. Call while `exclusive`.

    The backups come first, so that after a crash the text is still there to be found and erased again.
    """
    database = workspace.database.path
    name = glob.escape(database.name)
    elsewhere = [path for path in backups_elsewhere(workspace.store) if _is_backup_of(path, workspace)]
    for backup in dict.fromkeys([*backups_of(database), *database.parent.glob(f"{name}.bak.*[0-9]"), *elsewhere]):
        try:
            _erase_in_backup(workspace, backup, erase)
        except (OSError, RemindError) as error:
            workspace.listener.message("warning", f"erased text may still be in {backup}: {error}")
    for partial in beside(database, "backups").glob("*.partial"):  # Of a backup that a crash cut short.
        partial.unlink(missing_ok=True)

    result = erase(workspace)
    _rebuild_search_index(workspace)
    if not workspace.store.erasure.scrub():
        workspace.listener.message("warning", "erased text stays in the database's log until other processes close it")
    shutil.rmtree(beside(database, "pages"), ignore_errors=True)  # History that an editor was shown.
    shutil.rmtree(digests_folder(workspace.home), ignore_errors=True)
    for aside in database.parent.glob(f"{name}.damaged-*"):
        workspace.listener.message("warning", f"erased text may still be in {aside}, which only you can delete")
    return result


def erase_history_of(workspace: Workspace, paths: Collection[str]) -> list[str]:
    """Erase all that these files once held, under their earlier names too. Returns every path that was erased."""
    store = workspace.store
    erased, reused = set(paths), {}
    for file in filter(None, map(store.files.get, paths)):
        for earlier_id, renamed_in in store.versions.earlier_names(file.id):
            earlier = store.files.path(earlier_id)
            if store.versions.snapshots_of(earlier_id, renamed_in):
                reused[earlier] = renamed_in  # Another note has had that name since, and keeps its history.
            else:
                erased.add(earlier)

    def erase(target: Workspace) -> None:
        head = target.store.history.head_id()
        # In a backup, the text to be erased may be a file's present text.
        catch_up(target, [*erased, *reused])
        with target.store.writing():
            keep_times_of_withdrawn(target.store)
            target.store.purges.record(reused | dict.fromkeys(erased, max(head, 1)))
            for path in (*erased, *reused):
                if path in erased or reused[path] > head:
                    _erase_file(target, path)
                elif file := target.store.files.get(path):
                    target.store.erasure.file_until(file.id, reused[path])
        erase_past_entries(target)

    erase_everywhere(workspace, erase)
    return sorted(erased)


def erase_past_entries(workspace: Workspace, after_snapshot: int = -1) -> None:
    """Personal memory keeps the text of its entries beside history, so that must go when history does."""
    store = workspace.store
    with store.writing():
        store.messages.events.erase_texts(after_snapshot)
        store.messages.entries.erase_absent(lambda: (node.content for node in store.nodes.live()))


def _erase_file(workspace: Workspace, path: str) -> None:
    store = workspace.store
    file = store.files.get(path)
    if file is None:
        return
    try:
        latest = store.versions.at(file.id, store.history.head_id())
    except UnreadableError:
        latest = read_bytes(workspace, path)
    store.erasure.file(file.id)
    refresh_overrides(store, workspace.tokens, {path: file.id})
    if file.present and latest is not None and content_hash(latest) == file.hash:
        # Under snapshot 0 it has always been so, and no rollback takes it for a new file.
        store.versions.add(file.id, 0, latest)


def _erase_in_backup(workspace: Workspace, backup: Path, erase: Callable[[Workspace], object]) -> None:
    status = backup.stat()
    with checked_copy(backup, workspace.database.path, 0) as copy:
        stand_in = Workspace(workspace.root, author=workspace.author, database=copy.path, clock=workspace.clock)
        with closing(stand_in):
            stand_in.config = workspace.config
            erase(stand_in)
            _rebuild_search_index(stand_in)
        copy.copy_to(backup)  # This writes only the rows that are left.
    os.utime(backup, ns=(status.st_atime_ns, status.st_mtime_ns))  # Its age is its place among the backups.


def _rebuild_search_index(workspace: Workspace) -> None:
    with workspace.store.writing():
        workspace.store.erasure.rebuild_words()


def _is_backup_of(path: Path, workspace: Workspace) -> bool:
    """The file may have been deleted since, or replaced, or be in use as a database."""
    is_idle = path.is_file() and not os.path.exists(f"{path}-wal")
    return is_idle and inspect_database(path) == (False, str(workspace.root.path))
