"""The links and tags of a note, for an editor to underline, colour and highlight."""

from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.notes.queries.navigation import references
from remind_ls.notes.queries.tags import is_under
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import tags_of
from remind_ls.workspace.links.resolver import Target


class Token(NamedTuple):
    span: Span
    """On one line."""
    kind: str
    """`link`, `unresolved`, `label` or `tag`."""


def targets(
    view: View, path: str, note: Note, lines: range | None = None
) -> Iterator[tuple[NoteLink, Span, Target | None]]:
    """Each link with where it leads. One to a whole note has no place, which spares a look inside it."""
    for found in note.links:
        span = note.link_span(found)
        link = found.destination
        if lines is None or (span.start.line < lines.stop and span.end.line >= lines.start):
            yield found, span, view.resolve_cheaply(link, path) if link else None


def tokens(view: View, path: str, note: Note, text: Text, lines: range | None = None) -> list[Token]:
    """In order, and not overlapping."""
    found = [
        Token(_with_hash(text, span), "tag") for _, span in tags_of(note) if lines is None or span.start.line in lines
    ]
    for (_, link, destination), span, target in targets(view, path, note, lines):
        if link.has_label:
            kind = "label" if label_key(link) in note.definitions else "unresolved"
        else:
            kind = "link" if target and (target.place or not (destination and destination.fragment)) else "unresolved"
        for line in range(span.start.line, span.end.line + 1):
            found.append(Token(Span(max(span.start, Point(line)), min(span.end, text.end_of(line))), kind))
    kept: list[Token] = []
    for token in sorted(found):
        if token.span.start < token.span.end and (not kept or kept[-1].span.end <= token.span.start):
            kept.append(token)
    return kept


def highlights(view: View, path: str, note: Note, point: Point) -> list[Span]:
    """The other places in this note that mean what the cursor is on."""
    under_cursor = note.link_at(point)
    if under_cursor is None:
        tagged = note.tag_at(point)
        if tagged:
            return [span for name, span in tags_of(note) if is_under(name, tagged[1].text)]
        index = note.block_at(point.line)
        if index is None or not note.blocks[index].marks.anchors:
            return []
    spans = [found.span for found in references(view, path, point, with_declaration=True) if found.path == path]
    if under_cursor and under_cursor.link.has_label:
        key = label_key(under_cursor.link)
        spans += [
            note.link_span(found) for found in note.links if found.link.has_label and label_key(found.link) == key
        ]
    # A declaration is an empty span at the start of its line. The heading or id on that line is shown instead.
    declared_on = {span.start.line for span in spans if span.start == span.end}
    anchors = (note.span_of(index, anchor.written) for index, anchor in note.anchors())
    shown = {span for span in spans if span.start != span.end}
    shown.update(span for span in anchors if span.start.line in declared_on)
    return sorted(shown)


def _with_hash(text: Text, span: Span) -> Span:
    before = text.lines[span.start.line][: span.start.column]
    return Span(Point(span.start.line).after(before.removesuffix("#")), span.end)
