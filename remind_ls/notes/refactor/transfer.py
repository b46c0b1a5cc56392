"""Take text from one note to another, with what it needs in order to mean the same there."""

import os
import re
from collections.abc import Iterable
from itertools import count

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
            level = min(max(block.level + by, 1), 6)
            written = block.marks.anchors[0].written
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
            definition = definition_span(note, label_key(link))
            if definition not in needed and within(definition, span) == from_inside:
                needed.add(definition)
                waiting += [found for found in note.links if within(note.link_span(found), definition)]
    return sorted(needed)


def outdented(note: Note, text: Text, span: Span) -> list[Replacement]:
    """The edits that take lines out of the list item or quote around them. Indented, they would be code."""
    index = note.block_at(span.start.line)
    if span.start.column or index is None or note.blocks[index].type == "code" or within(note.span_of(index), span):
        return []
    margins = {}
    for number in range(span.start.line, span.end.line + 1):
        line = text.lines[number]
        if line.strip():
            margin = line[: len(line) - len(line.lstrip(" \t>"))]
            # An empty line of a quote is `>` alone, and counts as if it had the usual space.
            margins[number] = margin + " " if margin == line else margin
    shared = os.path.commonprefix(list(margins.values()))  # noqa: RUF071  (These are not paths.)
    if not shared:
        return []
    return [
        Replacement(Span(Point(number), Point(number).after(text.lines[number][: len(shared)])), "")
        for number in margins
    ]


def labels_kept_apart(host: Note, note: Note, links: list[NoteLink]) -> list[Replacement]:
    """The edits that rename each reference label and footnote which the host note has already."""
    edits = []
    for index, link, _ in links:
        key = label_key(link)
        if link.has_label and host.mentions_label(key):
            names = ((key[0], f"{key[1]}-{number}") for number in count(2))
            free = next(name for name in names if not host.mentions_label(name) and not note.mentions_label(name))
            shows_label = link.style == "reference" and link.label.start - link.start <= 2
            edits.append(_relabelled(note, index, link.label, free[1], shows_label=shows_label))
    return edits


def _relabelled(note: Note, index: int, label: Piece, new: str, *, shows_label: bool) -> Replacement:
    if not shows_label:
        return Replacement(note.span_of(index, label), new)
    rest = "][" if note.blocks[index].text.startswith("][]", label.end) else ""
    return Replacement(note.span_of(index, Piece(rest, label.end)), f"][{new}")
