"""Set an agent up: the stanza and the hooks for its settings, and the skill that tells it how to use the tools."""

import argparse
import json
import os
import re
import shutil
import sys
import sysconfig
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from remind_ls.cli.client_environment import fixed_values, key_names, passed_names
from remind_ls.cli.command import Command, print_result
from remind_ls.cli.hook_commands import posix_command, powershell_command
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.errors import ConflictError, UsageError
from remind_ls.verbs.session import Json
from remind_ls.workspace.locations import choose_database, choose_root

_CONFIG = "Print what to add to an agent's settings"
_SKILL = "Copy the skill that teaches an agent the tools into .claude/skills/"
_NAME = "remind"
_HOOK_SECONDS = 30
_DOLLAR = re.compile(r"\$(?=[\w{])")


class Hooks(NamedTuple):
    file: str
    prompt: str = "UserPromptSubmit"
    answer: str = "Stop"
    timeout: int = _HOOK_SECONDS
    """In the client's own unit."""
    has_background: bool = False
    has_git_bash: bool = False
    """On Windows it runs hooks in Git Bash. The others use PowerShell."""


class AgentClient(NamedTuple):
    project_file: str
    section: str
    names_type: bool = False
    user_file: str | None = None
    """Set for a client that starts the server in the project at hand, so that one stanza serves every project."""


_CLIENTS = {
    "claude-code": AgentClient(".mcp.json", "mcpServers", names_type=True),
    "codex": AgentClient(".codex/config.toml", "mcp_servers", user_file="~/.codex/config.toml"),
    "cursor": AgentClient(".cursor/mcp.json", "mcpServers"),
    "gemini": AgentClient(".gemini/settings.json", "mcpServers", user_file="~/.gemini/settings.json"),
    "vscode": AgentClient(".vscode/mcp.json", "servers", names_type=True),
}
# In the user's own settings, since personal memory follows them into every project.
_HOOKS = {
    "claude-code": Hooks("~/.claude/settings.json", has_background=True, has_git_bash=True),
    "codex": Hooks("~/.codex/hooks.json"),
    "gemini": Hooks("~/.gemini/settings.json", "BeforeAgent", "AfterAgent", timeout=_HOOK_SECONDS * 1000),
}
_OTHER_NAMES = {"claude": "claude-code", "gemini-cli": "gemini", "vs-code": "vscode", "code": "vscode"}


def this_program() -> list[str]:
    """By its full path, since an agent's PATH may not be the shell's."""
    script = shutil.which("remind-ls", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "remind_ls"]


def _mcp_config_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", metavar="NAMES", help="pass this on to serve")


def _mcp_config(options: argparse.Namespace, reporter: TerminalListener) -> int:
    given = "-".join(" ".join(options.words).lower().split())
    name = _OTHER_NAMES.get(given, given)
    if name not in _CLIENTS:
        message = f"CLIENT must be one of {', '.join(_CLIENTS)}"
        raise UsageError(f"{message}, not {given!r}" if given else message)
    client = _CLIENTS[name]
    # A stanza that names a workspace must never go into the user's own file: every project would get its notes.
    if client.user_file and not options.workspace and not options.db:
        file, words = client.user_file, ["serve"]
    else:
        file = f"{client.project_file} in the project"
        words = ["serve", *_workspace_flags(options)]
    if options.tools:
        from remind_ls.mcp.catalog import choose_tools

        choose_tools(options.tools)
        words += ["--tools", options.tools]
    server = _server(name, [*this_program(), *words])
    stanza = {client.section: {_NAME: server}}
    hooks = {"hooks": _hooks(_HOOKS[name])} if name in _HOOKS else {}
    if options.json:
        reporter.message("log", f"add {client.section} to {file}")
        print_result(options, stanza | hooks, ())
        return 0
    reporter.message("log", f"add this to {file}")
    print("\n".join(_toml(client.section, server)) if name == "codex" else json.dumps(stanza, indent=2), flush=True)
    if hooks:
        purpose = "to give personal memory with each prompt and record each turn"
        reporter.message("log", f"and, {purpose}, this to {_HOOKS[name].file}")
        print(json.dumps(hooks, indent=2))
    return 0


