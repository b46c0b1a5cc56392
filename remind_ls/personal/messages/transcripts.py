"""Read files of messages: plain lines of `role` and `content`, the transcripts that agents keep, and exports."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from remind_ls.personal.messages.exports import read_exported
from remind_ls.personal.messages.gemini_projects import GeminiProjects, hash_from_place
from remind_ls.personal.messages.json_lines import JsonLines
from remind_ls.personal.messages.turns import ROLES, Turn, read_timestamp
from remind_ls.personal.messages.wrappers import FILES_FOLLOW, split_turn

_TEXT_PARTS = (None, "text", "input_text", "output_text")
_RESULT_PARTS = ("tool_result", "function_call_output", "custom_tool_call_output")
_CONVERSATION_KEYS = ("conversation", "conversation_id", "sessionId", "session_id", "context_id")
_TIME_KEYS = ("timestamp", "created_at", "time")
# A turn in the user's role that the agent wrote itself, for itself or for another agent.
_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "isSynthetic", "parent_tool_use_id")
# Claude Code's copy of what it sent to the model, which repeats the turns with skills and files filled in.
_COPY_OF_REQUEST = "api-request-blob"
# Folders that were added to the session, in Gemini CLI and in Codex.
_ADDED_FOLDERS_KEYS = ("directories", "runtime_workspace_roots")
# Early versions of Codex name the folder only in what they tell the model.
_FOLDER_IN_CONTEXT = re.compile(r"<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)")
# Codex keeps what `context --hook` gave it. Importing that would bring back entries that were removed or made private.
_INJECTED = re.compile(r"═+\nMEMORY \(your personal notes\)|\[remind-memory\] ")
# How a chat that earlier versions of Gemini CLI saved begins. The model's answer is the client's own too.
_GEMINIS_OPENING = re.compile(
    r"This is the Gemini CLI\. We are setting up the context|Got it\. Thanks for the context!\Z"
)


class Transcript:
    def __init__(self, file: JsonLines, projects: GeminiProjects) -> None:
        self.file = file
        self.known = 0
        """How many of the values that were read so far held a message."""
        self.skipped = 0
        """How many held none."""
        self.abandoned = 0
        """How many messages of an export were on branches that the person had left."""
        self.is_memory_export = False
        """Whether the file turned out to be what `export` writes."""
        self.is_saved_chat = False
        """Whether `/chat save` of Gemini CLI wrote it."""
        self._projects = projects
        self._conversation = ""
        self._folder: str | None = ""
        self._added_folders: tuple[str, ...] = ()
        self._is_subagents = self._is_geminis = False
        self._seen: set[tuple[str, str, int]] = set()

    def turns(self) -> Iterator[Turn]:
        project_hash = hash_from_place(self.file.source.path)
        if project_hash:
            self._folder = self._projects.folder_of(project_hash, self.file.source.path)
            self.is_saved_chat = self.file.source.name.startswith("checkpoint")
        if self.is_saved_chat and self._folder:  # Its tag is a name only within the project.
            self._conversation = f"{self.file.source.stem} in {os.path.basename(self._folder)}"
        for value in self.file.values():
            exported = read_exported(value)
            if exported:
                self.known += 1
                self.abandoned += exported.abandoned
                yield from exported.turns
                continue
            if isinstance(value, dict) and {"episodes", "concepts"} <= value.keys():
                self.is_memory_export = True
            has_turns = False
            with suppress(RecursionError):
                for record in _records(value):
                    for turn in self._turns_of(record):
                        has_turns = True
                        if not self._is_repeated(record, turn):
                            yield turn
            if has_turns:
                self.known += 1
            else:
                self.skipped += 1

    def _is_repeated(self, record: dict[str, Any], turn: Turn) -> bool:
        """Gemini CLI writes a message again, under the same id, when it has more to note about it."""
        if not self._is_geminis or "id" not in record:
            return False
        key = turn.conversation, str(record["id"]), hash(turn.content)
        is_repeated = key in self._seen
        self._seen.add(key)
        return is_repeated

    def _turns_of(self, record: dict[str, Any]) -> list[Turn]:
        body = next((record[key] for key in ("message", "payload") if isinstance(record.get(key), dict)), record)
        conversation = _first(record, _CONVERSATION_KEYS)
        if record.get("type") == "session_meta" or "projectHash" in record:  # These speak for the lines after them.
            self._conversation = str(conversation or body.get("id") or "")
            source = body.get("source")
            self._is_subagents = body.get("kind") == "subagent" or (isinstance(source, dict) and "subagent" in source)
            self._is_geminis = "projectHash" in record
            self._added_folders = ()
        self._note_folders(record, body)
        role = ROLES.get(str(body.get("role") or record.get("role") or record.get("type")).strip().lower())
        content = body.get("displayContent") or body.get("content") or body.get("parts") or body.get("text")
        if "messageId" in record and isinstance(record.get("message"), str):
            # Gemini CLI's `logs.json` has each prompt, long after the session is gone, and each of its own commands.
            content = "" if record["message"].startswith("/") else record["message"]
        if body.get("type") in _RESULT_PARTS:
            role = "tool"
            content = content or body.get("output")
        if role is None or record.get("type") == _COPY_OF_REQUEST:
            return []
        origin = record.get("origin")
        is_machines = isinstance(origin, dict) and origin.get("kind") != "human"
        if role == "user" and (self._is_subagents or is_machines or any(map(record.get, _NOT_TYPED))):
            role = "other"
        texts: dict[str, list[str]] = {}
        for speaker, text in self._spoken(content, role, _is_added_by_codex(body)):
            if text.strip():
                texts.setdefault(speaker, []).append(text)
        time = read_timestamp(_first(record, _TIME_KEYS))
        name = str(conversation or self._conversation)
        return [
            Turn(speaker, "\n\n".join(parts), time, name, self._folder, self._added_folders)
            for speaker, parts in texts.items()
        ]

    def _note_folders(self, record: dict[str, Any], body: dict[str, Any]) -> None:
        if "projectHash" in record:
            self._folder = self._projects.folder_of(str(record["projectHash"]), self.file.source.path)
        folder = record.get("cwd") or body.get("cwd")
        if _is_folder(folder):
            self._folder = folder
        details = record["$set"] if isinstance(record.get("$set"), dict) else body
        for key in _ADDED_FOLDERS_KEYS:
            if isinstance(details.get(key), list):
                self._added_folders = tuple(dict.fromkeys((*self._added_folders, *filter(_is_folder, details[key]))))

    def _spoken(self, content: object, role: str, is_added: bool) -> Iterator[tuple[str, str]]:
        """Each text with its speaker. A turn in the user's role also holds what the client put there."""
        has_reached_files = False
        for speaker, text in _parts(content, role):
            if _INJECTED.match(text) or _GEMINIS_OPENING.match(text):
                continue
            if speaker != "user":
                yield speaker, text
            elif has_reached_files:
                yield "tool", text
            else:
                has_reached_files = bool(FILES_FOLLOW.search(text))
                context = _FOLDER_IN_CONTEXT.match(text)
                if context and not self._folder and _is_folder(context[1]):
                    self._folder = context[1]
                for writer, piece in split_turn(text).items():
                    yield "other" if is_added and writer == "user" else writer, piece


