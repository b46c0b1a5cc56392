"""The link graph, heading step at a time. Its vertices are notes and headings."""

from typing import NamedTuple

from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.backlinks import find_backlinks
from remind_ls.notes.queries.highlights import targets
from remind_ls.notes.queries.subjects import follow, place_at
from remind_ls.syntax.markdown.marks import Place
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View


class Vertex(NamedTuple):
    path: str
    heading: Place | None = None

    @property
    def name(self) -> str:
        if self.heading is None:
            return stem_of(self.path)
        return self.heading.name or "#"


def vertex_at(view: View, path: str, point: Point) -> Vertex | None:
    """What a link under the cursor leads to, else the heading there, else the note."""
    followed = follow(view, path, point)
    if followed and followed.target:
        return _vertex(followed.target.path, followed.target.place)
    note = view.note(path)
    return _vertex(path, place_at(note, point)) if note else None


def find_vertex(view: View, path: str, name: str | None, line: int) -> Vertex:
    """A vertex that was handed out earlier, although the note may have been edited since."""
    headings = [heading for heading in view.outline(path).headings if heading.name == name]
    return Vertex(path, min(headings, key=lambda heading: abs(heading.line - line), default=None))


def incoming(view: View, vertex: Vertex) -> dict[Vertex, list[Span]]:
    """Each note that links here, with where in it."""
    found: dict[Vertex, list[Span]] = {}
    for mention in find_backlinks(view, vertex.path, vertex.heading):
        found.setdefault(Vertex(mention.path), []).append(mention.span)
    return found


def outgoing(view: View, vertex: Vertex) -> dict[Vertex, list[Span]]:
    """What a note or a section links to, with where it does."""
    note = view.note(vertex.path)
    heading = vertex.heading
    if note is None:
        return {}
    lines = range(heading.line, int(min(note.outline.section_end(heading), 2**31))) if heading else None
    found: dict[Vertex, list[Span]] = {}
    for link, span, target in targets(view, vertex.path, note, lines):
        if target and link.link.style != "definition":
            found.setdefault(_vertex(target.path, target.place), []).append(span)
    return found


def _vertex(path: str, place: Place | None) -> Vertex:
    return Vertex(path, place if place and place.kind == "heading" else None)
