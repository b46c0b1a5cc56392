"""The daily work: thin old runs of saves, and back up what the files cannot give back."""

from datetime import UTC, datetime

from remind_ls.workspace.database.old_runs import thin_runs
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

_DAY = 86400
_THIN_AFTER_DAYS = 30
_BACKUPS_KEPT = 3


def keep_up(workspace: Workspace) -> None:
    store = workspace.store
    now = workspace.clock.now()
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
            thin_runs(store, now - _THIN_AFTER_DAYS * _DAY)


def back_up(workspace: Workspace) -> None:
    folder = beside(workspace.database.path, "backups")
    todays = folder / f"daily-{datetime.fromtimestamp(workspace.clock.now(), UTC):%Y-%m-%d}.db"
    workspace.store.copy_to(todays)
    # One that is dated after today was made while the clock was ahead, and so before all the others.
    oldest_first = sorted(folder.glob("daily-*.db"), key=lambda backup: (backup <= todays, backup))
    for old in oldest_first[:-_BACKUPS_KEPT]:
        old.unlink()


def _is_due(workspace: Workspace) -> bool:
    last = workspace.store.get("upkeep")
    return last is None or abs(workspace.clock.now() - last) >= _DAY
