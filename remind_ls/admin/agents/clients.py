"""The coding agents that we set up: where each keeps its settings, and which of its events we hook."""

import os
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import UsageError

INJECT = ("context", "--hook")
RECORD = ("messages", "hook")


class HookPoint(NamedTuple):
    event: str
    commands: tuple[tuple[str, ...], ...]
    matcher: str = ""
    """Which of the events count: a pattern for a tool's name, or what triggered it."""


class AgentClient(NamedTuple):
    name: str
    project_file: str
    """Where a project declares its servers."""
    section: str
    user_file: str | None
    """Where the user declares servers for every project. None if such a server cannot learn which one is open."""
    hooks_file: str
    hooks: tuple[HookPoint, ...]
    next_step: str
    names_type: bool = False
    groups_hooks: bool = True
    """An event lists groups, each with a matcher and `hooks`. Otherwise it lists the hooks themselves."""
    ticks_per_second: int = 1
    """The unit of a hook's timeout."""
    failure_status: int = 1
    """The exit status of a failed hook that stops neither the prompt nor the tool."""


# SessionStart is sent again after compaction.
_START = HookPoint("SessionStart", (INJECT,))
_SUBAGENT = HookPoint("SubagentStart", (INJECT,))
_PROMPT = HookPoint("UserPromptSubmit", (INJECT, RECORD))
_ANSWER = HookPoint("Stop", (RECORD,))

CLAUDE_CODE = AgentClient(
    "claude-code",
    ".mcp.json",
    "mcpServers",
    "~/.claude.json",
    "~/.claude/settings.json",
    (_START, _SUBAGENT, _PROMPT, HookPoint("PreToolUse", (INJECT,), "Edit|Write|MultiEdit|NotebookEdit"), _ANSWER),
    "start Claude Code again",
    names_type=True,
)
CODEX = AgentClient(
    "codex",
    ".codex/config.toml",
    "mcp_servers",
    "~/.codex/config.toml",
    "~/.codex/hooks.json",
    (_START, _SUBAGENT, _PROMPT, HookPoint("PreToolUse", (INJECT,), "apply_patch"), _ANSWER),
    "start Codex and trust the hooks in /hooks; it runs none before that",
)
CURSOR = AgentClient(
    "cursor",
    ".cursor/mcp.json",
    "mcpServers",
    "~/.cursor/mcp.json",
    "~/.cursor/hooks.json",
    (
        HookPoint("sessionStart", (INJECT,)),
        HookPoint("beforeSubmitPrompt", (RECORD,)),
        HookPoint("afterAgentResponse", (RECORD,)),
    ),
    "start Cursor again",
    groups_hooks=False,
)
GEMINI = AgentClient(
    "gemini",
    ".gemini/settings.json",
    "mcpServers",
    "~/.gemini/settings.json",
    "~/.gemini/settings.json",
    (
        _START,
        HookPoint("BeforeAgent", (INJECT, RECORD)),
        # BeforeTool cannot add context, so the reading that precedes an edit stands in for it.
        HookPoint("AfterTool", (INJECT,), "^(read_file|write_file|replace)$"),
        HookPoint("PreCompress", (INJECT,), "manual"),  # With `auto` it is sent on every turn.
        HookPoint("AfterAgent", (RECORD,)),
    ),
    "start Gemini CLI again, in a folder that you trust",
    ticks_per_second=1000,
)
VS_CODE = AgentClient(
    "vscode",
    ".vscode/mcp.json",
    "servers",
    None,
    "~/.copilot/hooks/remind.json",
    (_START, HookPoint("UserPromptSubmit", (RECORD,)), HookPoint("PreToolUse", (INJECT,))),
    "open a new chat in VS Code, and run this in each further project",
    names_type=True,
    groups_hooks=False,
    failure_status=0,  # Copilot CLI reads the same file, and denies the tool on any other.
)
CLIENTS = {client.name: client for client in (CLAUDE_CODE, CODEX, CURSOR, GEMINI, VS_CODE)}
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "vs-code": "vscode", "code": "vscode"}
_MOVED_BY = {
    "~/.claude/": ("CLAUDE_CONFIG_DIR", ""),
    "~/.claude.json": ("CLAUDE_CONFIG_DIR", ".claude.json"),
    "~/.codex/": ("CODEX_HOME", ""),
    "~/.gemini/": ("GEMINI_CLI_HOME", ".gemini/"),
}
"""The variable that moves a place, and what the place is then called in that folder."""


def find_client(words: list[str], argument: str) -> AgentClient:
    given = "-".join(" ".join(words).lower().split())
    client = CLIENTS.get(_OTHER_NAMES.get(given, given))
    if client is None:
        message = f"{argument} must be one of {', '.join(CLIENTS)}"
        raise UsageError(f"{message}, not {given!r}" if given else message)
    return client


def user_location(file: str) -> Path:
    """Where one of the user's files above is for an agent that is started from this shell."""
    for place, (variable, inside) in _MOVED_BY.items():
        folder = os.environ.get(variable)
        if folder and file.startswith(place):
            return Path(folder).expanduser().absolute() / (inside + file.removeprefix(place))
    return Path(file).expanduser()
