"""`remind-ls completion`, which prints a script that completes commands, flags and paths in a shell.

The script holds every name, so pressing Tab starts no Python, and no other command loads shtab.
"""

import argparse
from collections.abc import Mapping

from remind_ls.cli.command import Command
from remind_ls.cli.parser import COMMAND_NAMES, add_common_options, find_command
from remind_ls.cli.terminal import TerminalListener
from remind_ls.errors import UsageError

SHELLS = ("bash", "zsh", "fish")
_SUMMARY = "Print the script that completes commands in bash, zsh or fish"
_DESCRIPTION = f"""{_SUMMARY}. Save it where the shell looks for one, and again after an upgrade:
~/.local/share/bash-completion/completions/remind, a file _remind in a folder of zsh's $fpath, or
~/.config/fish/completions/remind.fish."""


def script_for(shell: str) -> str:
    import shtab

    parser = argparse.ArgumentParser("remind")
    parser.add_argument("--version", action="store_true", help="print the version")
    _describe(parser, Command("", subcommands={name: find_command(name) for name in sorted(COMMAND_NAMES)}))
    script: str = shtab.complete(parser, shell)
    # The program has two names, and shtab knows one.
    if shell == "zsh":
        script = script.replace('"(*)::', '"*:')  # As shtab writes it, only the first of several words completes.
        return script.replace("#compdef remind", "#compdef remind remind-ls", 1)
    if shell == "fish":
        return f"{script}\ncomplete -c remind-ls -f --wraps remind"
    return f"{script}\ncomplete -o bashdefault -F _shtab_remind remind-ls"


def _describe(parser: argparse.ArgumentParser, command: Command) -> None:
    """Add all that the real parser adds only when it is asked for."""
    import shtab

    add_common_options(parser)
    if command.add_flags:
        command.add_flags(parser)
    paths = {"DIR": shtab.DIRECTORY, "FILE": shtab.FILE, "PATH": shtab.FILE}
    for flag in parser._actions:
        value = str(flag.metavar)
        if value.startswith("{"):  # A verb checks its own choices, so argparse was only told how to show them.
            flag.choices, flag.metavar = value.strip("{}").split(","), None
        elif value in paths:
            vars(flag)["complete"] = paths[value]
        flag.dest = flag.dest.rpartition(":")[2]  # zsh would read the colon as a separator.
    if command.subcommands:
        _describe_each(parser, command.subcommands)
        return
    if command.choices:
        parser.add_argument("choice", choices=command.choices, help=command.words)
    if command.words:  # They complete as paths, since a note's path names an item.
        vars(parser.add_argument("words", nargs="*", help=command.words))["complete"] = shtab.FILE


def _describe_each(parser: argparse.ArgumentParser, commands: Mapping[str, Command]) -> None:
    subparsers = parser.add_subparsers()
    for name, command in commands.items():
        _describe(subparsers.add_parser(name, help=command.summary, conflict_handler="resolve"), command)


def _print_script(options: argparse.Namespace, _reporter: TerminalListener) -> int:
    if len(options.words) != 1 or options.words[0] not in SHELLS:
        raise UsageError(f"completion takes one of {', '.join(SHELLS)}")
    print(script_for(options.words[0]))
    return 0


COMMANDS = {"completion": Command(_SUMMARY, _print_script, "SHELL", description=_DESCRIPTION, choices=SHELLS)}
