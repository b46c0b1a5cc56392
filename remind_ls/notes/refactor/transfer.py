"""Take text from one note to another, with what it needs in order to mean the same there."""

import os
import re
from collections.abc import Iterable

from remind_ls.notes.changes import Replacement, applied, within
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span

_REST_OF_DEFINITION = re.compile(r"""[ \t]*\n[ \t]*(?:".*"|'.*'|\(.*\))[ \t]*$|.*""", re.MULTILINE)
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
    if link.style == "definition" and (rest := _REST_OF_DEFINITION.match(text, link.end)):
        end = rest.end()
    return note.span_of(index, Piece(text[link.start : end], link.start))


def definitions_needed(note: Note, links: Iterable[NoteLink], span: Span, *, from_inside: bool = False) -> list[Span]:
    """The definitions that these links use and that lie outside a span, or inside it."""
    needed: set[Span] = set()
    waiting = list(links)
    while waiting:
        link = waiting.pop().link
        if link.style in ("reference", "footnote") and label_key(link) in note.definitions:
            one = definition_span(note, label_key(link))
            if one not in needed and within(one, span) == from_inside:
                needed.add(one)
                waiting += [found for found in note.links if within(note.link_span(found), one)]
    return sorted(needed)


def outdented(note: Note, text: Text, span: Span) -> list[Replacement]:
    """The edits that take lines out of the list item or quote around them. Indented, they would be code."""
    index = note.block_at(span.start.line)
    if span.start.column or index is None or note.blocks[index].type == "code" or within(note.span_of(index), span):
        return []
    numbers = [number for number in range(span.start.line, span.end.line + 1) if text.lines[number].strip()]
    margins = [
        text.lines[number][: len(text.lines[number]) - len(text.lines[number].lstrip(" \t>"))] for number in numbers
    ]
    shared = os.path.commonprefix(  # noqa: RUF071  (These are not paths.)
        [margin + " " * (margin == text.lines[n]) for n, margin in zip(numbers, margins, strict=True)]
    )
    return [Replacement(Span(Point(n), Point(n).after(text.lines[n][: len(shared)])), "") for n in numbers if shared]
