"""Parse a command line. A command's module is imported, and its flags are added, only when it is the one asked for."""

import argparse
import re
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from itertools import pairwise
from typing import Any, NoReturn, cast

from remind_ls.cli.command import Command
from remind_ls.cli.index import MODULES
from remind_ls.cli.verb_commands import command_of, line_of
from remind_ls.errors import UsageError
from remind_ls.lsp.arguments import OTHER_TRANSPORTS
from remind_ls.text.lines import printable
from remind_ls.verbs import registry

_VERBS = {registry.dashed(name): name for name in registry.VERB_NAMES}
COMMAND_NAMES = tuple(_VERBS | MODULES)
_FEW_COMMANDS = 10
_EXPECTED_ELSEWHERE = {
    "init": "none is needed, so run any command in your folder of notes",
    "undo": "`remind snapshots` lists the changes, `revert` undoes one and `rollback` all since one",
}
"""Commands that other programs have, and what to do here."""
_REVERSED_FILTER = re.compile(r"-[a-z][a-z-]+:|-\[")


def find_command(name: str) -> Command:
    """One that a module's `COMMANDS` has, or else the one that is made from the verb of that name."""
    if name in MODULES:
        command: Command = import_module(MODULES[name]).COMMANDS[name]
        return command
    return command_of(line_of(registry.find(_VERBS[name])))


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The options. Their `command` is the `Command` to run, or None, and `short_help` says how that is called."""
    parser = _Parser("remind", "%(prog)s COMMAND [options]", add_help=False)
    add_common_options(parser)
    parser.set_defaults(command=None, workspace=None, db=None, llm=None, embedding=None, json=False)
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("--version", action="store_true")
    parser.add_argument(*OTHER_TRANSPORTS, nargs="?", action=_RefuseTransport)
    _add_commands(parser, {name: partial(find_command, name) for name in COMMAND_NAMES})
    return parser.parse_args(arguments)


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str | None = None, *, add_help: bool = True) -> None:
        # A command may take over a common option, as `ingest` does with --source.
        super().__init__(prog, usage, description, allow_abbrev=False, conflict_handler="resolve", add_help=add_help)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # It quotes the arguments, which a shell may have made from file names.

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        """argparse would answer an unknown command with a list of them all."""
        if action.nargs == argparse.PARSER and action.choices and value not in action.choices:
            names = [name for name in action.choices if name.islower() and "_" not in name]  # Without the aliases.
            close = get_close_matches(value, names, 1)
            if len(names) <= _FEW_COMMANDS:
                advice = f"give one of {', '.join(names)}"
            elif value in _EXPECTED_ELSEWHERE:
                advice = _EXPECTED_ELSEWHERE[value]
            elif close:
                advice = f"did you mean {close[0]}?"
            else:
                advice = "`remind help --all` lists them"
            raise UsageError(f"unknown command {value!r}; {advice}")
        super()._check_value(action, value)


class _RefuseTransport(argparse.Action):
    def __call__(self, _parser: object, _options: object, _value: object, flag: str | None = None) -> None:
        raise UsageError(f"the language server has no {flag}; set the editor to start it with --stdio")


class _LazyParser:
    """Stands for a subparser, of which argparse calls only this one method."""

    def __init__(self, *, prog: str, load: Callable[[], Command], **_settings: object) -> None:
        self._prog, self._load = prog, load

    def parse_known_args(self, arguments: list[str], _options: object) -> tuple[argparse.Namespace, list[str]]:
        command = self._load()
        usage = " ".join(filter(None, ["%(prog)s", command.words, "[options]"]))
        description = command.description or command.summary + "."
        parser = _Parser(self._prog, usage, description)
        add_common_options(parser)
        if command.add_flags:
            command.add_flags(parser)
        if command.subcommands:
            _add_commands(
                parser, {name: partial(command.subcommands.__getitem__, name) for name in command.subcommands}
            )
            options = parser.parse_args(arguments)
            if "command" not in options:
                raise UsageError(f"{self._prog.split()[-1]} takes one of {', '.join(command.subcommands)}")
            return options, []
        options = _parse_words_and_flags(parser, arguments)
        if options.words and not command.words:
            raise UsageError(f"unexpected argument {options.words[0]!r}")
        options.command = command
        options.short_help = lambda: f"{parser.format_usage()}{description.splitlines()[0]}"
        return options, []


def _add_commands(parser: argparse.ArgumentParser, loaders: Mapping[str, Callable[[], Command]]) -> None:
    lazy = cast(type[argparse.ArgumentParser], _LazyParser)
    subparsers = parser.add_subparsers(prog=parser.prog, parser_class=lazy, metavar="COMMAND", help=argparse.SUPPRESS)
    for name, load in loaders.items():
        in_python = name.replace("-", "_")
        aliases = {in_python, registry.camel_case(in_python)} - {name}
        subparsers.add_parser(name, aliases=sorted(aliases), load=load)


def add_common_options(parser: argparse.ArgumentParser) -> None:
    # Without defaults, which would overwrite an option that was given before the command's name.
    group = parser.add_argument_group("in every command", argument_default=argparse.SUPPRESS)
    group.add_argument("--root", "--source", dest="workspace", metavar="DIR", help="the workspace's folder")
    group.add_argument("--db", metavar="FILE", help="use this database; a bare NAME is a memory of its own")
    group.add_argument("--llm", metavar="PROVIDER", help="the chat model's provider, or none")
    group.add_argument("--embedding", metavar="PROVIDER", help="local or none: whether to search by meaning too")
    group.add_argument("--json", action="store_true", help="print the result as JSON")


def _parse_words_and_flags(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    end = arguments.index("--") if "--" in arguments else len(arguments)
    # A reversed search filter looks like a flag, but argparse takes whatever starts with a space for a word.
    # So does a reversed order.
    escaped = [
        f" {word}" if _REVERSED_FILTER.match(word) or (before == "--sort" and re.match(r"-\w", word)) else word
        for before, word in pairwise(["", *arguments[:end]])
    ]
    unescaped = dict(zip(escaped, arguments, strict=False))
    options = parser.parse_intermixed_args(escaped)
    options.words = [unescaped[word] for word in options.words] + arguments[end + 1 :]
    return options
