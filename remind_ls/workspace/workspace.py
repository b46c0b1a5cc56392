"""One folder of notes with its database, settings and open buffers."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from remind_ls.clock import Clock
from remind_ls.errors import RemindError
from remind_ls.models.tokens import token_counter
from remind_ls.store.connection import SUSPECTED, DamagedError, inspect_database
from remind_ls.store.store import Store
from remind_ls.workspace.buffers.drafts import Buffers
from remind_ls.workspace.buffers.leases import Leases, file_lock
from remind_ls.workspace.compile.reader import ReadRequest
from remind_ls.workspace.database.backups import mend, was_emptied
from remind_ls.workspace.locations import Root, beside, data_home, database_path
from remind_ls.workspace.privacy.nested_workspaces import Neighbours
from remind_ls.workspace.scan.scanner import Scanner
from remind_ls.workspace.settings import Settings
from remind_ls.workspace.settings.config import Config

if TYPE_CHECKING:
    from filelock import BaseFileLock

T = TypeVar("T")
_ASIDE = "aside"
Level = Literal["error", "warning", "log"]


class Listener:
    """What a front end may want to show. Called from any thread."""

    def message(self, level: Level, text: str) -> None:
        """Something about a setting or a file, which stopped nothing else."""

    def progress(self, done: int, total: int) -> None:
        """Notes compiled so far. The last call of a compile has `done == total`."""

    def names_settled(self) -> None:
        """A large compile starts or ends. What it makes here, on its own thread, no question has to wait for."""

    def embedding(self, done: int, total: int) -> None:
        """Texts embedded so far, for search by meaning. The last call has `done == total`."""

    def changed(self) -> None:
        """Nodes, heat or settings may be different now."""


class StoppedError(RemindError):
    """The workspace was closed during long work. What was finished is kept."""


class Workspace:
    def __init__(
        self,
        root: Root,
        *,
        author: str,
        database: Path | None = None,
        clock: Clock | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.root = root
        self._author, self._acting = author, threading.local()
        self.clock = clock or Clock()
        self.listener = listener or Listener()
        self.home = data_home()
        self.remarks: list[str] = []
        """What the user should know about how this workspace was opened."""
        if database and inspect_database(database)[0]:
            self.remarks.append(
                f"{database} was made by remindb, and is left untouched; remind-ls uses its own database"
            )
            self.listener.message("warning", self.remarks[-1])
            database = None
        self.database = database or database_path(root, self.home)
        self.config = Config(root.path, self.home)
        self.neighbours = Neighbours(self.config)
        self.tokens = token_counter(str(self.home))
        self.counts_later = False
        """A large compile only estimates tokens, and a service counts them afterwards. That halves its memory."""
        self.large_compile: threading.Thread | None = None
        self.buffers = Buffers()
        self.leases = Leases(beside(self.database, "leases"), root.path, lambda: self.store)
        self.label_first = os.path.exists(root.path / "dendron.yml")
        self.folders: set[str] = set()
        """Those that the last scans entered."""
        self.aliases: dict[str, str] = {}
        """The notes that are symlinks, each with the file that it stands for."""
        self.listed = threading.Event()
        """Set once every file can be found by its name."""
        self.stopping = threading.Event()
        self.is_served = False
        """Whether a server does its chores, so that a verb need not."""
        self.save_messages: dict[str, str] = {}
        """For a buffer that a command has edited, what to call its next save."""
        self.gestures: set[str] = set()
        """The nodes that this editor has warmed since the last tick."""
        self._remembered: dict[str, tuple[object, Any]] = {}
        self._stores: dict[threading.Thread, Store] = {}
        self.is_held_aside = False
        """Work that runs `aside` is `exclusive`, and may be so for seconds."""
        self._aside: list[threading.Thread] = []
        self._reported: set[str] = set()
        self._mutex = threading.RLock()
        self._identity: object = None
        self._outdated: set[threading.Thread] = set()
        try:
            theirs = self._stored_root()
        except DamagedError:
            # A file that was named by mistake is not ours to move.
            if database and not any(beside(database, name).exists() for name in ("lock", "backups")):
                raise
            SUSPECTED.add(self.database)
            self.check_database()
            theirs = self._stored_root()
        if database and theirs not in (None, str(root.path)) and os.path.isdir(theirs):
            self.close()
            raise RemindError(f"{database} is the database of {theirs}, not of {root.path}; give each its own")

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def author(self) -> str:
        """Whose snapshots this thread makes."""
        return getattr(self._acting, "author", self._author)

    @author.setter
    def author(self, author: str) -> None:
        self._acting.author = author

    @property
    def store(self) -> Store:
        """This thread's connection."""
        thread = threading.current_thread()
        if thread in self._outdated and not (thread in self._stores and self._stores[thread].is_busy):
            self._outdated.discard(thread)
            self._stores.pop(thread, None)  # Whoever still holds it may finish with it.
        if thread not in self._stores:
            for ended in [other for other in list(self._stores) if not other.is_alive()]:
                if store := self._stores.pop(ended, None):
                    store.close()
            self._stores[thread] = Store(self.database)
        return self._stores[thread]

    def check_database(self) -> bool:
        """Mend the database if damage was met, and follow it if it was replaced. True if it is another now."""
        mended = False
        if self.database in SUSPECTED:
            with self.exclusive():
                if self._identity in (None, _identity(self.database)):
                    if store := self._stores.pop(threading.current_thread(), None):
                        store.close()
                    self.remarks.append(mend(self.database, self.clock.now()))
                    self.listener.message("warning", self.remarks[-1])
                    mended = True
                SUSPECTED.discard(self.database)
        if not mended and self._identity == _identity(self.database):
            return False
        self._outdated = set(self._stores)
        self._remembered.clear()
        self.leases.held = set()
        self._stored_root()
        return True

    def _stored_root(self) -> str | None:
        if was_emptied(self.database):
            SUSPECTED.add(self.database)
            raise DamagedError(f"{self.database} is empty")
        root: str | None = self.store.get("root")
        self._identity = _identity(self.database)
        return root

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Be the only one, in any process, who makes snapshots. So one change is recorded once."""
        with self._mutex:
            while not self._try_lock():
                self.check_running()
            before, self.is_held_aside = self.is_held_aside, threading.current_thread().name == _ASIDE
            try:
                yield
            finally:
                self.is_held_aside = before
                self._lock.release()

    def read_request(self, path: str) -> ReadRequest:
        """How a note of this workspace is to be read."""
        return ReadRequest(str(self.root.path), path, None, self.settings.compile.max_file_size, self.label_first)

    def past_aliases(self) -> dict[str, str]:
        """All that `aliases` has ever held, in any process."""
        return dict(json.loads(self.store.get("aliases") or "{}"))

    def record_aliases(self) -> None:
        if self.aliases and not self.aliases.items() <= (past := self.past_aliases()).items():
            with self.store.writing():
                self.store.set("aliases", json.dumps(past | self.aliases))

    def would_list(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether something put at this path would be part of the workspace."""
        return Scanner(self.root, self.config.ignore, follow_symlinks=False).would_list(path, is_folder=is_folder)

    def remembered(self, name: str, version: object, make: Callable[[], T], *, may_lag: bool = False) -> T:
        """A value that is made again only when its version changes. One that `may_lag` waits out a large compile."""
        entry = self._remembered.get(name)
        if entry is None or (entry[0] != version and not (may_lag and self._is_behind_a_compile())):
            self._remembered[name] = entry = version, make()
        value: T = entry[1]
        return value

    def _is_behind_a_compile(self) -> bool:
        return self.large_compile not in (None, threading.current_thread())

    def check_running(self) -> None:
        if self.stopping.is_set():
            raise StoppedError("the workspace is closing")

    def reload_settings(self) -> bool:
        before = self.config.problems
        if not self.config.reload():
            return False
        for problem in self.config.problems:
            if problem not in before:
                self.listener.message("error", problem)
        return True

    def report_once(self, level: Level, problems: Iterable[str]) -> None:
        for problem in problems:
            if problem not in self._reported:
                self._reported.add(problem)
                self.listener.message(level, problem)

    def aside(self, job: Callable[[], object]) -> threading.Thread:
        """Run long work on a thread of its own. `close` waits for it, so it must heed `stopping`."""
        thread = threading.Thread(target=job, name=_ASIDE, daemon=True)
        thread.start()
        self._aside = [*(one for one in self._aside if one.is_alive()), thread]
        return thread

    def close(self) -> None:
        self.stopping.set()
        for thread in self._aside:
            thread.join()
        self.leases.close()
        while self._stores:
            self._stores.popitem()[1].close()

    @cached_property
    def _lock(self) -> "BaseFileLock":
        return file_lock(beside(self.database, "lock"))

    def _try_lock(self) -> bool:
        try:
            self._lock.acquire(timeout=0.5, poll_interval=0.005)
        except TimeoutError:
            return False
        return True


def _identity(path: Path) -> object:
    """What tells a file from another that has taken its place."""
    try:
        return path.stat().st_ino
    except OSError:
        return 0
