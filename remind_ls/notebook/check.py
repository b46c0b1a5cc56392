"""Report the problems of many notes at once, for a person or for CI."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Literal, TypedDict

from remind_ls.errors import NotFoundError
from remind_ls.notes.diagnostics.problems import Problem, problems_in, severity_of
from remind_ls.notes.queries.highlights import targets
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import FOLDER_NOTES
from remind_ls.workspace.compile.reader import read_note
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.privacy.screen import Screen

Severity = Literal["error", "warning", "information", "hint"]
_BY_WEIGHT = ("hint", "information", "warning", "error")
_START = Span(Point(0), Point(0))
_MALFORMED = "malformed-file"


class ReportedProblem(TypedDict):
    file: str
    line: int
    """Counted from 1, as is `column`."""
    column: int
    code: str
    severity: str
    message: str


class CheckResult(TypedDict):
    status: Literal["pass", "fail"]
    problems: list[ReportedProblem]
    notes: int
    """How many notes were checked."""
    unchecked: list[str]
    """The files that could not be read."""


@verb(group="notes", effect=Effect.READS)
def check(
    session: Session,
    path: str | None = None,
    *,
    orphans: bool = False,
    stale: bool = False,
    fail_on: Severity = "information",
) -> CheckResult:
    """Report broken links, everywhere or under a path. On request also orphans and stale notes."""
    workspace, store, screen = session.workspace, session.store, session.screen
    inner = find_file(session, path, folders=True) if path else "."
    files = store.files.present() if inner == "." else store.files.under(inner)
    files = {name: file for name, file in files.items() if not screen.hides(name)}
    if inner != "." and not files:
        raise NotFoundError(f"{path} is not in the workspace", code="no-file")
    ages = git.last_changes(workspace.root.path) if stale else {}
    with session.reading():
        linked = store.file_summaries.linked_files(screen.hidden_file_ids()) if orphans else set()

    view, settings = _ScreenedView(session), workspace.settings
    fresh_screen = Screen(workspace)  # A person's session may be older than the settings.
    notes = sorted(name for name, file in files.items() if is_note(name) and not file.problem)
    requests = [workspace.read_request(name) for name in notes]
    unread = [read_note(workspace.read_request(name)) for name, file in files.items() if file.problem]
    malformed = {reading.path: reading.fault for reading in unread if reading.fault}
    problems = [
        _describe(session, name, Problem(_START.shifted(line), _MALFORMED, f"{fault[0].upper()}{fault[1:]}."))
        for name, (line, fault) in sorted(malformed.items())
    ]
    workspace.listener.progress(0, len(requests) or 1)
    try:
        with closing(read_notes(requests, settings.compile.max_parallelism)) as readings:
            for done, reading in enumerate(readings):
                workspace.background.check_running()
                name = reading.path
                note = view.drafts[name].note if name in view.drafts else reading.note
                found = problems_in(view, name, note, screen=fresh_screen) if note else []
                if orphans and files[name].id not in linked and name.lower() not in FOLDER_NOTES:
                    found.insert(0, Problem(_START, "orphan", "No note links to this one, and it links to none."))
                if note and name in ages:
                    found += _stale_links(view, name, note, ages)
                problems += [_describe(session, name, problem) for problem in found]
                if done and done % 200 == 0:
                    workspace.listener.progress(done, len(requests))
    finally:
        workspace.listener.progress(len(requests) or 1, len(requests) or 1)
    problems = [problem for problem in problems if problem["severity"] != "off"]
    fails = any(_BY_WEIGHT.index(problem["severity"]) >= _BY_WEIGHT.index(fail_on) for problem in problems)
    unchecked = sorted(name for name, file in files.items() if file.problem and name not in malformed)
    workspace.report_once("warning", [f"{name} was skipped: {files[name].problem}" for name in unchecked])
    return {
        "status": "fail" if fails else "pass",
        "problems": problems,
        "notes": len(notes),
        "unchecked": unchecked,
    }


class _ScreenedView(View):
    """A link to a private note leads nowhere, just as if the note did not exist."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.workspace)
        self._hides = session.screen.hides

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        return [row for row in super().named(key, kinds) if not self._hides(row[2])]

    def resolve(self, link: Destination, origin: str) -> Target | None:
        target = super().resolve(link, origin)
        return None if target and self._hides(target.path) else target


def _stale_links(view: View, path: str, note: Note, ages: dict[str, int]) -> Iterator[Problem]:
    seen = set()
    for _, span, target in targets(view, path, note):
        if target and not is_note(target.path) and target.path not in seen:
            seen.add(target.path)
            inside = (age for name, age in ages.items() if name.startswith(posixpath.join(target.path, "")))
            age = ages[target.path] if target.path in ages else min(inside, default=ages[path])
            if age < ages[path] and not path.startswith(posixpath.join(target.path, "")):
                yield Problem(span, "stale-note", f"{target.path} changed in git after this note did.")


def _describe(session: Session, path: str, problem: Problem) -> ReportedProblem:
    return {
        "file": path,
        "line": problem.span.start.line + 1,
        "column": problem.span.start.column + 1,
        "code": problem.code,
        # A template or JSON with comments is malformed to us, and no reason for a check to fail.
        "severity": "hint" if problem.code == _MALFORMED else severity_of(session.workspace.settings, problem.code),
        "message": session.screen.text(problem.message),
    }
