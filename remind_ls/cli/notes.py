"""`notes` in the shell, as a table or as CSV."""

import argparse
import sys
from collections.abc import Iterable

from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.tables import csv_lines, table_lines
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.notebook.listing import NotesResult, columns_asked_about, names_in
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.values import property_named
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.parameters import checked, parameters_of

_VERB = registry.find("notes")


def _add_flags(parser: argparse.ArgumentParser) -> None:
    meanings = {name: parameter.meaning for name, parameter in parameters_of(_VERB.function).items()}
    parser.add_argument("--query", default="", help=argparse.SUPPRESS)
    parser.add_argument("--sort", action="append", metavar="NAMES", help=meanings["sort"] + ", as in --sort=-rating")
    parser.add_argument("--columns", action="append", metavar="NAMES", help=meanings["columns"])
    parser.add_argument("--limit", type=int, help="the most notes to list")
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table", help="how to print them")
    parser.add_argument("--csv", dest="format", action="store_const", const="csv", help="short for --format csv")


def _run(options: argparse.Namespace, reporter: TerminalListener) -> int:
    query = " ".join([options.query, *options.words]).strip()
    sort = ",".join(options.sort or ())
    options.json = options.json or options.format == "json"
    is_table = options.format == "table" and not options.json
    columns = columns_asked_about(query, sort) if is_table and not options.columns else names_in(options.columns or [])
    given = {"query": query, "sort": sort, "columns": columns, "limit": options.limit}
    checked(_VERB.function, given)
    with opened(options, reporter) as session:
        result: NotesResult = dispatch.call(session, _VERB, given)
    print_result(options, result, _table(result, columns, pen_for(session)) if is_table else _csv(result, columns))
    if not options.json:  # Apart from the rows, which may be on their way to a file.
        remarks = [f"{result['omitted']} more left out" if "omitted" in result else "", result.get("note", "")]
        sys.stdout.flush()
        for remark in filter(None, remarks):
            reporter.message("log", remark)
    return 0


def _table(result: NotesResult, columns: list[str], pen: Pen) -> Iterable[str]:
    if not result["notes"]:
        return ["no notes"]
    columns = [name for name in columns if fold(name) != "file"]
    if not columns:
        return table_lines(
            ["file", "title"], ([pen.path(note["file"]), note["title"]] for note in result["notes"]), pen
        )
    rows = ([pen.path(note["file"]), *(note["properties"][name] for name in columns)] for note in result["notes"])
    return table_lines(["file", *columns], rows, pen)


def _csv(result: NotesResult, columns: list[str]) -> Iterable[str]:
    """Unless some were asked for, each property that any of the notes has is a column."""
    if not columns:
        spellings: dict[str, str] = {}
        for note in result["notes"]:
            for name in note["properties"]:
                spellings.setdefault(fold(name), name)
        columns = list(spellings.values())
    columns = [name for name in columns if fold(name) != "title"]
    rows = (
        [note["file"], note["title"], *(property_named(note["properties"], name) for name in columns)]
        for note in result["notes"]
    )
    return csv_lines(["file", "title", *columns], rows)


COMMANDS = {"notes": Command(_VERB.summary, _run, "[QUERY]", _add_flags, _VERB.description, group=_VERB.group)}
