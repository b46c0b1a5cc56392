"""Keep a workspace alive for a server: compile, watch, tick and reload, on one thread.

Jobs run there in the order in which they were submitted. The first compile is the first job, so no
later one can see a partial index. Only its words follow behind, and each job that may search waits for those too.
"""

import logging
import posixpath
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from remind_ls.errors import RemindError
from remind_ls.store.connection import SUSPECTED
from remind_ls.text.lines import well_formed
from remind_ls.workspace.background import StoppedError
from remind_ls.workspace.compile.attribution import save_recorder
from remind_ls.workspace.compile.compiler import catch_up, finish_words, index_words, recount_tokens
from remind_ls.workspace.compile.own_saves import OwnSaves, Save
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.dialects.markers import MARKER_NAMES
from remind_ls.workspace.edit_times import date_notes
from remind_ls.workspace.files.recovery import recover_interrupted_write
from remind_ls.workspace.listener import ScanProblem
from remind_ls.workspace.scan.scanner import IGNORE_FILES, is_hidden
from remind_ls.workspace.service.ticker import Ticker, newly_cold
from remind_ls.workspace.service.watcher import Watcher
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

T = TypeVar("T")
Chore = Callable[[Workspace], None]
"""Called several times a second between jobs, so it must find out cheaply that nothing is due."""
_POLL_SECONDS = 0.4
_CHORE_REST_SECONDS = 0.1
_BLIND_RESCAN_SECONDS = 2
# A rescan waits this many times as long as the last one took, so an idle server stays idle.
_REST_PER_SCAN = 1000


