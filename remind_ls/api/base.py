"""What `Memory` has besides its verbs, and how a method calls one."""

import functools
import inspect
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from remind_ls.errors import RemindError, UsageError
from remind_ls.text.lines import printable
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session
from remind_ls.workspace.listener import Level, Listener
from remind_ls.workspace.locations import choose_database, choose_root
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger("remind_ls")

Method = TypeVar("Method", bound=Callable[..., Any])
_LOG_LEVELS = {"error": logging.ERROR, "warning": logging.WARNING, "log": logging.INFO}


class _LogListener(Listener):
    def message(self, level: Level, text: str) -> None:
        logger.log(_LOG_LEVELS[level], "%s", printable(text))


class MemoryBase:
    def __init__(self, root: str | os.PathLike[str] | None = None, *, db: str | os.PathLike[str] | None = None) -> None:
        workspace = Workspace(choose_root(root), author="python", database=choose_database(db), listener=_LogListener())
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


def calls_verb(method: Method) -> Method:
    """Give an empty method its body: a call of the verb that has its name."""
    signature = inspect.signature(method)

    @functools.wraps(method)
    def call(memory: MemoryBase, /, *positional: object, **named: object) -> object:
        if memory._session.workspace.background.stopping.is_set():
            raise RemindError("this Memory is closed")
        try:
            given = signature.bind_partial(memory, *positional).arguments | named
        except TypeError as error:
            raise UsageError(str(error)) from None
        del given["self"]
        for name, value in given.items():
            if isinstance(value, os.PathLike):
                given[name] = os.fspath(value)
        return dispatch.call(memory._session, registry.find(method.__name__), given)

    return cast(Method, call)
