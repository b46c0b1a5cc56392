"""Read JSONL files of messages: plain lines of `role` and `content`, and the transcripts that agents keep."""

import io
import json
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from remind_ls.errors import RemindError
from remind_ls.personal import files

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gemini", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "toolresult", "tool_result"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
    "other": "other",
}
_TEXT_PARTS = (None, "text", "input_text", "output_text")
_RESULT_PARTS = ("tool_result", "function_call_output", "custom_tool_call_output")
_CONVERSATION_KEYS = ("conversation", "conversation_id", "sessionId", "session_id", "context_id")
_TIME_KEYS = ("timestamp", "created_at", "time")
# A turn in the user's role that the agent wrote itself, for itself or for another agent.
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "isSynthetic", "parent_tool_use_id")
# What agents add to a turn of the user's, as a part of its own.
_ADDED = ("<system-reminder", "<hook_context", "<session_context", "<environment_context", "# AGENTS.md instructions")
_FILES_FOLLOW = "--- Content from referenced files ---"
_LARGEST_READ_WHOLE = 20 * 2**20
_YEAR_3000 = 32_503_680_000


class Turn(NamedTuple):
    role: str
    content: str
    time: float | None
    conversation: str
    folder: str
    """Where the agent was working, if the file says."""


class Transcript:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.modified = 0.0
        self.known = self.skipped = 0
        self._conversation = self._folder = ""
        self._is_subagents = False

    def turns(self) -> Iterator[Turn]:
        for line in self._lines():
            if line.strip():
                try:
                    value = json.loads(line.lstrip("\ufeff").rstrip().removesuffix(","), strict=False)
                    turns = [turn for record in _records(value) for turn in self._turns_of(record)]
                except (ValueError, RecursionError):
                    turns = []
                self.known += bool(turns)
                self.skipped += not turns
                yield from turns

    def _lines(self) -> Iterator[str]:
        try:
            status = self.path.stat()
            self.modified = status.st_mtime
            if status.st_size <= _LARGEST_READ_WHOLE:
                text = files.read(self.path) or ""
                yield from [text] if _is_one_value(text) else io.StringIO(text)
                return
            with open(self.path, "rb") as file:
                codec = "utf-16" if file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
                yield from io.TextIOWrapper(file, codec, "replace")
        except OSError as error:
            raise RemindError(f"cannot read {self.path}: {error.strerror}") from error

    def _turns_of(self, record: dict[str, Any]) -> list[Turn]:
        body = next((record[key] for key in ("message", "payload") if isinstance(record.get(key), dict)), record)
        conversation = _first(record, _CONVERSATION_KEYS)
        if isinstance(folder := record.get("cwd") or body.get("cwd"), str) and os.path.isabs(folder):
            self._folder = folder if folder.isprintable() else ""
        if record.get("type") == "session_meta" or "projectHash" in record:  # These speak for the lines after them.
            self._conversation = str(conversation or body.get("id") or "")
            source = body.get("source")
            self._is_subagents = body.get("kind") == "subagent" or (isinstance(source, dict) and "subagent" in source)
        role = _ROLES.get(str(body.get("role") or record.get("role") or record.get("type")).strip().lower())
        content = body.get("displayContent") or body.get("content") or body.get("parts") or body.get("text")
        if body.get("type") in _RESULT_PARTS:
            role, content = "tool", content or body.get("output")
        if role is None:
            return []
        origin = record.get("origin")
        is_machines = isinstance(origin, dict) and origin.get("kind") != "human"
        if role == "user" and (self._is_subagents or is_machines or any(map(record.get, _NOT_TYPED))):
            role = "other"
        texts: dict[str, list[str]] = {}
        for speaker, text in _parts(content, role):
            if text.strip():
                texts.setdefault(speaker, []).append(text)
        place = _time(_first(record, _TIME_KEYS)), str(conversation or self._conversation), self._folder
        return [Turn(speaker, "\n\n".join(parts), *place) for speaker, parts in texts.items()]


def _is_one_value(text: str) -> bool:
    """As in a JSON file that is laid out over many lines."""
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _records(value: object) -> Iterator[dict[str, Any]]:
    """Chat APIs and their exports keep a conversation as one object with `messages`."""
    if isinstance(value, list):
        for one in value:
            yield from _records(one)
    elif isinstance(value, dict) and "role" not in value and isinstance(inner := value.get("messages"), list):
        shared = {key: value[key] for key in (*_CONVERSATION_KEYS, *_TIME_KEYS, *_NOT_TYPED, "cwd") if key in value}
        if "projectHash" in value:
            yield {key: one for key, one in value.items() if key != "messages"}
        yield from (shared | one for one in _records(inner))
    elif isinstance(value, dict):
        yield value


def _parts(content: object, role: str) -> Iterator[tuple[str, str]]:
    """Each text with its speaker. Agents put a tool's result into a turn of the user's."""
    if isinstance(content, str):
        if not (role == "user" and content.lstrip().startswith(_ADDED[1:])):
            yield role, content
    elif isinstance(content, list):
        for part in content:
            for speaker, text in _parts(part, role):
                if text.strip().startswith(_FILES_FOLLOW):
                    role = speaker = "tool"
                is_added = speaker == "user" and len(content) > 1 and text.lstrip().startswith(_ADDED)
                if not is_added:
                    yield speaker, text
    elif isinstance(content, dict):
        if content.get("type") in _RESULT_PARTS:
            yield from _parts(content.get("content") or content.get("output"), "tool")
        elif content.get("type") in _TEXT_PARTS and not content.get("thought"):
            yield from _parts(content.get("text") or content.get("parts"), role)


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> str | float | None:
    return next((record[key] for key in keys if type(record.get(key)) in (str, int, float)), None)


def _time(given: str | float | None) -> float | None:
    """Unix seconds or milliseconds, or ISO 8601, which without a zone is local time."""
    try:
        if isinstance(given, str):
            given = float(given) if given.replace(".", "").isdigit() else datetime.fromisoformat(given).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
    if given is None or not 86400 < given < _YEAR_3000 * 1000:
        return None
    return given / 1000 if given > _YEAR_3000 else given
