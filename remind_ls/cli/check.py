"""`check` in the shell: its many paths, its baseline, and the formats in which CI reads its reports."""

import argparse
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from remind_ls import __version__
from remind_ls.cli.command import Command, opened, pen_for
from remind_ls.cli.output import count, show
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.cli.verb_commands import from_here
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.notebook.check import CheckResult
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.parameters import checked, parse_json
from remind_ls.verbs.session import Session
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.files.inputs import read_named_file
from remind_ls.workspace.locations import choose_root

_VERB = registry.find("check")
_GRAVE = ("error", "warning")
"""Both formats have these two severities, and one more for the rest."""


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--path", action="append", default=[], help=argparse.SUPPRESS)
    parser.add_argument("--format", choices=_FORMATS, default="text", help="how to print the problems")
    parser.add_argument("--fix", action="store_true", help="first apply the fixes that have one sure answer")
    parser.add_argument("--baseline", metavar="FILE", help="leave out the problems in this output of --format json")
    parser.add_argument("--orphans", action="store_true", help="also list the notes that no link leads to or from")
    parser.add_argument("--stale", action="store_true", help="also those whose linked files changed in git after them")
    parser.add_argument("--fail-on", metavar="SEVERITY", help="the least severity that gives exit code 1")


def _run(options: argparse.Namespace, reporter: TerminalListener) -> int:
    root = choose_root(options.workspace)
    paths = [from_here(path, root) if os.path.lexists(path) else path for path in (*options.path, *options.words)]
    given = {"paths": paths, "orphans": options.orphans, "stale": options.stale, "fix": options.fix}
    if options.fail_on:
        given["fail_on"] = options.fail_on
    if options.baseline:
        try:
            given["baseline"] = parse_json(options.baseline, read_named_file(options.baseline)) or {}
        except RemindError as error:
            raise UsageError(str(error)) from None
    checked(_VERB.function, given)
    with opened(options, reporter, root) as session:
        try:
            result: CheckResult = dispatch.call(session, _VERB, given)
        except NotFoundError as error:  # Exit code 1 would say that a note has a problem.
            raise UsageError(str(error)) from None
        session.workspace.report_once("warning", session.workspace.dialects.problems)
        if not (paths or result["notes"] or result["problems"] or result["unchecked"]):
            raise UsageError(f"{root.path} holds no note, so there is nothing to check")
        for line in _FORMATS["json" if options.json else options.format](result, session):
            print(line)
    return 1 if result["status"] == "fail" else 0


def _text(result: CheckResult, session: Session) -> Iterable[str]:
    *lines, summary = show("check", result, pen_for(session))
    is_of_other_files = not result["notes"] and not result["unchecked"]  # Such as a site's navigation.
    return [*lines, count(len(result["problems"]), "problem") if is_of_other_files else summary]


def _json(result: CheckResult, _session: Session) -> Iterable[str]:
    return [json.dumps(result)]


def _github(result: CheckResult, session: Session) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request."""

    def escaped(text: str, more: str = "") -> str:
        return safe("".join(quote(letter) if letter in f"%\r\n{more}" else letter for letter in text))

    folder = _root_in_repository(session)
    for problem in result["problems"]:
        place = f"file={escaped(folder + problem['file'], ':,')},line={problem['line']},col={problem['column']}"
        level = problem["severity"] if problem["severity"] in _GRAVE else "notice"
        yield f"::{level} {place},title={problem['code']}::{escaped(problem['message'])}"


def _sarif(result: CheckResult, session: Session) -> Iterator[str]:
    """SARIF 2.1.0, which code scanning reads."""
    folder = _root_in_repository(session)
    codes = sorted({problem["code"] for problem in result["problems"]})
    rules = [{"id": code, "shortDescription": {"text": RULE_BY_CODE[code].meaning}} for code in codes]
    results = []
    for problem in result["problems"]:
        location = {
            "artifactLocation": {"uri": quote(folder + problem["file"])},
            "region": {"startLine": problem["line"], "startColumn": problem["column"]},
        }
        results.append(
            {
                "ruleId": problem["code"],
                "level": problem["severity"] if problem["severity"] in _GRAVE else "note",
                # Brackets would be read as a link.
                "message": {"text": problem["message"].replace("[", "\\[").replace("]", "\\]")},
                "locations": [{"physicalLocation": location}],
            }
        )
    tool = {"driver": {"name": "remind-ls", "version": __version__, "rules": rules}}
    run = {"tool": tool, "columnKind": "unicodeCodePoints", "results": results}
    yield json.dumps({"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [run]})


def _root_in_repository(session: Session) -> str:
    """Both formats name a file from the top of its repository."""
    root = session.workspace.root.path
    inner = root.relative_to(work_tree(root) or root)
    return "" if inner == Path() else inner.as_posix() + "/"


_FORMATS: dict[str, Callable[[CheckResult, Session], Iterable[str]]] = {
    "text": _text,
    "json": _json,
    "github": _github,
    "sarif": _sarif,
}
COMMANDS = {"check": Command(_VERB.summary, _run, "[PATH ...]", _add_flags, group=_VERB.group)}
