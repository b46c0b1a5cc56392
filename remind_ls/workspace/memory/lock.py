"""The locks that the worktrees of one repository share. Each has its own database, and so its own lock for that."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh64_hexdigest

from remind_ls.workspace.locations import data_home

if TYPE_CHECKING:
    from filelock import BaseFileLock


def lock_file(source: Path, work: str) -> Path:
    """In the data folder, so that a repository that cannot be written can still be worked in."""
    return data_home() / "locks" / f"{xxh64_hexdigest(os.fsencode(os.path.normcase(source)))}.{work}"


@contextmanager
def writing_memory(source: Path, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Be the only thread, in any process, that changes a repository's memory. `while_waiting` may raise, to give up."""
    lock = _lock_at(lock_file(source, "writing"), os.getpid())
    while True:
        try:
            lock.acquire(timeout=0.5, poll_interval=0.005)
            break
        except TimeoutError:
            while_waiting()
    try:
        yield
    finally:
        lock.release()


@cache
def _lock_at(path: Path, _process_id: int) -> "BaseFileLock":
    """One object for each file, so that a thread that holds the lock may take it again. A fork needs its own."""
    from filelock import FileLock

    return FileLock(path, thread_local=True, mode=0o600)
