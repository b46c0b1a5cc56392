"""What an agent's hook is told on standard input. `context` imports this, so it must import little.

Claude Code, Codex and Gemini CLI differ only in the names of their events and fields.
"""

import json
import os
import sys
from pathlib import Path
from typing import Literal, NamedTuple

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE
from remind_ls.workspace.locations import find_root

_EVENT_LIMIT = 20 * MEGABYTE
_PROMPTS = ("UserPromptSubmit", "BeforeAgent")
_ANSWERS = {"Stop": "last_assistant_message", "AfterAgent": "prompt_response"}


class HookEvent(NamedTuple):
    name: str
    conversation: str
    roots: tuple[Path, ...]
    """The agent's project, and where it is working now if that is another workspace. Either may opt out."""
    role: Literal["user", "assistant", "other"]
    text: str
    geminis_transcript: str = ""
    """Its path, when Gemini CLI has answered."""


def read_event() -> HookEvent:
    data = sys.stdin.buffer.read(_EVENT_LIMIT + 1) if sys.stdin else b""
    if len(data) > _EVENT_LIMIT:
        raise RemindError(f"the hook's event is over {_EVENT_LIMIT // MEGABYTE} MB")
    try:
        given = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        given = None
    name = given.get("hook_event_name") if isinstance(given, dict) else None
    if not isinstance(name, str):
        raise RemindError("a hook needs a JSON object with hook_event_name on standard input; see `mcp-config`")

    def field(key: str) -> str:
        value = given.get(key)
        return value if isinstance(value, str) else ""

    folders = [os.environ.get("CLAUDE_PROJECT_DIR", ""), field("cwd")]  # Gemini CLI sets that variable too.
    roots = dict.fromkeys(find_root(Path(folder)).path for folder in folders if folder and "\0" not in folder)
    place = name, field("session_id"), tuple(roots) or (find_root(Path.cwd()).path,)
    if name in _PROMPTS:
        # A timer, a script or another agent can submit a prompt too.
        is_typed = not field("agent_id") and field("source") in ("", "user")
        return HookEvent(*place, "user" if is_typed else "other", field("prompt"))
    transcript = field("transcript_path") if name == "AfterAgent" else ""
    return HookEvent(*place, "assistant", field(_ANSWERS.get(name, "")), transcript)


def with_context(event: HookEvent, text: str) -> dict[str, object]:
    """The reply that puts text before the model."""
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}} if text else {}
