"""A workspace's database file: a connection for each thread, and the lock under which snapshots are made."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from remind_ls.store.connection import SUSPECTED, DamagedError
from remind_ls.store.store import NestingError, Store
from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.database.backups import was_emptied
from remind_ls.workspace.locations import beside

if TYPE_CHECKING:
    from filelock import BaseFileLock

_WAIT_SECONDS = 0.5


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stores: dict[threading.Thread, Store] = {}
        self._outdated: set[threading.Thread] = set()
        """The threads whose connection is to a file that has since been replaced."""
        self._inode: int | None = None
        """Of the file that was last opened, to tell it from another that takes its place."""
        self._mutex = threading.Lock()
        self._holder: threading.Thread | None = None

    @property
    def store(self) -> Store:
        """This thread's connection."""
        thread = threading.current_thread()
        if thread in self._outdated and not (thread in self._stores and self._stores[thread].is_busy):
            self._outdated.discard(thread)
            self._stores.pop(thread, None)  # Whoever still holds it may finish with it.
        if thread not in self._stores:
            for other in list(self._stores):
                if not other.is_alive():
                    self.disconnect(other)
            self._stores[thread] = Store(self.path)
        return self._stores[thread]

    def stored_root(self) -> str | None:
        """Open the file, and return the folder that it says it is for. Raises `DamagedError` if it is unusable."""
        if was_emptied(self.path):
            SUSPECTED.add(self.path)
            raise DamagedError(f"{self.path} is empty")
        root: str | None = self.store.get("root")
        self._inode = self._inode_now()
        return root

    def was_replaced(self) -> bool:
        """Whether another process has put a new file in its place, as mending does."""
        return self._inode not in (None, self._inode_now())

    def reconnect(self) -> None:
        """Have each thread open the file anew, once it is between transactions."""
        self._outdated = set(self._stores)
        self.stored_root()

    def disconnect(self, thread: threading.Thread) -> None:
        store = self._stores.pop(thread, None)
        if store:
            store.close()

    @contextmanager
    def locked(self, while_waiting: Callable[[], None]) -> Iterator[None]:
        """Hold the lock against other threads and processes. `while_waiting` may raise, to give up.

        It comes before any transaction. Otherwise its holder could wait for SQLite's lock while we wait for this one.
        """
        thread = threading.current_thread()
        if self._holder is thread:
            yield
            return
        if thread in self._stores:
            self._stores[thread].require_no_transaction("waiting for the workspace's lock")
        while not self._mutex.acquire(timeout=_WAIT_SECONDS):
            while_waiting()
        try:
            while not self._try_lock():
                while_waiting()
            self._holder = thread
            try:
                yield
            finally:
                self._holder = None
                self._lock.release()
        finally:
            self._mutex.release()

    def require_unlocked(self, action: str) -> None:
        """For what may wait for a thread that needs the lock."""
        if self._holder is threading.current_thread():
            raise NestingError(f"{action} cannot begin while this thread holds the workspace's lock")

    def close(self) -> None:
        for thread in list(self._stores):
            self.disconnect(thread)

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return file_lock(beside(self.path, "lock"))

    def _try_lock(self) -> bool:
        try:
            self._lock.acquire(timeout=_WAIT_SECONDS, poll_interval=0.005)
        except TimeoutError:
            return False
        return True

    def _inode_now(self) -> int:
        try:
            return self.path.stat().st_ino
        except OSError:
            return 0
