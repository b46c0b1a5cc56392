"""Report the problems of many notes at once, for a person or for CI."""

import os
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from typing import Literal, NotRequired, TypedDict

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.notebook.baseline import Finding, Report, new_findings, read_baseline
from remind_ls.notebook.sure_fixes import apply_sure_fixes
from remind_ls.notes.diagnostics.problems import CheckedFile, Diagnostic
from remind_ls.notes.diagnostics.rules import Severity, diagnose, rules_for
from remind_ls.notes.queries.menus import pages_in_menus
from remind_ls.notes.style import is_read_in_a_browser
from remind_ls.store.nodes.files import FileRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.note import Note
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace import git
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.links.survey import Survey, surveyed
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
    fixed: NotRequired[dict[str, int]]
    """With `fix`, how many fixes each note got."""


@verb(group="notes", effect=Effect.READS, catches_up=False)
def check(
    session: Session,
    path: str | None = None,
    *,
    orphans: bool = False,
    stale: bool = False,
    fail_on: Severity | None = None,
    paths: list[str] | None = None,
    baseline: Json | None = None,
    fix: bool = False,
) -> CheckResult:
    """Report broken links, everywhere or under some paths. On request also orphans and stale notes.

    fail_on: the least severity that fails. Without it, all do but hints, changed code and a vault's unwritten notes.
    baseline: an earlier result, whose problems are left out.
    fix: first apply the fixes that have one sure answer.
    """
    wanted = [*filter(None, [path]), *(paths or ())]
    known = read_baseline(baseline)
    fixed = None
    if fix:
        session.require_edit_notes("fixing links")
        with session.workspace.exclusive():
            catch_up(session.workspace)
            view: View = _ScreenedView(session)
            fixed = apply_sure_fixes(session, view, _diagnose_notes(view, _files_under(session, wanted)))
    with _view_for(session, wanted) as view:
        result = _report(session, view, wanted, known, fail_on, orphans=orphans, stale=stale)
    if fixed is not None:
        result["fixed"] = fixed
    return result


@contextmanager
def _view_for(session: Session, wanted: Sequence[str]) -> Iterator[View]:
    """A survey of the files where there is no index yet and that will do, and else the index, caught up."""
    workspace = session.workspace
    if not workspace.background.is_served:  # A server keeps up by itself.
        with surveyed(workspace) if _may_survey(session, wanted) else nullcontext() as survey:
            if survey:
                yield survey
                return
        catch_up(workspace)
    yield _ScreenedView(session)


def _may_survey(session: Session, wanted: Sequence[str]) -> bool:
    """It takes nodes to tell what is private, and to find a note by its id."""
    if session.screen.guarded or not all(os.path.lexists(session.workspace.root.path / path) for path in wanted):
        return False
    # A survey reads every file. Who checks a few of them again, as a hook of git does, is better off with an index.
    return not wanted or session.store.get("root") is None


def _report(
    session: Session,
    view: View,
    wanted: Sequence[str],
    known: Counter[Report],
    fail_on: Severity | None,
    *,
    orphans: bool,
    stale: bool,
) -> CheckResult:
    files = _files_under(session, wanted)
    commit_ages = git.last_changes(session.workspace.root.path) if stale else None
    found = list(_diagnose_other_files(view, files))
    unchecked = sorted({name for name, file in files.items() if file.problem} - {name for name, _ in found})
    found += _diagnose_notes(view, files, _linked_files(session, view) if orphans else None, commit_ages)
    session.workspace.report_once("warning", [f"{name} was skipped: {files[name].problem}" for name in unchecked])

    problems = [_describe(session, name, diagnostic) for name, diagnostic in found]
    if known:
        findings = [_as_finding(problem, diagnostic) for problem, (_, diagnostic) in zip(problems, found, strict=True)]
        present = {*_files_under(session, []), *(name for name, _ in found)}
        problems = [problems[index] for index in new_findings(findings, known, present)]
    fails = any(_fails(view, problem, fail_on) for problem in problems)
    return {
        "status": "fail" if fails else "pass",
        "problems": problems,
        "notes": sum(is_note(name) and not file.problem for name, file in files.items()),
        "unchecked": unchecked,
    }


def _as_finding(problem: ReportedProblem, diagnostic: Diagnostic) -> Finding:
    target = diagnostic.problem.target
    report = Report(problem["file"], problem["code"], problem["message"])
    return Finding(report, (target.path, *target.rivals) if target else ())


