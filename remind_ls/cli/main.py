"""Run one command. Exit codes: 0 done, 1 failed or problems found, 2 bad usage."""

import gc
import io
import os
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from remind_ls import __version__
from remind_ls.admin import databases
from remind_ls.cli import clients, episodes, inspect, personal, serve
from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.help import overview
from remind_ls.cli.options import common_parser, dashed, parse, parse_flags, summary_of, verb_arguments, verb_parser
from remind_ls.cli.output import show
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.errors import RemindError, UsageError
from remind_ls.lsp.arguments import OTHER_TRANSPORTS
from remind_ls.store.connection import check_sqlite
from remind_ls.verbs.dispatch import VERBS, call_once
from remind_ls.verbs.parameters import checked
from remind_ls.workspace.locations import Root, choose_root, find_root

_WORKSPACES = "List the workspaces that have a database, or remove one's"
_VALUED_OPTIONS = ("--root", "--source", "--db", "--llm", "--embedding")
_PATHS = ("file", "path", "source", "destination")
_NODES = ("anchor", "node_id", "root", "source_id", "target_id")


def run(arguments: list[str]) -> int:
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    reporter = TerminalListener()
    try:
        status = _dispatch(arguments, reporter)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As in `remind-ls tree | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (RemindError, OSError) as error:
        reporter.message("error", str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130


def summaries() -> dict[str, str]:
    """Every command, with what it does."""
    verbs = {dashed(name): summary_of(verb) for name, verb in VERBS.items()}
    return verbs | {name: command.summary for name, command in _COMMANDS.items()}


def _dispatch(arguments: list[str], reporter: TerminalListener) -> int:
    words = (
        index
        for index, word in enumerate(arguments)
        if not word.startswith("-") and not (index and arguments[index - 1] in _VALUED_OPTIONS)
    )
    at = next(words, None)
    for flag in (word.partition("=")[0] for word in arguments[:at]):
        if flag in OTHER_TRANSPORTS:
            raise UsageError(f"the language server has no {flag}; set the editor to start it with --stdio")
    if at is not None and arguments[at] == "help":
        return _dispatch([*arguments[:at], *arguments[at + 1 :], "--help"], reporter)
    if at is None:
        if not {"--help", "-h", "--version"} & set(arguments):
            raise UsageError("a command is needed; `remind-ls --help` lists them")
        print(f"remind-ls {__version__}" if "--version" in arguments else overview(summaries()))
        return 0
    command, rest = dashed(arguments[at]), arguments[:at] + arguments[at + 1 :]
    names = {dashed(name): name for name in VERBS}
    if command in _COMMANDS:
        return _COMMANDS[command].run(rest, reporter)
    if command not in names:
        close = "".join(f"; did you mean {name}?" for name in get_close_matches(command, [*names, *_COMMANDS], 1))
        raise UsageError(f"unknown command {arguments[at]!r}{close or '; `remind-ls --help` lists them'}")
    return _verb(names[command], rest, reporter)


def _verb(name: str, arguments: list[str], reporter: TerminalListener) -> int:
    verb = VERBS[name]
    if name in ("rollback", "revert"):
        from remind_ls.episodes import verbs as episodes  # Slow to import, so only for the verbs that it extends.

        verb = episodes.VERBS[name]
    parser = verb_parser(dashed(name), verb)
    if name == "doctor":
        parser.add_argument("--moved-from", metavar="OLD", help="take over the database of the folder's old place")
    options = parse(parser, arguments)
    given = verb_arguments(verb, options)
    checked(verb, given)  # Before a database is made for a call that cannot work.
    root = choose_root(options.workspace)
    if name == "compile" and given["path"] and not options.workspace and os.path.isdir(given["path"]):
        folder = Path(given["path"]).resolve()
        marked = not root.shallow and find_root(Path.cwd(), lone_file=True) == root
        root = root if marked and folder.is_relative_to(root.path) else find_root(folder)
    if getattr(options, "moved_from", None):
        databases.follow_move(options.moved_from, root)

    with opened(options, reporter, root) as session:
        result = call_once(session, verb, _from_here(given, root))
    print_result(options, result, show(name, result, pen_for(session)))
    for problem in result["problems"] if result and name == "compile" else ():
        reporter.message("warning", problem)
    return 1 if result and result.get("status") == "fail" else 0


def _workspaces(arguments: list[str], _reporter: TerminalListener) -> int:
    parser = common_parser("workspaces", "", _WORKSPACES + ".")
    parser.add_argument("--remove", metavar="DIR", help="delete this workspace's database and history, not its notes")
    options = parse_flags(parser, arguments)
    check_sqlite()  # Or every database would be listed as that of a folder that is gone.
    removed = databases.remove_workspace(options.remove) if options.remove else {}
    result = databases.list_workspaces() | removed
    print_result(options, result, show("workspaces", result, Pen(sys.stdout)))
    return 0


def _from_here(given: dict[str, Any], root: Root) -> dict[str, Any]:
    """A path may be given from the current folder, as the output has it, or from the root."""
    is_near = Path.cwd().is_relative_to(root.path)
    for key in (*_PATHS, *_NODES):
        if (value := given.get(key)) and (file := value if key in _PATHS else value.rpartition(":")[0]):
            # A destination does not exist yet, so it goes by its source.
            is_here = os.path.lexists(file) if key != "destination" else os.path.isabs(given["source"] or "")
            inside = Path(file).absolute().parent.resolve() / Path(file).name
            if is_here and (is_near or inside.resolve().is_relative_to(root.path)):
                given[key] = f"{inside}{'/' * file.endswith(('/', os.sep))}{value[len(file) :]}"
    return given


_COMMANDS = {"workspaces": Command(_WORKSPACES, _workspaces)}
_COMMANDS |= serve.COMMANDS | clients.COMMANDS | inspect.COMMANDS | episodes.COMMANDS | personal.COMMANDS
