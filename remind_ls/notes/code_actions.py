"""Every fix and refactoring that applies to a selection."""

from collections.abc import Callable, Iterator
from functools import partial

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes
from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE, diagnose, rules_for
from remind_ls.notes.queries.mentions import mention_links
from remind_ls.notes.refactor.contents import table_of_contents
from remind_ls.notes.refactor.convert import conversions
from remind_ls.notes.refactor.extract import extractions
from remind_ls.notes.refactor.inline import inlinings
from remind_ls.notes.refactor.merge import mergings
from remind_ls.notes.refactor.tasks import task_toggles
from remind_ls.workspace.privacy.screen import Screen

_MOST_PROBLEMS_FIXED = 20


def quick_fixes(at: Selection) -> Iterator[Action]:
    start, end = at.span
    file = CheckedFile(at.view, at.path, at.note, Screen(at.view.workspace), lines=range(start.line, end.line + 1))
    on_lines = diagnose(file, [rule for rule in rules_for("editor") if rule.fixes])
    touched = [found for found in on_lines if found.problem.span.start <= end and start <= found.problem.span.end]
    # An editor may ask about the cursor while it shows the whole line's problems.
    for diagnostic in (touched or on_lines)[:_MOST_PROBLEMS_FIXED]:
        for fix in RULE_BY_CODE[diagnostic.code].fixes:
            for title, changes in fix.offers(at, diagnostic.problem):
                yield Action(title, "quickfix", partial(_already_planned, changes), diagnostic)


def _already_planned(changes: Changes) -> Changes:
    return changes


_SOURCES = (
    ("quickfix", quick_fixes),
    ("refactor.rewrite", task_toggles),
    ("refactor.rewrite", conversions),
    ("refactor.rewrite", mention_links),
    ("refactor.inline", inlinings),
    ("refactor.extract", extractions),
    ("refactor.rewrite", mergings),
    ("source", table_of_contents),
)
KINDS = list(dict.fromkeys(kind for kind, _ in _SOURCES))


def offers(at: Selection, is_wanted: Callable[[str], bool]) -> list[Action]:
    return [action for kind, source in _SOURCES if is_wanted(kind) for action in source(at)]