def _fails(view: View, problem: ReportedProblem, fail_on: Severity | None) -> bool:
    is_planned = problem["code"] == "unwritten-note" and not is_read_in_a_browser(view, problem["file"])
    # Code changes all the time, and what is remembered about it must not stop that in CI.
    least = fail_on or ("warning" if is_planned or problem["code"] == "changed-code" else "information")
    return _BY_WEIGHT.index(problem["severity"]) >= _BY_WEIGHT.index(least)


def _files_under(session: Session, paths: Sequence[str]) -> dict[str, FileRow]:
    """Those that the caller may see. Each path must hold something that can be checked."""
    menus = {menu for site in session.workspace.dialects.sites for menu in site.menus}
    visible: dict[str, FileRow] = {}
    for path in paths or [""]:
        inner = find_file(session, path, folders=True) if path else "."
        files = session.store.files.present() if inner == "." else session.store.files.under(inner)
        files = {name: file for name, file in files.items() if not session.screen.hides(name)}
        if inner != "." and not files:
            raise NotFoundError(f"{path} is not in the workspace", code="no-file")
        if path and not any(is_note(name) or file.hash is not None or name in menus for name, file in files.items()):
            raise UsageError(f"{path} is no note and holds none, so there is nothing to check in it")
        visible |= files
    return visible


def _linked_files(session: Session, view: View) -> set[int]:
    store, paths = session.store, pages_in_menus(view)
    if isinstance(view, Survey):
        linked, paths = set(), paths | view.linked_paths()
    else:
        with session.reading():
            linked = set(store.file_summaries.linked_files(session.screen.hidden_file_ids()))
    listed = map(store.files.get, paths)
    return linked | {file.id for file in listed if file}


def _diagnose_other_files(view: View, files: Mapping[str, FileRow]) -> Iterator[tuple[str, Diagnostic]]:
    """Those that cannot be parsed, and the navigation of sites."""
    screen = Screen(view.workspace)
    menus = {menu for site in view.dialects.sites for menu in site.menus}
    for name, file in sorted(files.items()):
        if file.problem or name in menus:
            rules = rules_for("unparsed" if file.problem else "menu")
            yield from ((name, found) for found in diagnose(CheckedFile(view, name, Note([], []), screen), rules))


def _diagnose_notes(
    view: View,
    files: Mapping[str, FileRow],
    linked: Collection[int] | None = None,
    commit_ages: Mapping[str, int] | None = None,
) -> list[tuple[str, Diagnostic]]:
    screen = Screen(view.workspace)  # Not the session's, which may be older than the settings.
    notes = sorted(name for name, file in files.items() if is_note(name) and not file.problem)
    # GitHub shows a symlink only as a path, so the links in a site's page count just where the site has it.
    pages = {name for name, real in view.workspace.scan.aliases.items() if view.dialects.site_of(real)}
    notes = [name for name in notes if name not in pages or view.dialects.site_of(name)]
    rules = rules_for("check")
    found = []
    with closing(_parsed_notes(view, notes)) as parsed:
        for name, note in parsed:
            file = CheckedFile(view, name, note, screen, linked_file_ids=linked, commit_ages=commit_ages)
            found += [(name, diagnostic) for diagnostic in diagnose(file, rules)]
    return found


def _parsed_notes(view: View, paths: list[str]) -> Generator[tuple[str, Note], None, None]:
    """Each note as its open buffer or its file has it. Progress is reported on the way."""
    workspace = view.workspace
    unread = {path: workspace.read_request(path)._replace(only_links=True) for path in paths if not view.has_read(path)}
    total = len(paths) or 1
    workspace.listener.progress(0, total)
    try:
        with closing(read_notes(list(unread.values()), workspace.settings.compile.max_parallelism)) as readings:
            for done, path in enumerate(paths):
                workspace.background.check_running()
                read = next(readings).note if path in unread else None
                note = read if path in unread and path not in view.drafts else view.note(path)
                if note:
                    yield path, note
                if done and done % _NOTES_PER_PROGRESS_REPORT == 0:
                    workspace.listener.progress(done, total)
    finally:
        workspace.listener.progress(total, total)


class _ScreenedView(View):
    """A link to a private note leads nowhere, just as if the note did not exist."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.workspace)
        self._hides = session.screen.hides

    def hides(self, path: str) -> bool:
        return self._hides(path)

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