def last_gemini_command(file: JsonLines) -> tuple[str, str] | None:
    """If the last prompt was a slash command: the text that Gemini CLI put in its place, and the command as typed."""
    command = None
    for value in file.values():
        for record in _records(value):
            sent = "".join(text for _, text in _parts(record.get("content"), "user"))
            if record.get("type") == "user" and "displayContent" in record:
                typed = "".join(text for _, text in _parts(record["displayContent"], "user"))
                command = (sent, typed) if typed.startswith("/") and typed != sent else None
    return command


def _is_folder(value: object) -> bool:
    return isinstance(value, str) and os.path.isabs(value)


def _is_added_by_codex(body: dict[str, Any]) -> bool:
    """Codex notes the kind of each part of a message, and those from the person start with `user.`."""
    metadata = body.get("internal_chat_message_metadata_passthrough")
    kinds = metadata.get("content_item_kinds") if isinstance(metadata, dict) else None
    if not kinds or not isinstance(kinds, list):
        return False
    return not any(kind == "unknown" or str(kind).startswith("user.") for kind in kinds)


def _records(value: object) -> Iterator[dict[str, Any]]:
    """Chat APIs and their exports keep a conversation as one object with `messages`."""
    if isinstance(value, list):
        for member in value:
            yield from _records(member)
    elif isinstance(value, dict) and "role" not in value and isinstance(value.get("messages"), list):
        shared = {key: value[key] for key in (*_CONVERSATION_KEYS, *_TIME_KEYS, *_NOT_TYPED, "cwd") if key in value}
        if "projectHash" in value:
            yield {key: field for key, field in value.items() if key != "messages"}
        yield from (shared | record for record in _records(value["messages"]))
    elif isinstance(value, dict) and "role" not in value and isinstance(value.get("history"), list):
        yield from _records(value["history"])  # A chat that was saved in Gemini CLI.
    elif isinstance(value, dict):
        yield value


def _parts(content: object, role: str) -> Iterator[tuple[str, str]]:
    """Each text with its speaker. Agents put a tool's result into a turn of the user's."""
    if isinstance(content, str):
        yield role, content
    elif isinstance(content, list):
        for part in content:
            yield from _parts(part, role)
    elif isinstance(content, dict):
        if content.get("type") in _RESULT_PARTS:
            yield from _parts(content.get("content") or content.get("output"), "tool")
        elif content.get("type") in _TEXT_PARTS and not content.get("thought"):
            yield from _parts(content.get("text") or content.get("parts"), role)


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> str | float | None:
    return next((record[key] for key in keys if type(record.get(key)) in (str, int, float)), None)
