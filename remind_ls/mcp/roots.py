"""Learn from the client which folder is open, before there is a workspace to serve.

VS Code starts a plugin's server in the home folder or the plugin's own, and names the project only in answer to
`roots/list`. That may be asked only after the handshake, so the handshake is answered here. The real server then gets
the same messages, and its own answer to the handshake is dropped.
"""

import io
import json
import os
from pathlib import Path
from urllib.request import url2pathname

from mcp import types
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION

from remind_ls import __version__
from remind_ls.errors import UsageError
from remind_ls.mcp import core
from remind_ls.mcp.standard_input import MessageLines
from remind_ls.verbs.session import Json
from remind_ls.workspace.locations import Root, find_root

_QUESTION = "remind-ls-roots"
_GREETING = {
    "capabilities": {
        "logging": {},
        "prompts": {"listChanged": False},
        "resources": {"subscribe": True, "listChanged": False},
        "tools": {"listChanged": False},
    },
    "serverInfo": {"name": "remindb", "title": "remind-ls", "version": __version__},
    "instructions": core.INSTRUCTIONS,
}


class ReplyLines(io.TextIOWrapper):
    """The stdio transport's output, on a descriptor of its own, so that nothing stray is written into it."""

    def __init__(self) -> None:
        private = os.dup(1)
        os.dup2(2, 1)
        super().__init__(os.fdopen(private, "wb", closefd=False), encoding="utf-8", newline="\n")
        self.answered: Json | None = None
        """A request whose second answer is to be dropped."""

    def write(self, line: str, /) -> int:
        if self.answered and _parsed(line).get("id") == self.answered["id"]:
            self.answered = None
            return len(line)
        return super().write(line)

    def send(self, **message: object) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.flush()


def is_started_elsewhere(root: Root) -> bool:
    """Whether a client has started us as a plugin, in a folder that is no project."""
    return bool(os.environ.get("CLAUDE_PLUGIN_ROOT")) and (root.shallow or _is_in_plugin())


def ask_for_root(lines: MessageLines, replies: ReplyLines, otherwise: Root) -> Root:
    """The workspace around the client's first folder. What was read for the server is left in `lines`."""
    unread = []
    folder = None
    while line := lines.readline():
        message = _parsed(line)
        method = message.get("method")
        if method == "server/discover":  # The newest protocol has no roots, and the client falls back to the older.
            replies.send(id=message.get("id"), error={"code": types.METHOD_NOT_FOUND, "message": "use initialize"})
            continue
        if message.get("id") == _QUESTION and method is None:
            folder = _first_folder(message)
            break
        unread.append(line)
        if method == "initialize" and "id" in message and "roots" in _part(message, "params", "capabilities"):
            asked = message["params"].get("protocolVersion")
            version = asked if asked in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
            replies.send(id=message["id"], result={"protocolVersion": version, **_GREETING})
            replies.answered = message
        elif replies.answered is None:
            break
        elif method == "notifications/initialized":
            replies.send(id=_QUESTION, method="roots/list")
    lines.put_back(unread)
    if folder is None and _is_in_plugin():
        raise UsageError("the agent did not say which folder is open; open one, or use `remind setup` for the plugin")
    return find_root(folder) if folder else otherwise


def _is_in_plugin() -> bool:
    return Path.cwd().resolve() == Path(os.environ["CLAUDE_PLUGIN_ROOT"]).resolve()


def _first_folder(answer: Json) -> Path | None:
    roots = _part(answer, "result").get("roots")
    for root in roots if isinstance(roots, list) else ():
        uri = str(_part(root).get("uri")).replace("%3A", ":")  # VS Code escapes a drive letter's colon.
        path = url2pathname(uri.removeprefix("file://")) if uri.startswith("file:///") else ""
        if os.path.isdir(path):
            return Path(path)
    return None


def _parsed(line: str) -> Json:
    try:
        return _part(json.loads(line))
    except (ValueError, RecursionError):
        return {}


def _part(value: object, *keys: str) -> Json:
    """The object under those keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
