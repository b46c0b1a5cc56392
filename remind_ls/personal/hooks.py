"""What an agent's hook is told on standard input. `context` imports this, so it must import little.

Claude Code, Codex, Gemini CLI, VS Code and Cursor differ only in the names of their events and fields.
"""

import json
import os
import re
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE
from remind_ls.workspace.locations import find_root

MARK = "remind-memory"
"""What a hook gives from a project's memory stands between `[remind-memory]` and `[/remind-memory]`."""
_EVENT_LIMIT = 20 * MEGABYTE
_PROMPTS = ("UserPromptSubmit", "BeforeAgent")
_ANSWERS = {"Stop": "last_assistant_message", "AfterAgent": "prompt_response", "afterAgentResponse": "text"}
_CURSORS_START, _CURSORS_PROMPT = "sessionStart", "beforeSubmitPrompt"
_STARTS = ("SessionStart", "SubagentStart", _CURSORS_START)
# Gemini CLI takes no text before a tool runs, so there it follows the reading or writing of a file.
_TOOL_USES = ("PreToolUse", "PostToolUse", "AfterTool")
_PATH_KEYS = ("file_path", "notebook_path", "filePath", "files", "absolute_path")
_CODE_KEYS = ("old_string", "new_string", "content", "new_source", "oldString", "newString")
# Codex edits with a patch, which it gives to `apply_patch` or to the shell.
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)"
_MOST_FILES = 50
_LONGEST_PATH = 4096

Moment = Literal["start", "resume", "compacted", "compacting", "prompt", "edit", "answered", "other"]


class HookEvent(NamedTuple):
    name: str
    conversation: str
    roots: tuple[Path, ...]
    """The agent's project, and where it is working now if that is another workspace. Either may opt out."""
    role: Literal["user", "assistant", "other"]
    text: str
    geminis_transcript: str = ""
    """Its path, when Gemini CLI has answered."""
    moment: Moment = "other"
    subagent: str = ""
    """It shares the conversation's id, but has seen nothing of it."""
    transcript: str = ""
    is_geminis: bool = False
    files: tuple[Path, ...] = ()
    """Those that a tool is about to edit."""
    code: str = ""
    """What it will take out of them and put in."""


def read_event() -> HookEvent:
    data = sys.stdin.buffer.read(_EVENT_LIMIT + 1) if sys.stdin else b""
    if len(data) > _EVENT_LIMIT:
        raise RemindError(f"the hook's event is over {_EVENT_LIMIT // MEGABYTE} MB")
    return parse_event(data)


def parse_event(data: bytes) -> HookEvent:
    try:
        given = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        given = None
    name = given.get("hook_event_name") if isinstance(given, dict) else None
    if not isinstance(name, str):
        raise RemindError("a hook needs a JSON object with hook_event_name on standard input; see `setup`")

    def field(key: str) -> str:
        value = given.get(key)
        return value if isinstance(value, str) else ""

    # Gemini CLI sets that variable too.
    folders = [os.environ.get("CLAUDE_PROJECT_DIR", ""), *_texts_in(given.get("workspace_roots")), field("cwd")]
    roots = dict.fromkeys(find_root(Path(folder)).path for folder in folders if _is_path(folder))
    place = name, field("session_id") or field("conversation_id"), tuple(roots) or (find_root(Path.cwd()).path,)
    answer, transcript = field(_ANSWERS.get(name, "")), field("transcript_path")
    # VS Code dates its events too, but calls a start `new`.
    is_geminis_start = name == "SessionStart" and "timestamp" in given and field("source") != "new"
    event = HookEvent(
        *place,
        "assistant",
        answer,
        geminis_transcript=transcript if name == "AfterAgent" else "",
        subagent=field("agent_id"),
        transcript=transcript,
        is_geminis=name in ("BeforeAgent", "AfterTool") or is_geminis_start,
    )
    if name in _PROMPTS:
        # A timer, a script or another agent can submit a prompt too.
        is_typed = not event.subagent and field("source") in ("", "user")
        return event._replace(moment="prompt", role="user" if is_typed else "other", text=field("prompt"))
    if name == _CURSORS_PROMPT:  # It takes no text in reply.
        return event._replace(role="user", text=field("prompt"))
    if name in _STARTS:
        moments: dict[str, Moment] = {"resume": "resume", "compact": "compacted"}
        return event._replace(moment=moments.get(field("source"), "start"))
    # Gemini CLI sends this with `auto` on every turn, before it looks whether there is anything to compress.
    if name == "PreCompress" and field("trigger") == "manual":
        return event._replace(moment="compacting")
    if name in _TOOL_USES and isinstance(arguments := given.get("tool_input"), dict):
        paths, code = _edit_in(arguments)
        folder = os.path.abspath(field("cwd") if _is_path(field("cwd")) else ".")
        files = tuple(Path(os.path.normpath(os.path.join(folder, path))) for path in paths if _is_path(path))
        return event._replace(moment="edit" if files else "other", files=files[:_MOST_FILES], code=code)
    return event._replace(moment="answered") if name in _ANSWERS else event


def _is_path(text: str) -> bool:
    try:
        return 0 < len(os.fsencode(text)) <= _LONGEST_PATH and "\0" not in text
    except UnicodeError:
        return False


def _texts_in(value: object) -> list[str]:
    return [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)]


def _edit_in(arguments: dict[str, object]) -> tuple[list[str], str]:
    paths = [path for key in _PATH_KEYS for path in _texts_in(arguments.get(key))]
    if paths:
        return paths, "\n".join(code for key in _CODE_KEYS for code in _texts_in(arguments.get(key)))
    patch = next((text for value in arguments.values() for text in _texts_in(value) if "*** Begin Patch" in text), "")
    return [path.strip() for path in re.findall(_PATCHED_FILE, patch)], patch


def with_context(event: HookEvent, text: str) -> dict[str, object]:
    """The reply that puts text before the model."""
    if event.name == _CURSORS_START:
        return {"additional_context": text}
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}
