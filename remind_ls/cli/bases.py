"""`base` in the shell, as a table or as CSV."""

import argparse
import os
import re
import sys
from collections.abc import Iterator

from remind_ls.bases.layout import grid, row_count, summary_lines
from remind_ls.bases.results import BaseResult
from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.tables import csv_lines, table_lines
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.cli.verb_commands import from_here
from remind_ls.errors import UsageError
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.parameters import parameters_of
from remind_ls.workspace.files.inputs import read_standard_input
from remind_ls.workspace.locations import Root, choose_root

_VERB = registry.find("base")
_VIEW_OR_LINE = re.compile(r"(?<=\.base)#.*|:\d+$")


def _add_flags(parser: argparse.ArgumentParser) -> None:
    meanings = {name: parameter.meaning for name, parameter in parameters_of(_VERB.function).items()}
    parser.add_argument("--file", help=argparse.SUPPRESS)
    parser.add_argument("--view", metavar="NAME", help=meanings["view"])
    parser.add_argument("--this", metavar="NOTE", help=meanings["this"])
    parser.add_argument("--text", metavar="YAML", help=meanings["text"] + "; - reads standard input")
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table", help="how to print the rows")
    parser.add_argument("--csv", dest="format", action="store_const", const="csv", help="short for --format csv")


def _run(options: argparse.Namespace, reporter: TerminalListener) -> int:
    file, *others = [*filter(None, [options.file]), *options.words] or [None]
    if others:
        raise UsageError(f"unexpected argument {others[0]!r}")
    if (file is None) == (options.text is None):  # Before a database is made for a call that cannot work.
        raise UsageError("give either the file of a base or --text")
    root = choose_root(options.workspace)
    given = {
        "file": file and _from_here(file, root),
        "view": options.view,
        "this": options.this and _from_here(options.this, root),
        "text": read_standard_input() if options.text == "-" else options.text,
    }
    options.json = options.json or options.format == "json"
    with opened(options, reporter, root) as session:
        result: BaseResult = dispatch.call(session, _VERB, given)
    lines = csv_lines(*grid(result)) if options.format == "csv" else _table(result, pen_for(session))
    print_result(options, result, lines)
    sys.stdout.flush()
    for problem in () if options.json else result["problems"]:
        reporter.message("warning", problem)
    return 0


def _from_here(name: str, root: Root) -> str:
    file = _VIEW_OR_LINE.sub("", name)
    return from_here(file, root) + name[len(file) :] if os.path.isfile(file) else name


def _table(result: BaseResult, pen: Pen) -> Iterator[str]:
    if result["rows"]:
        yield from table_lines(*grid(result), pen)
        yield from (pen(" ".join(line.split()), "bold") for line in summary_lines(result))
    yield pen(" · ".join(filter(None, [result["view"], row_count(len(result["rows"]), result["total"])])), "dim")


COMMANDS = {"base": Command(_VERB.summary, _run, "[FILE]", _add_flags, _VERB.description, group=_VERB.group)}
