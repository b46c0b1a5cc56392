"""Apply, for `check --fix`, the fixes that have one sure answer."""

from collections.abc import Iterable

from remind_ls.notes.actions import Selection
from remind_ls.notes.changes import Changes
from remind_ls.notes.diagnostics.problems import Diagnostic
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View


def apply_sure_fixes(session: Session, view: View, found: Iterable[tuple[str, Diagnostic]]) -> dict[str, int]:
    """As one snapshot. Returns how many fixes each note got. `view` is the one that the problems were found in."""
    changes = Changes()
    for path, diagnostic in found:
        note = view.note(path)
        text = view.text(path)
        if note is None or text is None:
            continue
        at = Selection(view, path, note, text, diagnostic.problem.span)
        sure = (fix for fix in RULE_BY_CODE[diagnostic.code].fixes if fix.is_sure)
        offers = [planned for fix in sure for _, planned in fix.offers(at, diagnostic.problem)]
        if len(offers) == 1:
            changes.add(path, offers[0].edits.get(path, ()))
    if changes.edits:
        carry_out(session, view, changes, "check --fix")
    return {path: len(edits) for path, edits in changes.edits.items()}
