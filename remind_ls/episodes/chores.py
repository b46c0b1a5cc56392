"""What a server does unasked: read a waiting ingest buffer, and consolidate once nothing has changed for a while."""

import logging
import threading
from dataclasses import dataclass
from functools import partial

from remind_ls.episodes import ingest
from remind_ls.episodes.consolidation import run
from remind_ls.episodes.consolidation.by_agent import HANDED_OUT
from remind_ls.episodes.consolidation.run import LAST_BATCH, MOST_UNASKED, batch_name
from remind_ls.episodes.locks import is_under_way
from remind_ls.episodes.storage.reader import episodes_of
from remind_ls.episodes.storage.writer import HAS_WRITTEN
from remind_ls.errors import RemindError
from remind_ls.verbs.memory_folder import folder_name, writer_of
from remind_ls.verbs.results import Result
from remind_ls.verbs.session import Session
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

_QUIET_SECONDS = 60
_BUFFER_WAIT_SECONDS = 300
_AGENTS_TURN_SECONDS = 900
_REST_SECONDS = 900


@dataclass
class _Watch:
    head: int = -1
    """The latest snapshot at the last look."""
    due_at: float | None = None
    """When to consolidate, if no other snapshot comes first."""
    resting_until: float = 0
    """After a failure, nothing is tried for a while."""
    thread: threading.Thread | None = None


def work_when_idle(workspace: Workspace) -> None:
    watch = workspace.cache.get("idle work", 0, _Watch)
    store = workspace.store
    now = workspace.clock.now()
    if (watch.thread and watch.thread.is_alive()) or now < watch.resting_until:
        return
    head = store.history.head_id()
    if head != watch.head:
        watch.head, watch.due_at = head, now + _QUIET_SECONDS
    settings = workspace.settings.episodes
    buffered_at = store.episodes.last_buffered_at()
    is_full = buffered_at is not None and store.episodes.buffered_characters() >= settings.ingest_buffer_size
    if buffered_at is not None and (is_full or now - buffered_at >= _BUFFER_WAIT_SECONDS):
        if not is_under_way(workspace, "ingesting"):
            watch.thread = workspace.background.run(partial(_attempt, workspace, watch, flush=True))
    elif watch.due_at is not None and now >= watch.due_at and settings.auto_consolidate and store.get(HAS_WRITTEN):
        if now - (store.get(HANDED_OUT) or 0) < _AGENTS_TURN_SECONDS:
            watch.due_at = now + _QUIET_SECONDS
        else:
            watch.due_at = None
            watch.thread = workspace.background.run(partial(_attempt, workspace, watch, flush=False))


def _attempt(workspace: Workspace, watch: _Watch, *, flush: bool) -> None:
    try:
        result: Result = ingest.flush_ingest(Session(workspace)) if flush else _consolidate(Session(workspace))
        problem = result.get("warning")
    except RemindError as error:
        problem = str(error)
    except Exception as error:
        logger.exception("Background work failed")
        problem = f"internal error: {error!r}"
    if problem and not workspace.background.stopping.is_set():
        watch.head = -1
        watch.resting_until = workspace.clock.now() + _REST_SECONDS
        workspace.report_once("warning", [f"{'ingest' if flush else 'consolidation'}: {problem}"])
    workspace.listener.changed()


def _consolidate(session: Session) -> Result:
    workspace, table = session.workspace, session.store.episodes
    folder = folder_name(session) + "/"
    if any(path.startswith(folder) for path in (*workspace.leases.held, *workspace.leases.of_others())):
        return {}  # Somebody is typing there, and their save makes this due again.
    hidden = Screen(workspace, guarded=True).hidden_file_ids()
    least = workspace.settings.episodes.consolidation_threshold
    # Only episodes from here start a run, or two machines on one synced folder would each make the same concepts.
    if table.count_pending(hidden) >= least and table.count_pending(hidden, path_part=writer_of(workspace)):
        batch = episodes_of(table.pending(hidden, MOST_UNASKED))
        if batch_name(batch) != session.store.get(LAST_BATCH):  # Else somebody has reverted that very run.
            return run.run(session, least=1, most=MOST_UNASKED)
    return run.run(session, least=1, most=0) if table.concepts.withdrawn() else {}
