"""What the cursor is on."""

from typing import NamedTuple

from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target

BY_FILE_NAME = ("own", "path", "name")
"""The rules that find a link's file from the list of files alone."""


class Location(NamedTuple):
    path: str
    span: Span


class Followed(NamedTuple):
    """A link under the cursor, and where it leads."""

    note: Note
    link: NoteLink
    target: Target | None

    @property
    def destination(self) -> Destination | None:
        return self.link.destination

    @property
    def depends_on_other_notes(self) -> bool:
        """Whether the answer could change once every note has been read, and not only listed."""
        return bool(self.destination) and not (self.target and self.target.rule in BY_FILE_NAME)

    @property
    def local_definition(self) -> NoteLink | None:
        """The `[label]:` or `[^note]:` of a reference or footnote."""
        if not self.link.link.has_label:
            return None
        found = self.note.definitions.get(label_key(self.link.link))
        return NoteLink(*found, None) if found else None


def follow(view: View, path: str, point: Point) -> Followed | None:
    note = view.note(path)
    link = note.link_at(point) if note else None
    if not note or not link:
        return None
    return Followed(note, link, view.resolve(link.destination, path) if link.destination else None)


def place_at(note: Note, point: Point) -> Place:
    """The heading or block id under the cursor. The title, and anywhere else, stand for the note."""
    index = note.block_at(point.line)
    if index is None:
        return note.outline.top
    block = note.blocks[index]
    if block.level:
        is_title = block.level == 1 and note.starts[index] == note.outline.top.line
        headings = (place for place in note.outline.headings if place.line == note.starts[index])
        return note.outline.top if is_title else next(headings)
    for anchor in block.marks.anchors:
        span = note.span_of(index, anchor.written)
        if span.start.line == point.line and span.start.column - 1 <= point.column <= span.end.column:
            places = (place for place in note.outline.places if (place.kind, place.name) == (anchor.kind, anchor.name))
            return min(places, key=lambda place: abs(place.line - point.line))
    return note.outline.top


def line_location(path: str, line: int) -> Location:
    return Location(path, Span(Point(line), Point(line)))