class Service:
    def __init__(self, workspace: Workspace, chores: Sequence[Chore] = ()) -> None:
        self.workspace = workspace
        workspace.background.is_served = True
        self._chores = chores
        self.ready = threading.Event()
        """Set once the index has caught up with the files."""
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._touched: SimpleQueue[set[str]] = SimpleQueue()
        self._unhurried: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._saves: SimpleQueue[Save] = SimpleQueue()
        self._own_saves = OwnSaves(workspace)
        self._ticker = Ticker(workspace)
        self._watcher = Watcher(workspace, self.files_changed)
        self._scanned_at = self._scan_seconds = self._chores_due = self._polled_at = 0.0
        self._foreign_commits = 0
        self._scanned_dialects = workspace.dialects
        self.last_scan: tuple[float, list[ScanProblem]] = (0.0, [])
        """When all files were last looked at, and what was passed over."""
        self._thread = threading.Thread(target=self._run, name="workspace", daemon=True)
        self._jobs.put(self._start)

    def start(self) -> None:
        self._thread.start()

    def submit(
        self, job: Callable[[], T], *, aside: bool = False, searches: bool = True, polls: bool = True
    ) -> Future[T]:
        """Run a job once the index is up to date. It can be cancelled only until it starts.

        Later jobs do not wait for one that runs `aside`. One that never `searches` need not wait for the words.
        Without `polls` it sees each change that was reported, but the settings only as the last poll found them.
        """
        future: Future[T] = Future()
        if self.workspace.background.stopping.is_set():
            future.set_exception(StoppedError("the workspace is closing"))
        else:
            self._jobs.put(lambda: self._execute(job, future, aside, searches, polls))
        return future

    def later(self, job: Callable[[], object]) -> None:
        """Run a job that nobody waits for."""
        self.submit(lambda: self._attempt(job))

    def in_passing(self, job: Callable[[], object]) -> None:
        """Run a job before the next one, or at the next poll. Waking the thread now would slow the caller's reply."""
        self._unhurried.put(job)

    def files_changed(self, paths: set[str]) -> None:
        self._touched.put(paths)
        self.wake()

    def wake(self) -> None:
        """Take in changed settings, files and buffers now, rather than at the next poll."""
        self._jobs.put(self._refresh)

    def saved(self, path: str) -> None:
        self._saves.put(Save.reported_now(self.workspace, path))
        self._jobs.put(self._record_saves)

    def close(self) -> None:
        """Finish the jobs in hand, unless they wait for a first compile, and stop."""
        if not self.ready.is_set():
            self.workspace.background.stopping.set()
            self.workspace.scan.listed.set()
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join()
        self.workspace.background.stopping.set()
        self._watcher.close()
        self.workspace.close()

    def _run(self) -> None:
        while True:
            interval = self.workspace.settings.temperature.tick_interval
            try:
                job = self._jobs.get(timeout=min(_POLL_SECONDS, max(interval, 0.02)))
            except Empty:
                job = self._refresh
            if job is None:
                break
            self._attempt(job)
            if self._jobs.empty() and time.monotonic() >= self._chores_due:
                self._chores_due = time.monotonic() + _CHORE_REST_SECONDS
                self._attempt(self._do_chores)
        self._do_unhurried()
        self._attempt(self._ticker.tick)  # Or short sittings would never count.

    def _execute(self, job: Callable[[], T], future: Future[T], aside: bool, searches: bool, polls: bool) -> None:
        def finish() -> None:
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

        if future.set_running_or_notify_cancel():
            try:
                self.workspace.background.check_running()
                if not self.ready.is_set():
                    self._start()  # It failed before. If it does again, that is this job's answer.
                if polls or self._is_poll_due():
                    self._attempt(self._refresh)
                if searches:
                    finish_words(self.workspace)
                if aside:
                    self.workspace.background.run(finish)
                else:
                    finish()
            except Exception as error:
                future.set_exception(error)

    def _is_poll_due(self) -> bool:
        has_news = not (self._saves.empty() and self._touched.empty())
        return has_news or time.monotonic() - self._polled_at >= _POLL_SECONDS

    def _attempt(self, job: Callable[[], object]) -> None:
        try:
            job()
        except StoppedError:
            pass
        except RemindError as error:
            self.workspace.report_once("error", [str(error)])
        except Exception as error:
            logger.exception("Background work failed")
            self.workspace.report_once("error", [f"internal error: {error!r}"])

    def _start(self) -> None:
        workspace = self.workspace
        try:
            workspace.reload_settings()
            workspace.tokens.fetch_in_background()
            workspace.check_database()
            recover_interrupted_write(workspace)
            self._scan()
        finally:
            workspace.scan.listed.set()
        self.ready.set()
        workspace.listener.changed()

    def _record_saves(self) -> None:
        while not self._saves.empty() and not self.workspace.background.holds_lock:
            save = self._saves.get()
            recorder = save_recorder(self.workspace, save.path)
            catch_up(self.workspace, [save.path], recorder)
            self._own_saves.claim(save, recorder)
            self._after_compile()

    def _refresh(self) -> None:
        """Take in what has changed since the last job: settings, files and buffers."""
        workspace = self.workspace
        if not self.ready.is_set():
            if workspace.database.path in SUSPECTED:
                self._start()
            return
        if (
            not workspace.background.holds_lock
        ):  # Waiting for it would hold up every question. The next poll tries again.
            self._take_in_changes()
        self._do_unhurried()

    def _do_unhurried(self) -> None:
        while self.ready.is_set() and not self._unhurried.empty():
            self._attempt(self._unhurried.get())

    def _take_in_changes(self) -> None:
        workspace = self.workspace
        self._polled_at = time.monotonic()
        self._record_saves()  # Before the watcher's report of the same writes.
        paths: set[str] = set()
        with suppress(Empty):
            while True:
                paths |= self._touched.get_nowait()
        self._watcher.renew(paths)
        has_new_rules = any(posixpath.basename(path) in ("", *IGNORE_FILES, *MARKER_NAMES) for path in paths)
        paths = {path for path in paths if well_formed(path) == path and not is_hidden(path + "/")}
        has_changed = workspace.check_database() | workspace.reload_settings()
        if has_changed or has_new_rules or self._scanned_dialects is not workspace.dialects:
            self._scan()
            workspace.listener.changed()
        elif paths:
            catch_up(workspace, paths)
            self._after_compile()
        workspace.leases.renew(workspace.buffers.drafts, workspace.author)

    def _scan(self) -> None:
        workspace = self.workspace
        started = workspace.clock.uptime()
        outcome = catch_up(workspace, words_later=workspace.scan.counts_later)
        self._scanned_dialects = workspace.dialects
        self.last_scan = workspace.clock.now(), outcome.problems
        self._scanned_at = workspace.clock.uptime()
        if not outcome.read:
            self._scan_seconds = self._scanned_at - started
        self._after_compile()

    def _after_compile(self) -> None:
        workspace = self.workspace
        workspace.leases.renew(workspace.buffers.drafts, workspace.author, look_again=True)
        self._watcher.follow_folders()
        if workspace.buffers.drafts:  # Only an editor shows the dates unasked.
            date_notes(workspace)
        workspace.listener.changed()

    def _do_chores(self) -> None:
        workspace = self.workspace
        if not self.ready.is_set() or workspace.background.holds_lock:
            return
        if index_words(workspace):  # Before the other chores, some of which search.
            self._chores_due = 0.0
            self.wake()
            return
        if self._ticker.is_due():
            self._ticker.tick()
            self._announce_cold()
            workspace.listener.changed()
        commits = workspace.store.foreign_commits()
        if commits != self._foreign_commits:
            self._foreign_commits = commits
            recover_interrupted_write(workspace)
            workspace.listener.changed()
        rescan, rest = workspace.settings.rescan, self._scan_seconds * _REST_PER_SCAN
        is_blind = self._watcher.failed or not workspace.scan.folders  # With no folders, the root is missing.
        wait = max(_BLIND_RESCAN_SECONDS, rest / 50) if is_blind else max(rescan.interval, rest)
        if (rescan.enabled or is_blind) and workspace.clock.uptime() - self._scanned_at >= wait:
            self._scan()
        if recount_tokens(workspace):
            self._chores_due = 0.0
            self.wake()  # There may be more, but jobs come first.
        keep_up(workspace)
        for chore in self._chores:
            self._attempt(partial(chore, workspace))

    def _announce_cold(self) -> None:
        cold = newly_cold(self.workspace, "editors") if self.workspace.config.sets_temperatures else []
        if cold:
            self.workspace.listener.gone_cold([f"{node.path}:{node.line + 1} {node.label}" for node in cold])