def _workspace_flags(options: argparse.Namespace) -> list[str]:
    database = choose_database(options.db)
    root = choose_root(options.workspace, database)
    # Naming a home folder or a drive that was not asked for would have the server read all that is under it.
    flags = [] if root.shallow else ["--source", str(root.path)]
    if database:
        flags += ["--db", str(database)]
    return flags


def _server(name: str, command: list[str]) -> Json:
    environment = fixed_values()
    if name == "gemini":
        command = [_for_gemini(word) for word in command]
        # Gemini CLI fills in a server's variables a second time, where a backslash is the escape.
        environment = {key: _for_gemini(_DOLLAR.sub(r"\\$", value)) for key, value in environment.items()}
        # It withholds whatever looks secret, such as a key or an address with a password, unless it is asked by name.
        addresses = [key for key in passed_names() if "@" in os.environ.get(key, "")]
        environment |= {key: "${" + key + ":-}" for key in (*key_names(), *addresses)}
    server: Json = {"type": "stdio"} if _CLIENTS[name].names_type else {}
    server |= {"command": command[0], "args": command[1:]}
    if environment:
        server["env"] = environment
    if name == "codex":  # It passes on little but HOME and PATH.
        server["env_vars"] = passed_names()
    return server


def _for_gemini(text: str) -> str:
    """Its settings have no escape for `$NAME`, so the sign is given as the default of a variable that nobody sets."""
    return _DOLLAR.sub("${REMIND_LS_DOLLAR:-$}", text)


def _hooks(hooks: Hooks) -> Json:
    inject = _hook(hooks, "context", "--hook")
    record = _hook(hooks, "messages", "hook")
    record_prompt = record | {"async": True} if hooks.has_background else record
    return {hooks.prompt: [{"hooks": [inject, record_prompt]}], hooks.answer: [{"hooks": [record]}]}


def _hook(hooks: Hooks, *arguments: str) -> Json:
    program, *words = [*this_program(), *arguments]
    if not _is_windows():
        command = posix_command([program, *words], fixed_values())
    elif hooks.has_git_bash:
        command = posix_command([program.replace("\\", "/"), *words], fixed_values())
    else:
        command = powershell_command([program, *words], fixed_values())
    return {"type": "command", "command": command, "timeout": hooks.timeout}


def _is_windows() -> bool:
    return os.name == "nt"


def _toml(section: str, server: Json) -> list[str]:
    def value(given: object) -> str:
        if isinstance(given, dict):
            return "{ " + ", ".join(f"{key} = {value(inner)}" for key, inner in given.items()) + " }"
        return json.dumps(given, ensure_ascii=False).replace("\x7f", "\\u007f")

    return [f"[{section}.{_NAME}]", *(f"{key} = {value(given)}" for key, given in server.items())]


def _skill_install_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--to", metavar="DIR", default=".claude/skills", help="another agent's folder of skills")
    parser.add_argument("--force", action="store_true", help="replace a copy that differs")


def _skill_install(options: argparse.Namespace, _reporter: TerminalListener) -> int:
    unknown = [word for word in options.words if word != _NAME]
    if unknown:
        raise UsageError(f"there is no skill {unknown[0]!r}; the only one is {_NAME}")
    skill = files("remind_ls.mcp").joinpath("SKILL.md").read_bytes()
    path = Path(options.to) / _NAME / "SKILL.md"
    if path.exists() and path.read_bytes() != skill and not options.force:
        raise ConflictError(f"{path} exists and differs; --force replaces it")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(skill)
    print_result(options, {"file": str(path)}, [f"installed {safe(path)}"])
    return 0


COMMANDS = {
    "mcp-config": Command(
        _CONFIG,
        _mcp_config,
        "CLIENT",
        _mcp_config_flags,
        f"{_CONFIG}. CLIENT is one of {', '.join(_CLIENTS)}.",
        group="agents",
    ),
    "skill-install": Command(
        _SKILL,
        _skill_install,
        "[NAME]",
        _skill_install_flags,
        f"{_SKILL}. There is one, named {_NAME}.",
        group="agents",
    ),
}
