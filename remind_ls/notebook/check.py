"""Report the problems of many notes at once, for a person or for CI."""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Literal, TypedDict

from remind_ls.errors import NotFoundError
from remind_ls.notes.diagnostics.problems import CheckedFile, Diagnostic
from remind_ls.notes.diagnostics.rules import Severity, diagnose, rules_for
from remind_ls.store.nodes.files import FileRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.note import Note
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.privacy.screen import Screen

_BY_WEIGHT = ("hint", "information", "warning", "error")
_NOTES_PER_PROGRESS_REPORT = 200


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
    workspace = session.workspace
    files = _files_under(session, path)
    commit_ages = git.last_changes(workspace.root.path) if stale else None
    with session.reading():
        linked = session.store.file_summaries.linked_files(session.screen.hidden_file_ids()) if orphans else None
    view = _ScreenedView(session)
    screen = Screen(workspace)  # Not the session's, which may be older than the settings.

    problems, unchecked = [], []
    for name in sorted(name for name, file in files.items() if file.problem):
        found = diagnose(CheckedFile(view, name, Note([], []), screen), rules_for("unparsed"))
        problems += [_describe(session, name, diagnostic) for diagnostic in found]
        if not found:
            unchecked.append(name)

    notes = sorted(name for name, file in files.items() if is_note(name) and not file.problem)
    rules = rules_for("check")
    with closing(_parsed_notes(view, notes)) as parsed:
        for name, note in parsed:
            file = CheckedFile(view, name, note, screen, linked_file_ids=linked, commit_ages=commit_ages)
            problems += [_describe(session, name, diagnostic) for diagnostic in diagnose(file, rules)]

    workspace.report_once("warning", [f"{name} was skipped: {files[name].problem}" for name in unchecked])
    fails = any(_BY_WEIGHT.index(problem["severity"]) >= _BY_WEIGHT.index(fail_on) for problem in problems)
    return {
        "status": "fail" if fails else "pass",
        "problems": problems,
        "notes": len(notes),
        "unchecked": unchecked,
    }


def _files_under(session: Session, path: str | None) -> dict[str, FileRow]:
    """Those that the caller may see."""
    inner = find_file(session, path, folders=True) if path else "."
    files = session.store.files.present() if inner == "." else session.store.files.under(inner)
    visible = {name: file for name, file in files.items() if not session.screen.hides(name)}
    if inner != "." and not visible:
        raise NotFoundError(f"{path} is not in the workspace", code="no-file")
    return visible


def _parsed_notes(view: View, paths: list[str]) -> Generator[tuple[str, Note], None, None]:
    """Each note as its open buffer or its file has it. Progress is reported on the way."""
    workspace = view.workspace
    requests = [workspace.read_request(path) for path in paths]
    total = len(requests) or 1
    workspace.listener.progress(0, total)
    try:
        with closing(read_notes(requests, workspace.settings.compile.max_parallelism)) as readings:
            for done, reading in enumerate(readings):
                workspace.background.check_running()
                note = view.drafts[reading.path].note if reading.path in view.drafts else reading.note
                if note:
                    yield reading.path, note
                if done and done % _NOTES_PER_PROGRESS_REPORT == 0:
                    workspace.listener.progress(done, total)
    finally:
        workspace.listener.progress(total, total)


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


def _describe(session: Session, path: str, diagnostic: Diagnostic) -> ReportedProblem:
    start = diagnostic.problem.span.start
    return {
        "file": path,
        "line": start.line + 1,
        "column": start.column + 1,
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": session.screen.text(diagnostic.problem.message),
    }
