"""Take text from one note to another, with what it needs in order to mean the same there."""

import re
from collections.abc import Iterable

from remind_ls.notes.changes import Replacement, applied, within
from remind_ls.syntax.marks import Piece
from remind_ls.syntax.note import Note, NoteLink, label_key
from remind_ls.syntax.positions import Point, Span
from remind_ls.syntax.text import Text

_NEXT_DEFINITION = re.compile(r"\n {0,3}\[[^\]\n]+\]:")


def carried(text: Text, span: Span, edits: Iterable[Replacement]) -> str:
    """The text of a span, with those of the edits that lie in it."""
    last = len(text.lines) - 1
    cuts = [Replacement(Span(Point(0), span.start), ""), Replacement(Span(span.end, text.end_of(last)), "")]
    return "\n".join(applied(text, [*cuts, *(edit for edit in edits if within(edit.span, span))]).lines)


def relevelled(note: Note, span: Span, by: int) -> list[Replacement]:
    """The edits that make the headings in a span deeper, or with a negative number shallower."""
    edits = []
    for index, block in enumerate(note.blocks):
        if by and block.level and within(note.span_of(index), span):
            level, written = min(max(block.level + by, 1), 6), block.marks.anchors[0].written
            if block.height == 1:
                edits.append(Replacement(note.span_of(index, Piece(block.text[: written.start], 0)), "#" * level + " "))
            else:  # An underline can say level 1 or 2 only.
                underline = block.text.rpartition("\n")[2]
                piece = Piece(underline, len(block.text) - len(underline))
                edits.append(Replacement(note.span_of(index, piece), ("=" if level == 1 else "-") * len(underline)))
    return edits


def definition_span(note: Note, key: tuple[bool, str]) -> Span:
    """A whole `[label]: address "title"`, or a whole footnote."""
    index, link = note.definitions[key]
    text = note.blocks[index].text
    following = _NEXT_DEFINITION.search(text, link.end)
    end = following.start() if following else len(text)
    if link.style == "definition" and "\n" in text[link.end : end]:
        end = text.index("\n", link.end)
    return note.span_of(index, Piece(text[link.start : end], link.start))


def definitions_needed(note: Note, links: Iterable[NoteLink], span: Span, *, from_inside: bool = False) -> list[Span]:
    """The definitions that these links use and that lie outside a span, or inside it."""
    keys = {label_key(found.link) for found in links if found.link.style in ("reference", "footnote")}
    spans = (definition_span(note, key) for key in keys if key in note.definitions)
    return sorted(one for one in spans if within(one, span) == from_inside)
