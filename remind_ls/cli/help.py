"""`remind --help`, which shows the everyday commands, and `remind help`."""

import argparse

from remind_ls.cli.command import Command
from remind_ls.cli.parser import COMMAND_NAMES, find_command, parse
from remind_ls.cli.terminal import TerminalListener
from remind_ls.verbs.declaration import GROUP_TITLES

EVERYDAY = {
    "Find": {
        "search cold frame": "Search notes and what was remembered",
        "fetch plan.md:3": "Read one item, with its context",
        "backlinks plan.md": "List what links to a note",
    },
    "Remember": {
        'remember "We use Redis for sessions"': "Keep a statement",
        "recall sessions": "Ask what was remembered",
        'task add "Order seeds"': "Add a task; `tasks` lists them",
    },
    "Look after notes": {
        "daily": "Make today's note, and print its path",
        "check": "Report broken links",
        "mv plan.md projects/": "Move a note, and mend the links to it",
    },
    "Look back": {
        "delta --since monday": "List the words that changed, by note",
        "history plan.md:3": "Show how something changed",
        "revisions": "List agents' changes that await review",
    },
    "Set up": {
        "setup claude-code": "Connect an agent; also codex, gemini, cursor, vscode",
        "doctor": "Check the database and the settings",
    },
}
"""Examples, and what each does."""
_USAGE = "usage: remind COMMAND [--root DIR] [--json] ..."
_MORE = """\
`remind help COMMAND` explains a command, and `remind help --all` lists them all.
With no command, or with --stdio, this is a language server for an editor."""


def _everyday_commands() -> list[str]:
    width = max(len(example) for examples in EVERYDAY.values() for example in examples)
    lines = [_USAGE]
    for subject, examples in EVERYDAY.items():
        lines += ["", f"{subject}:"]
        lines += [f"  remind {example:<{width}}  {meaning}" for example, meaning in examples.items()]
    return [*lines, "", _MORE]


def _all_commands() -> list[str]:
    commands = {name: find_command(name) for name in sorted(COMMAND_NAMES)}
    lines = [_USAGE]
    for group, title in (GROUP_TITLES | {"agents": "Agents"}).items():
        lines += ["", f"{title}:"]
        lines += [f"  {name:<21}{command.summary}" for name, command in commands.items() if command.group == group]
    return lines


def _help_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list every command")


def _help(options: argparse.Namespace, _reporter: TerminalListener) -> int:
    if options.words:
        parse([*options.words, "--help"])  # argparse prints the command's help, and exits.
    print("\n".join(_all_commands() if options.all else _everyday_commands()))
    return 0


COMMANDS = {"help": Command("Explain a command, or list them", _help, "[COMMAND]", _help_flags, choices=COMMAND_NAMES)}
