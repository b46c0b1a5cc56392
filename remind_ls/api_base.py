"""The verbs as methods, for Python programs."""

import functools
import inspect
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar, cast

from remind_ls.admin import backup as backing_up
from remind_ls.admin import doctor as doctoring
from remind_ls.admin import overview
from remind_ls.errors import RemindError, UsageError
from remind_ls.history import rollback as restoring
from remind_ls.history import timeline
from remind_ls.nodes import edges, pins
from remind_ls.nodes import fetch as fetching
from remind_ls.nodes import revisions as revising
from remind_ls.nodes import write as writing
from remind_ls.notebook import check as checking
from remind_ls.notebook import notes
from remind_ls.search import search as searching
from remind_ls.search import similar as suggesting
from remind_ls.text.lines import printable
from remind_ls.verbs import memory_folder
from remind_ls.verbs.dispatch import call_once
from remind_ls.verbs.session import Session
from remind_ls.workspace.listener import Level, Listener
from remind_ls.workspace.locations import choose_database, choose_root
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger("remind_ls")

P = ParamSpec("P")
R = TypeVar("R")


def method(verb: Callable[Concatenate[Session, P], R]) -> Callable[Concatenate["NoteMemory", P], R]:
    signature = inspect.signature(verb)

    @functools.wraps(verb)
    def call(memory: "NoteMemory", /, *args: P.args, **kwargs: P.kwargs) -> R:
        if memory._session.workspace.background.stopping.is_set():
            raise RemindError("this Memory is closed")
        try:
            _, *given = signature.bind_partial(None, *args).arguments.items()
        except TypeError as error:
            raise UsageError(str(error)) from None
        arguments = {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in (*given, *kwargs.items())
        }
        return cast(R, call_once(memory._session, verb, arguments))

    return call


class _Log(Listener):
    def message(self, level: Level, text: str) -> None:
        logger.log(
            {"error": logging.ERROR, "warning": logging.WARNING, "log": logging.INFO}[level], "%s", printable(text)
        )


class NoteMemory:
    def __init__(self, root: str | os.PathLike[str] | None = None, *, db: str | os.PathLike[str] | None = None) -> None:
        workspace = Workspace(choose_root(root), author="python", database=choose_database(db), listener=_Log())
        self._session = Session(workspace)

    @property
    def root(self) -> Path:
        return self._session.workspace.root.path

    def close(self) -> None:
        self._session.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    search = method(searching.search)
    similar = method(suggesting.similar)
    node_at = method(fetching.node_at)
    fetch = method(fetching.fetch)
    fetch_batch = method(fetching.fetch_batch)
    tree = method(fetching.tree)
    related = method(edges.related)
    relate = method(edges.relate)
    unrelate = method(edges.unrelate)
    pin = method(pins.pin)
    unpin = method(pins.unpin)
    keep_warm = method(pins.keep_warm)
    summarize = method(writing.summarize)
    write = method(writing.write)
    forget = method(writing.forget)
    revisions = method(revising.revisions)
    accept = method(revising.accept)
    discard = method(revising.discard)
    delta = method(timeline.delta)
    diff = method(timeline.diff)
    history = method(timeline.history)
    snapshots = method(timeline.snapshots)
    rollback = method(restoring.rollback)
    revert = method(restoring.revert)
    check = method(checking.check)
    mv = method(notes.mv)
    daily = method(notes.daily)
    backlinks = method(notes.backlinks)
    compile = method(overview.compile_notes)
    stats = method(overview.stats)
    doctor = method(doctoring.doctor)
    backup = method(backing_up.backup)
    restore = method(backing_up.restore)
    purge = method(overview.purge)
    share = method(memory_folder.share)
