"""One folder of notes with its database, settings and open buffers."""

import os
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from remind_ls.clock import Clock
from remind_ls.errors import RemindError
from remind_ls.models.tokens import token_counter
from remind_ls.store.connection import SUSPECTED, DamagedError, inspect_database
from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.workspace.background import Background
from remind_ls.workspace.buffers.drafts import Buffers
from remind_ls.workspace.buffers.leases import Leases
from remind_ls.workspace.cache import Cache
from remind_ls.workspace.checkouts import in_main_checkout
from remind_ls.workspace.compile.request import ReadRequest
from remind_ls.workspace.database.backups import mend
from remind_ls.workspace.database.connections import Database
from remind_ls.workspace.database.moved_folders import follow_move
from remind_ls.workspace.dialects.current import CurrentDialects
from remind_ls.workspace.dialects.finder import Dialects
from remind_ls.workspace.files.safe_write import FileChangedError
from remind_ls.workspace.listener import Level, Listener, ScanProblem
from remind_ls.workspace.locations import Root, beside, data_home, database_path
from remind_ls.workspace.memory.lock import writing_memory
from remind_ls.workspace.memory.migration import migrate
from remind_ls.workspace.memory.mount import Mount, find_mount
from remind_ls.workspace.privacy.nested_workspaces import Neighbours
from remind_ls.workspace.scan.format_filter import FormatFilter
from remind_ls.workspace.scan.scanner import Scanner
from remind_ls.workspace.scan.state import ScanState
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.settings.schema import Settings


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
        self._author = author
        self._acting = threading.local()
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
        if database is None:
            self._follow_move()
        self.database = Database(database or database_path(root, self.home))
        self.config = Config(root.path, self.home)
        self.neighbours = Neighbours(self.config)
        self.tokens = token_counter(str(self.home))
        self._dialects = CurrentDialects(root.path)
        self.scan = ScanState()
        self.buffers = Buffers(self.dialects)
        self.leases = Leases(beside(self.database.path, "leases"), self.locate, lambda: self.store)
        self.cache = Cache(self.scan)
        self.background = Background()
        self._reported: set[str | ScanProblem] = set()
        self._mount: Mount | None = None
        self._open_database(was_named=database is not None)

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def mount(self) -> Mount:
        """Where the memory folder lay when the settings were last read, which give its name."""
        if self._mount is None:
            self.reload_settings()
        assert self._mount is not None
        return self._mount

    def locate(self, path: str) -> Path:
        """Where a path of the workspace is on disk. A repository's memory is not under the root."""
        return self.mount.locate(path)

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
        return self.database.store

    def check_database(self) -> bool:
        """Mend the database if damage was met, and follow it if it was replaced. True if it is another now."""
        database, mended = self.database, False
        if database.path in SUSPECTED:
            with self.exclusive():
                if not database.was_replaced():
                    database.disconnect(threading.current_thread())
                    self.remarks.append(mend(database.path, self.clock.now()))
                    self.listener.message("warning", self.remarks[-1])
                    mended = True
                SUSPECTED.discard(database.path)
        if not mended and not database.was_replaced():
            return False
        self.cache.clear()
        self.leases.held = set()
        database.reconnect()
        return True

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Be the only one who changes this workspace, and the memory that it shares with other worktrees."""
        source = self.mount.source
        with self.compiling(), writing_memory(source, self.background.check_running) if source else nullcontext():
            yield

    @contextmanager
    def compiling(self) -> Iterator[None]:
        """Be the only one, in any process, who makes snapshots. So one change is recorded once."""
        background = self.background
        with self.database.locked(while_waiting=background.check_running):
            before = background.holds_lock
            background.holds_lock = background.is_side_thread()
            try:
                yield
            finally:
                background.holds_lock = before

    def read_request(self, path: str) -> ReadRequest:
        """How a note of this workspace is to be read."""
        flavour = None if path in self.scan.kept else self.flavour_of(path)
        return ReadRequest(str(self.locate(path)), path, None, self.settings.compile.max_file_size, flavour)

    @property
    def dialects(self) -> Dialects:
        """As the last compile found them."""
        return self._dialects.found

    def flavour_of(self, path: str) -> Flavour:
        return self.dialects.of(path).flavour_of(path)

    def find_sites(self, markers: Collection[str] = (), *, are_all: bool = False) -> bool:
        """Read the sites again if their settings have changed, or a scan has met other markers. True if they differ."""
        before = self.dialects, self.scan.kept
        self._dialects.refresh(self.store, self.settings.links.sites, markers, are_all=are_all)
        menus = [path for site in self.dialects.sites for path in site.menus]
        chooser = FormatFilter(self.mount, self.settings.formats)
        self.scan.kept = frozenset(
            path for path in menus if not derived_format(path) or chooser.objection_to_path(path)
        )
        if self.dialects is not before[0]:
            self.buffers.read_in(self.dialects)
        return (self.dialects.key, self.scan.kept) != (before[0].key, before[1])

    def ignores(self, path: str) -> bool:
        return self.scanner().ignores(path)

    def scanner(self) -> Scanner:
        """For questions about paths. It reads each ignore file once."""
        return Scanner(self.mount, self.config.ignore, follow_symlinks=False)

    def would_list(self, path: str, *, is_folder: bool = False) -> bool:
        """Whether something put at this path would be part of the workspace."""
        return self.scanner().would_list(path, is_folder=is_folder)

    def reload_settings(self) -> bool:
        """Also looks where the memory folder is now. True if that or any settings changed, which calls for a scan."""
        before = self.config.problems
        was_reloaded = self.config.reload()
        for problem in self.config.problems:
            if problem not in before:
                self.listener.message("error", problem)
        return self.remount() or was_reloaded or self._dialects.is_outdated()

    def remount(self) -> bool:
        """Look where the memory folder is now, and say whether that has changed."""
        before, name = self._mount, self.settings.agents.folder
        if find_mount(self.root, name) == before:
            return False
        # A new worktree must recall what 0.1.0 left in the main checkout, which may never be opened again.
        main = in_main_checkout(self.root.path)
        for root in [self.root, Root(main)] if main and main.is_dir() else [self.root]:
            self._migrate(find_mount(root, name))
        self._mount = find_mount(self.root, name)
        return True

    def _migrate(self, mount: Mount) -> None:
        folder = mount.root.path / mount.name
        try:
            if migrate(mount):
                self.listener.message("log", f"{folder} has moved to {mount.source}, where no git command deletes it")
        except (OSError, FileChangedError) as error:
            reason = getattr(error, "strerror", None) or "it was changed meanwhile"
            self.report_once("warning", [f"{folder} was not moved to {mount.source}, so git can delete it: {reason}"])

    def report_once(self, level: Level, problems: Iterable[str]) -> None:
        for problem in problems:
            if problem not in self._reported:
                self._reported.add(problem)
                self.listener.message(level, problem)

    def report_passed_over(self, problems: Iterable[ScanProblem]) -> None:
        """Each only once, as with `report_once`."""
        for problem in problems:
            if problem not in self._reported:
                self._reported.add(problem)
                self.listener.passed_over(problem)

    def close(self) -> None:
        self.background.close()
        self.leases.close()
        self.database.close()

    def _follow_move(self) -> None:
        try:
            old = follow_move(self.root, self.home)
        except OSError as error:
            raise RemindError(f"cannot use the data folder {self.home}: {error.strerror}") from error
        if old is not None:
            self.listener.message("log", f"this folder was {old}, and has kept its pins and history")

    def _open_database(self, *, was_named: bool) -> None:
        path = self.database.path
        try:
            theirs = self.database.stored_root()
        except DamagedError:
            # A file that was named by mistake is not ours to move.
            if was_named and not any(beside(path, name).exists() for name in ("lock", "backups")):
                raise
            SUSPECTED.add(path)
            self.check_database()
            theirs = self.database.stored_root()
        if was_named and theirs not in (None, str(self.root.path)) and os.path.isdir(theirs):
            self.close()
            raise RemindError(f"{path} is the database of {theirs}, not of {self.root.path}; give each its own")
