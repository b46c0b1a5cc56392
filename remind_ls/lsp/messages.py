"""Show a workspace's messages and progress in the editor."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types as lsp

from remind_ls.errors import RemindError
from remind_ls.lsp.connection import Connection
from remind_ls.workspace.listener import Level, Listener

_MOST_POPUPS = 3
_FEWEST_NOTES_SHOWN = 50
_FEWEST_TEXTS_SHOWN = 200


class EditorListener(Listener):
    def __init__(self, connection: Connection, name: str, on_change: Callable[[], None]) -> None:
        self._connection = connection
        self._name = name
        self._on_change = on_change
        self._warnings = 0
        self._compiling = _ProgressBar(connection, f"Compiling {name}", "notes")
        self._embedding = _ProgressBar(connection, f"Embedding {name}", "blocks")
        self._is_announced = False
        """Whether the editor has been told of a compile that is still going on."""
        self.is_first_compile = False
        self.errors: list[str] = []
        self.on_names_settled: Callable[[], None] = lambda: None

    def message(self, level: Level, text: str) -> None:
        kind = {
            "error": lsp.MessageType.Error,
            "warning": lsp.MessageType.Warning,
            "log": lsp.MessageType.Info,
        }[level]
        if level == "error":
            self.errors = [*self.errors[-9:], text]
            self.changed()
        elif level == "warning":
            self._warnings += 1
        # A folder of a thousand bad files must not raise a thousand popups.
        if level == "error" or (level == "warning" and self._warnings <= _MOST_POPUPS):
            self._connection.show(text, kind)
        else:
            self._connection.window_log_message(lsp.LogMessageParams(kind, text))

    def progress(self, done: int, total: int) -> None:
        begins = not done and (self.is_first_compile or total >= _FEWEST_NOTES_SHOWN)
        if self._connection.wants("indexing"):  # The editor shows this in its own status bar item.
            if begins or self._is_announced:
                self._is_announced = done < total
                self.is_first_compile = False
                self._connection.protocol.tell("remind/indexing", {"name": self._name, "done": done, "total": total})
        elif begins:
            self.is_first_compile = False
            if not self._compiling.begin():
                self.message("log", f"Compiling {total} notes in {self._name}")
        else:
            self._compiling.advance(done, total)

    def names_settled(self) -> None:
        self.on_names_settled()

    def embedding(self, done: int, total: int) -> None:
        if done or total < _FEWEST_TEXTS_SHOWN or self._embedding.is_shown:
            self._embedding.advance(done, total)
        elif not self._embedding.begin():
            self.message("log", f"Embedding {total} blocks in {self._name}")

    def changed(self) -> None:
        self._on_change()


class _ProgressBar:
    def __init__(self, connection: Connection, title: str, unit: str) -> None:
        self._connection = connection
        self._title = title
        self._unit = unit
        self._token = ""

    @property
    def is_shown(self) -> bool:
        return bool(self._token)

    def begin(self) -> bool:
        """False if the editor has no such bars."""
        if not self._connection.supports("window.work_done_progress"):
            return False
        token = secrets.token_hex(8)
        with suppress(RemindError, TimeoutError):
            self._connection.window_work_done_progress_create(lsp.WorkDoneProgressCreateParams(token)).result(1)
            self._token = token
            self._send(lsp.WorkDoneProgressBegin(title=self._title, percentage=0))
        return True

    def advance(self, done: int, total: int) -> None:
        if self._token and done < total:
            message = f"{done}/{total} {self._unit}"
            self._send(lsp.WorkDoneProgressReport(message=message, percentage=100 * done // total))
        elif self._token:
            self._send(lsp.WorkDoneProgressEnd(message=f"{total} {self._unit}"))
            self._token = ""

    def _send(self, value: object) -> None:
        self._connection.progress(lsp.ProgressParams(self._token, value))
