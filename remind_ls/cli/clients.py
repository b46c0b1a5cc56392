"""Print an agent's settings for the user to add by hand, and copy the skill that tells it how to use the tools."""

import argparse
import json
from importlib.resources import files
from pathlib import Path

from remind_ls.admin.agents import entries
from remind_ls.admin.agents.clients import CLAUDE_CODE, CLIENTS, CODEX, GEMINI, find_client
from remind_ls.cli.command import Command, print_result
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.errors import ConflictError, UsageError
from remind_ls.workspace.locations import choose_database, choose_root

_CONFIG = "Print what to add to an agent's settings"
_SKILL = "Copy the skill that teaches an agent the tools into .claude/skills/"
_NAME = "remind"


def _mcp_config_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", metavar="NAMES", help="pass this on to serve")


def _mcp_config(options: argparse.Namespace, reporter: TerminalListener) -> int:
    client = find_client(options.words, "CLIENT")
    # A stanza that names a workspace must never go into the user's own file: every project would get its notes.
    if client in (CODEX, GEMINI) and not options.workspace and not options.db:
        file, words = client.user_file, ["serve"]
    else:
        file = f"{client.project_file} in the project"
        words = ["serve", *_workspace_flags(options)]
    if options.tools:
        from remind_ls.mcp.catalog import choose_tools

        choose_tools(options.tools)
        words += ["--tools", options.tools]
    stanza = {client.section: {entries.SERVER_NAME: entries.server(client, words)}}
    # For the others the output is one JSON document, which can be saved as the project's file.
    hooks = {"hooks": entries.hooks(client)} if client in (CLAUDE_CODE, CODEX, GEMINI) else {}
    if options.json:
        reporter.message("log", f"add {client.section} to {file}")
        print_result(options, stanza | hooks, ())
        return 0
    reporter.message("log", f"add this to {file}")
    if client is CODEX:
        from remind_ls.admin.agents.toml_text import TomlText

        text = TomlText("")
        text.put((client.section, entries.SERVER_NAME), stanza[client.section][entries.SERVER_NAME])
        print(text.text, end="", flush=True)
    else:
        print(json.dumps(stanza, indent=2), flush=True)
    if hooks:
        reporter.message("log", f"and, to give memory unasked and record each turn, this to {client.hooks_file}")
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
        f"{_CONFIG}. CLIENT is one of {', '.join(CLIENTS)}.",
        choices=tuple(CLIENTS),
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
