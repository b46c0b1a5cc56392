"""The server's log: a stream, a ring for `remindb://logs`, and a file for each agent. It holds no note's text."""

import json
import logging
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.limits import LimitError
from remind_ls.mcp.records import append, read_records, record_path, rotated
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.lines import printable
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Resource
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}


class Log(logging.Handler):
    """A record's `fields` become its attributes, and its `connection` names the agent's file."""

    def __init__(self, workspace: Workspace, *, verbose: bool) -> None:
        super().__init__()
        self._workspace, self._verbose = workspace, verbose
        self._ring: deque[Json] = deque()
        self._dropped = 0
        self.on_record: Callable[[], None] = lambda: None

    def emit(self, record: logging.LogRecord) -> None:
        workspace, settings = self._workspace, self._workspace.settings.server.logging
        level = next((name for name, least in reversed(_LEVELS.items()) if record.levelno >= least), "debug").upper()
        message = self._screened(record.getMessage())
        fields = getattr(record, "fields", {})
        now = workspace.clock.now()
        stamp = datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds")
        connection = getattr(record, "connection", None)
        if settings.session_files.enabled and connection:
            entry = {"time": stamp, "level": level, "msg": message} | ({"fields": fields} if fields else {})
            append(record_path(workspace, f"logs/{connection}.log"), entry, settings.session_files.max_file_size)
        if not self._verbose and record.levelno < _LEVELS[settings.level]:
            return
        self._ring.append({"time": int(now * 1000), "level": level, "msg": message, "attrs": fields})
        while len(self._ring) > settings.buffer_size:
            self._ring.popleft()
            self._dropped += 1
        if record.exc_info:
            message += "\n" + self._screened(logging.Formatter().formatException(record.exc_info))
        if settings.format == "json":
            self._print(json.dumps({"time": stamp, "level": level, "msg": message} | fields))
        else:
            self._print(
                " ".join([stamp, level, printable(message), *(f"{k}={json.dumps(v)}" for k, v in fields.items())])
            )
        self.on_record()

    def resources(self) -> tuple[Resource, ...]:
        return (
            Resource("remindb://logs", "The latest log records", self._records),
            Resource("remindb://sessions/logs", "The log files of clients", self._files),
            Resource("remindb://sessions/logs/{id}", "One of those files", self._entries),
        )

    def _screened(self, message: str) -> str:
        """Whoever started the server reads its log, and that is an agent's program."""
        try:
            return Screen(self._workspace, guarded=True).message(message)
        except RemindError:
            return redact(message)

    def _print(self, line: str) -> None:
        name = self._workspace.settings.server.logging.output_path
        if name:
            with suppress(OSError, ValueError), open(self._output(name), "a", encoding="utf-8") as file:
                print(line, file=file)
                return
        with suppress(OSError):
            print(line, file=sys.stderr, flush=True)

    def _output(self, name: str) -> Path:
        workspace = self._workspace
        path = workspace.root.path / Path(name).expanduser()
        if workspace.config.is_users("server.logging.output_path"):
            return path
        return record_path(workspace, path.stem.lstrip(".") + ".log")

    def _records(self, session: Session) -> Json:
        records = [record | {"msg": session.screen.message(record["msg"])} for record in list(self._ring)]
        return {"records": records, "dropped": self._dropped}

    def _paths(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(record_path(self._workspace, "logs").glob("*.log"))}

    def _files(self, _: Session) -> Json:
        logs = [
            {
                "session_id": name,
                "size_bytes": (status := path.lstat()).st_size,
                "rotated": rotated(path).exists(),
                "modified_at": int(status.st_mtime),
            }
            for name, path in self._paths().items()
        ]
        return {"db_path": str(self._workspace.database.path), "logs": logs}

    def _entries(self, session: Session, id: str) -> Json:
        path = self._paths().get(id)
        if path is None:
            raise NotFoundError(f"there is no log of session {id}; remindb://sessions/logs lists them")
        try:
            records = read_records(path)
        except LimitError as error:
            raise LimitError(f"cannot read the log of session {id}: {error}") from None
        entries = [entry | {"msg": session.screen.message(str(entry.get("msg", "")))} for entry in records]
        return {"session_id": id, "entries": entries}
