"""Run consolidation when its schedule says, in whichever server is up."""

import logging
import threading
from contextlib import closing, suppress
from datetime import datetime

from remind_ls.errors import RemindError
from remind_ls.personal.mount import LAST_RUN, caller_in, create_files, open_personal, policy_for
from remind_ls.store.store import Store
from remind_ls.workspace.background import StoppedError
from remind_ls.workspace.locations import Root, database_path, personal_folder
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 20
_RETRY_SECONDS = 600
_DAY = 86400


def is_due(schedule: str, last_run: float, now: float) -> bool:
    """By the wall clock: an hour that a change of time skips counts as passed, and one that it repeats counts once."""
    from cronsim import CronSim

    if last_run > now + _DAY:  # The clock was wrong then, and waiting for it to catch up could take years.
        return True
    return next(CronSim(schedule, datetime.fromtimestamp(last_run)), datetime.max) <= datetime.fromtimestamp(now)


def consolidate_when_due(workspace: Workspace) -> None:
    workspace.cache.get("personal job", None, lambda: Job(workspace)).look()


class Job:
    """One server's watch on the schedule."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._looked_at: float | None = None
        self._pause = _LOOK_SECONDS
        self.thread: threading.Thread | None = None

    def look(self) -> None:
        """Start a run if one is due. Pauses go by the clock, since uptime stands still while a laptop sleeps."""
        now = self._workspace.clock.now()
        if self._looked_at is not None and abs(now - self._looked_at) < self._pause:
            return
        if not (self.thread and self.thread.is_alive()):
            self._looked_at, self._pause = now, _LOOK_SECONDS
            if self._is_wanted():
                self.thread = self._workspace.background.run(self._run)

    def _is_wanted(self) -> bool:
        workspace = self._workspace
        folder = personal_folder(workspace.home)
        settings = workspace.settings.memory
        if not all(settings.enabled):
            return False
        if not folder.exists():
            with suppress(RemindError):  # The first write will say why.
                create_files(folder)
        database = database_path(Root(folder), workspace.home)
        if not settings.consolidation.enabled or not database.exists():
            return False
        try:
            with closing(Store(database)) as store:
                last_run = store.get(LAST_RUN)
        except RemindError:
            return True  # Opening it as a workspace mends it.
        return last_run is None or is_due(settings.consolidation.schedule, last_run, workspace.clock.now())

    def _run(self) -> None:
        # Imported here, since compiling its rules for English would hold up every start of a server.
        from remind_ls.episodes.conversations.run import consolidate_messages
        from remind_ls.personal.consolidation.run import only_run

        workspace = self._workspace
        try:
            caller = caller_in(workspace)._replace(author="schedule")
            if not policy_for(caller).enabled:
                return
            with open_personal(caller) as personal, only_run(personal) as is_mine:
                schedule = workspace.settings.memory.consolidation.schedule
                # Asked again under the lock, since another server may just have finished.
                is_wanted = is_mine and is_due(schedule, personal.store.get(LAST_RUN), personal.now())
                warning = consolidate_messages(personal, scheduled=True).get("warning") if is_wanted else None
                if warning:
                    workspace.report_once("warning", [f"in consolidating personal memory, {warning}"])
        except StoppedError:
            pass
        except Exception as error:
            if not isinstance(error, RemindError):
                logger.exception("Consolidation failed")
            self._pause = _RETRY_SECONDS
            workspace.report_once("warning", [f"personal memory was not consolidated, and will be later: {error}"])
