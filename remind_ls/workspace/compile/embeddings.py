"""Keep a vector for each text in the workspace, when search by meaning is on.

A server reads and writes on the workspace's thread, and runs the model on another. Each batch is committed, so the
work goes on from where it stopped.
"""

import math
import threading
from typing import TYPE_CHECKING

from remind_ls.models import loading
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

if TYPE_CHECKING:
    from remind_ls.models.encoders import Embedder

_BATCH = 256
_BATCH_IN_THE_FOREGROUND = 16
_SPARE_VECTORS = 1000


class Backlog:
    """The texts that one model has yet to embed."""

    def __init__(self, workspace: Workspace, model: "Embedder") -> None:
        self._workspace, self._model = workspace, model
        self._waiting: list[int] = []
        self._listed_at: tuple[str, int] | None = None
        self._done = self._total = 0
        self._made: list[tuple[int, bytes]] = []
        self._thread: threading.Thread | None = None
        self._lock = file_lock(beside(workspace.database.path, "embedding"))

    def missing(self) -> int:
        """How many texts have no vector from this model."""
        model, _, complete_at = self._workspace.store.vectors.state()
        if model != self._model.identity:
            return self._workspace.store.nodes.count_live()
        return self._total - self._done if self._lock.is_locked else len(self._unembedded(complete_at))

    def work(self, seconds: float = math.inf) -> None:
        """Embed on this thread, until all is done or the time is up."""
        deadline = self._workspace.clock.uptime() + seconds
        try:
            while batch := self._next(_BATCH_IN_THE_FOREGROUND):
                self._workspace.background.check_running()
                self._embed(batch)
                self._store()
                if self._workspace.clock.uptime() >= deadline:
                    break
        finally:
            self.rest()

    def step(self) -> None:
        """Take in what the background thread has made, and give it more. Of several servers, one does the work."""
        if self._thread and self._thread.is_alive():
            return
        self._store()
        if self._is_complete():
            self.rest()
            return
        try:
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0)
        except TimeoutError:
            return
        batch = self._next(_BATCH)
        if batch:
            self._thread = threading.Thread(target=self._embed, args=(batch,), name="embedding", daemon=False)
            self._thread.start()
        else:
            self.rest()

    def rest(self) -> None:
        if self._total:
            self._workspace.listener.embedding(self._total, self._total)
        self._done = self._total = 0
        self._waiting, self._listed_at = [], None
        self._lock.release(force=True)

    def _is_complete(self) -> bool:
        store = self._workspace.store
        model, _, complete_at = store.vectors.state()
        return (model, complete_at) == (self._model.identity, store.history.head_id())

    def _unembedded(self, complete_at: int) -> list[int]:
        return [] if self._is_complete() else self._workspace.store.vectors.missing(complete_at)

    def _next(self, size: int) -> list[tuple[int, str]]:
        store = self._workspace.store
        while not self._is_complete():
            model, era, complete_at = store.vectors.state()
            if model != self._model.identity:
                with store.writing(durable=False):
                    store.vectors.start_over(self._model.identity)
            elif self._listed_at != (now := (era, store.history.head_id())):
                # What was just written goes to the front.
                since = self._listed_at[1] if self._listed_at and self._listed_at[0] == era else complete_at
                self._waiting = list(dict.fromkeys(self._waiting + store.vectors.missing(since)))
                self._listed_at = now
            elif self._waiting:
                self._total = self._done + len(self._waiting)
                self._workspace.listener.embedding(self._done, self._total)
                hashes, self._waiting = self._waiting[-size:], self._waiting[:-size]
                batch = store.vectors.texts_to_embed(hashes)
                self._done += len(hashes) - len(batch)
                if batch:
                    return batch
            else:
                self._finish(*now)
        return []

    def _finish(self, era: str, head: int) -> None:
        store = self._workspace.store
        with store.writing(durable=False):
            if self._done and store.vectors.count() > store.words.totals()[0] * 1.25 + _SPARE_VECTORS:
                store.vectors.drop_unused()
            if store.vectors.state()[1] == era:
                store.vectors.set_complete(head)

    def _embed(self, batch: list[tuple[int, str]]) -> None:
        for text_hash, text in batch:
            if self._workspace.background.stopping.is_set() or not threading.main_thread().is_alive():
                return
            self._made.append((text_hash, self._model.packed(without_bookkeeping(text))))

    def _store(self) -> None:
        store = self._workspace.store
        if self._made:
            with store.writing(durable=False):
                if store.vectors.state()[0] == self._model.identity:
                    store.vectors.add(self._made)
            self._done += len(self._made)
            self._made = []


def backlog_of(workspace: Workspace, model: "Embedder | None") -> Backlog | None:
    """With no model, or another, the work for the last one is given up."""
    current: dict[str, Backlog] = workspace.cache.get("backlog", None, dict)
    for other in [identity for identity in current if not model or identity != model.identity]:
        current.pop(other).rest()
    if model and model.identity not in current:
        current[model.identity] = Backlog(workspace, model)
    return current[model.identity] if model else None


def embed_in_background(workspace: Workspace) -> None:
    """A server's chore."""
    settings = workspace.settings.search
    attempt = loading.embedder(settings.model) if settings.semantic else None
    if attempt and attempt.failed_at is not None:
        workspace.report_once("warning", [f"search by meaning is not available: {attempt.obstacle}"])
    backlog = backlog_of(workspace, attempt.model if attempt else None)
    if backlog:
        backlog.step()


def embed_now(workspace: Workspace, seconds: float = math.inf) -> None:
    """Where no server does it, fetch the model and embed what is new. Call outside any transaction."""
    settings = workspace.settings.search
    is_due = settings.semantic and not workspace.background.is_served
    if is_due and (backlog := backlog_of(workspace, loading.embedder(settings.model).wait())):
        backlog.work(seconds)


def shortfall(workspace: Workspace) -> str:
    """Why search by meaning is on but cannot cover everything. Empty if it can, or is off."""
    if not workspace.settings.search.semantic:
        return ""
    attempt = loading.embedder(workspace.settings.search.model)
    backlog = backlog_of(workspace, attempt.wait(for_download=False))
    if backlog is None:
        return f"searched by words only: {attempt.obstacle}"
    missing = backlog.missing()
    if not missing:
        return ""
    advice = "" if workspace.background.is_served else "; `compile` does the rest"
    return f"search by meaning is incomplete: {missing:,} of the texts have no vector yet{advice}"
