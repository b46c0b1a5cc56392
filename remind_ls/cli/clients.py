"""Set an agent up: the stanza and the hooks for its settings, and the skill that tells it how to use the tools."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from remind_ls.cli.options import common_parser, parse
from remind_ls.cli.running import Command, print_result
from remind_ls.cli.terminal import Reporter, safe
from remind_ls.errors import ConflictError, UsageError
from remind_ls.memory.session import Json
from remind_ls.workspace.locations import choose_database, choose_root, data_home

_CONFIG = "Print what to add to an agent's settings"
_SKILL = "Copy the skill that teaches an agent the tools into .claude/skills/"
_NAME = "remind"


class Hooks(NamedTuple):
    file: str
    prompt: str = "UserPromptSubmit"
    answer: str = "Stop"
    has_background: bool = False


class Client(NamedTuple):
    file: str
    section: str
    names_type: bool = False


_CLIENTS = {
    "claude-code": Client(".mcp.json in the project", "mcpServers", names_type=True),
    "codex": Client("~/.codex/config.toml", "mcp_servers"),
    "cursor": Client(".cursor/mcp.json in the project", "mcpServers"),
    "gemini": Client(".gemini/settings.json in the project", "mcpServers"),
    "vscode": Client(".vscode/mcp.json in the project", "servers", names_type=True),
}
# In the user's own settings, since personal memory follows them into every project.
_HOOKS = {
    "claude-code": Hooks("~/.claude/settings.json", has_background=True),
    "codex": Hooks("~/.codex/hooks.json"),
    "gemini": Hooks("~/.gemini/settings.json", "BeforeAgent", "AfterAgent"),
}
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "vs-code": "vscode", "code": "vscode"}


def this_program() -> list[str]:
    """By its full path, since an agent's PATH may not be the shell's."""
    script = shutil.which("remind-ls", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "remind_ls"]


def _mcp_config(arguments: list[str], reporter: Reporter) -> int:
    parser = common_parser("mcp-config", "CLIENT", f"{_CONFIG}. CLIENT is one of {', '.join(_CLIENTS)}.")
    parser.add_argument("--tools", metavar="NAMES", help="pass this on to serve")
    options = parse(parser, arguments)
    given = "-".join(" ".join(options.words).lower().split())
    if (name := _OTHER_NAMES.get(given, given)) not in _CLIENTS:
        raise UsageError(f"CLIENT must be one of {', '.join(_CLIENTS)}" + f", not {given!r}" * bool(given))
    client, database = _CLIENTS[name], choose_database(options.db)
    program, *words = [*this_program(), "serve", "--source", str(choose_root(options.workspace).path)]
    if options.tools:
        from remind_ls.mcp.catalog import choose_tools

        choose_tools(options.tools)
        words += ["--tools", options.tools]
    words += ["--db", str(database)] if database else []
    server: Json = ({"type": "stdio"} if client.names_type else {}) | {"command": program}
    server["args"] = words
    if os.environ.get("REMIND_LS_HOME"):
        server["env"] = {"REMIND_LS_HOME": str(data_home())}
    stanza = {client.section: {_NAME: server}}
    hooks = {"hooks": _hooks(_HOOKS[name])} if name in _HOOKS else {}
    if options.json:
        print_result(options, stanza | hooks, ())
        return 0
    reporter.message("log", f"add this to {client.file}")
    print("\n".join(_toml(client.section, server)) if name == "codex" else json.dumps(stanza, indent=2), flush=True)
    if hooks:
        purpose = "to give personal memory with each prompt and record each turn"
        reporter.message("log", f"and, {purpose}, this to {_HOOKS[name].file}")
        print(json.dumps(hooks, indent=2))
    return 0


def _hooks(hooks: Hooks) -> Json:
    def command(*words: str) -> Json:
        if os.name == "nt":
            return {"type": "command", "command": subprocess.list2cmdline([*this_program(), *words])}
        home = f"REMIND_LS_HOME={shlex.quote(str(data_home()))} " if os.environ.get("REMIND_LS_HOME") else ""
        return {"type": "command", "command": home + shlex.join([*this_program(), *words])}

    record = command("messages", "hook")
    on_prompt = [command("context", "--hook"), record | ({"async": True} if hooks.has_background else {})]
    return {hooks.prompt: [{"hooks": on_prompt}], hooks.answer: [{"hooks": [record]}]}


def _toml(section: str, server: Json) -> list[str]:
    def value(given: object) -> str:
        if isinstance(given, dict):
            return "{ " + ", ".join(f"{key} = {value(inner)}" for key, inner in given.items()) + " }"
        return json.dumps(given, ensure_ascii=False).replace("\x7f", "\\u007f")

    return [f"[{section}.{_NAME}]", *(f"{key} = {value(given)}" for key, given in server.items())]


def _skill_install(arguments: list[str], _: Reporter) -> int:
    parser = common_parser("skill-install", "[NAME]", f"{_SKILL}. There is one, named {_NAME}.")
    parser.add_argument("--to", metavar="DIR", default=".claude/skills", help="another agent's folder of skills")
    parser.add_argument("--force", action="store_true", help="replace a copy that differs")
    options = parse(parser, arguments)
    if unknown := [word for word in options.words if word != _NAME]:
        raise UsageError(f"there is no skill {unknown[0]!r}; the only one is {_NAME}")
    skill, path = files("remind_ls.mcp").joinpath("SKILL.md").read_bytes(), Path(options.to) / _NAME / "SKILL.md"
    if path.exists() and path.read_bytes() != skill and not options.force:
        raise ConflictError(f"{path} exists and differs; --force replaces it")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(skill)
    print_result(options, {"file": str(path)}, [f"installed {safe(path)}"])
    return 0


COMMANDS = {"mcp-config": Command(_CONFIG, _mcp_config), "skill-install": Command(_SKILL, _skill_install)}
