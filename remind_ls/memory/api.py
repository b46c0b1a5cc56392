"""The verbs as methods, for Python programs."""

import functools
import inspect
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar, cast

from remind_ls.errors import RemindError, UsageError
from remind_ls.memory import (
    arranging,
    checking,
    fetching,
    overview,
    own_folder,
    pinning,
    relating,
    restoring,
    revising,
    searching,
    timeline,
    writing,
)
from remind_ls.memory.session import Json, Session
from remind_ls.memory.verbs import call_once
from remind_ls.workspace.locations import choose_database, choose_root
from remind_ls.workspace.workspace import Level, Listener, Workspace

logger = logging.getLogger("remind_ls")

P = ParamSpec("P")
R = TypeVar("R", bound=Json | None)


def _method(verb: Callable[Concatenate[Session, P], R]) -> Callable[Concatenate["Memory", P], R]:
    signature = inspect.signature(verb)

    @functools.wraps(verb)
    def method(memory: "Memory", /, *args: P.args, **kwargs: P.kwargs) -> R:
        if memory._session.workspace.stopping.is_set():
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

    return method


class _Log(Listener):
    def message(self, level: Level, text: str) -> None:
        logger.log({"error": logging.ERROR, "warning": logging.WARNING, "log": logging.INFO}[level], "%s", text)


class Memory:
    """The memory of one workspace. Each call first catches up on changed files.

    Without a `root`, the workspace is the nearest marked folder from the current one upward. Results
    are the JSON objects that the command line and the language server give.
    """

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

    search = _method(searching.search)
    node_at = _method(fetching.node_at)
    fetch = _method(fetching.fetch)
    fetch_batch = _method(fetching.fetch_batch)
    tree = _method(fetching.tree)
    related = _method(relating.related)
    relate = _method(relating.relate)
    pin = _method(pinning.pin)
    unpin = _method(pinning.unpin)
    keep_warm = _method(pinning.keep_warm)
    summarize = _method(writing.summarize)
    write = _method(writing.write)
    forget = _method(writing.forget)
    revisions = _method(revising.revisions)
    accept = _method(revising.accept)
    discard = _method(revising.discard)
    delta = _method(timeline.delta)
    diff = _method(timeline.diff)
    history = _method(timeline.history)
    snapshots = _method(timeline.snapshots)
    rollback = _method(restoring.rollback)
    revert = _method(restoring.revert)
    check = _method(checking.check)
    mv = _method(arranging.mv)
    daily = _method(arranging.daily)
    backlinks = _method(arranging.backlinks)
    compile = _method(overview.compile_notes)
    stats = _method(overview.stats)
    doctor = _method(overview.doctor)
    purge = _method(overview.purge)
    share = _method(own_folder.share)
