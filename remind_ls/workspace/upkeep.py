"""The daily work: thin old runs of saves, and back up what the files cannot give back."""

import glob
import shutil
from datetime import UTC, datetime

from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

_DAY = 86400
_THIN_AFTER_DAYS = 30
_BACKUPS_KEPT = 3


def keep_up(workspace: Workspace) -> None:
    store, now = workspace.store, workspace.clock.now()
    if not _is_due(workspace):
        return
    with workspace.exclusive():
        if not _is_due(workspace):
            return
        is_new = store.get("upkeep") is None
        with store.writing():
            store.set("upkeep", now)
        if not is_new:
            back_up(workspace)
            for first, last in store.history.long_runs(now - _THIN_AFTER_DAYS * _DAY):
                with store.writing():
                    store.erasing.squash(first - 1, last)


def back_up(workspace: Workspace) -> None:
    folder = beside(workspace.database, "backups")
    workspace.store.copy_to(folder / f"daily-{datetime.fromtimestamp(workspace.clock.now(), UTC):%Y-%m-%d}.db")
    for old in sorted(folder.glob("daily-*.db"))[:-_BACKUPS_KEPT]:
        old.unlink()


def erase_past_entries(workspace: Workspace, after_snapshot: int = -1) -> None:
    """Personal memory keeps the text of its entries beside history, so that must go when history does."""
    store = workspace.store
    with store.writing():
        store.messages.events.erase_texts(after_snapshot)
        store.messages.entries.erase_absent(lambda: (node.content for node in store.nodes.live()))


def scrub(workspace: Workspace) -> None:
    """After erasing, leave no copy of the erased text in the database, its log or its backups."""
    store = workspace.store
    with store.writing():
        store.erasing.rebuild_words()
    if not store.erasing.scrub():
        workspace.listener.message("warning", "erased text stays in the database's log until other processes close it")
    shutil.rmtree(beside(workspace.database, "pages"), ignore_errors=True)  # History that an editor was shown.
    for aside in workspace.database.parent.glob(f"{glob.escape(workspace.database.name)}.damaged-*"):
        workspace.listener.message("warning", f"erased text may still be in {aside}, which only you can delete")
    for copy in workspace.database.parent.glob(f"{glob.escape(workspace.database.name)}.bak.*"):
        shutil.rmtree(copy) if copy.is_dir() else copy.unlink()
    if (folder := beside(workspace.database, "backups")).exists():
        shutil.rmtree(folder)
        back_up(workspace)


def _is_due(workspace: Workspace) -> bool:
    last = workspace.store.get("upkeep")
    return last is None or abs(workspace.clock.now() - last) >= _DAY
