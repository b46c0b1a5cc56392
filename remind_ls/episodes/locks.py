"""Long work takes turns across processes, and keeps out of a server's way."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.locations import beside
from remind_ls.workspace.memory.lock import lock_file
from remind_ls.workspace.workspace import Workspace

Work = Literal["consolidating", "ingesting"]


@contextmanager
def turn(workspace: Workspace, work: Work) -> Iterator[None]:
    """Wait until nobody else is at this work. Take it before `exclusive`, which it does not hold up."""
    workspace.database.require_unlocked(work)
    lock = file_lock(_lock_file(workspace, work))
    while not lock.is_locked:
        workspace.background.check_running()
        with suppress(TimeoutError):
            lock.acquire(timeout=0.25, poll_interval=0.02)
    try:
        yield
    finally:
        lock.release()


def is_under_way(workspace: Workspace, work: Work) -> bool:
    with suppress(TimeoutError), file_lock(_lock_file(workspace, work)).acquire(timeout=0):
        return False
    return True


def _lock_file(workspace: Workspace, work: Work) -> Path:
    """Worktrees consolidate the same episodes, but each has its own text to ingest."""
    source = workspace.mount.source
    if source is not None and work == "consolidating":
        return lock_file(source, work)
    return beside(workspace.database.path, work)
