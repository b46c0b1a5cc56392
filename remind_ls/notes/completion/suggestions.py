"""A completion, and the place that it is for."""

import re
from typing import NamedTuple

from remind_ls.notes.block_ids import Addressable
from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View


class Suggestion(NamedTuple):
    label: str
    kind: str
    start: int
    end: int
    """The columns that `text` replaces, on the cursor's line."""
    text: str
    detail: str = ""
    path: str = ""
    place: Place | None = None
    """With `path`, what to preview."""
    needs_id: Addressable | None = None
    """The block in `path` that must get its id when this is chosen."""


class Cursor(NamedTuple):
    view: View
    path: str
    note: Note
    line: str
    point: Point
    most: int
    """How many suggestions are wanted."""

    @property
    def block(self) -> Block | None:
        index = self.note.block_at(self.point.line)
        return None if index is None else self.note.blocks[index]

    def typed(self, start: int) -> str:
        return self.line[start : self.point.column]

    def end_of(self, pattern: str) -> int:
        """Where the rest of the word under the cursor ends."""
        found = re.compile(pattern).match(self.line, self.point.column)
        return found.end() if found else self.point.column
