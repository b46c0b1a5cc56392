"""An offer to change something, and the place for which it is made."""

from collections.abc import Callable
from typing import NamedTuple

from remind_ls.notes.changes import Changes
from remind_ls.notes.diagnostics.problems import Diagnostic
from remind_ls.notes.link_text import Writer
from remind_ls.notes.style import style_of
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.lines import Text
from remind_ls.text.positions import Span
from remind_ls.workspace.buffers.view import View


class Action(NamedTuple):
    title: str
    kind: str
    plan: Callable[[], Changes]
    """Called only for the action that is chosen, where the editor allows."""
    fixes: Diagnostic | None = None


class Selection(NamedTuple):
    view: View
    path: str
    note: Note
    text: Text
    span: Span

    def writer(self, line: int) -> Writer:
        index = self.note.block_at(line)
        in_table = index is not None and self.note.blocks[index].type == "table"
        view = self.view
        return Writer(view.resolver, style_of(view), self.path, in_table=in_table)

    def source(self, span: Span) -> str:
        start, end = span
        lines = self.text.lines[start.line : end.line + 1]
        return "\n".join([*lines[:-1], lines[-1][: end.column]])[start.column :]
