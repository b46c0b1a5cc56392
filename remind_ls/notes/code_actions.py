"""Every fix and refactoring that applies to a selection."""

from collections.abc import Callable

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.diagnostics.fixes import quick_fixes
from remind_ls.notes.queries.mentions import mention_links
from remind_ls.notes.refactor.contents import table_of_contents
from remind_ls.notes.refactor.convert import conversions
from remind_ls.notes.refactor.extract import extractions
from remind_ls.notes.refactor.inline import inlinings
from remind_ls.notes.refactor.tasks import task_toggles

_SOURCES = (
    ("quickfix", quick_fixes),
    ("refactor.rewrite", task_toggles),
    ("refactor.rewrite", conversions),
    ("refactor.rewrite", mention_links),
    ("refactor.inline", inlinings),
    ("refactor.extract", extractions),
    ("source", table_of_contents),
)
KINDS = list(dict.fromkeys(kind for kind, _ in _SOURCES))


def offers(at: Selection, is_wanted: Callable[[str], bool]) -> list[Action]:
    return [action for kind, source in _SOURCES if is_wanted(kind) for action in source(at)]
