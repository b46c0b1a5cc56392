"""A note's shape: its sections, what folds, and what a selection grows to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.segments import Kind
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span, span_in

_ITEM = re.compile(r"([ \t]*)(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)")
_REGION = re.compile(r"\s*<!--\s*#?(end)?region\b.*-->\s*")


class HeadingSection(NamedTuple):
    name: str
    level: int
    span: Span
    heading: Span
    children: list["HeadingSection"]


class Fold(NamedTuple):
    first: int
    last: int
    kind: str | None = None


def sections(note: Note) -> list[HeadingSection]:
    roots: list[HeadingSection] = []
    by_index: dict[int, HeadingSection] = {}
    for index, block in enumerate(note.blocks):
        if block.level:
            name = block.marks.anchors[0].name or "#" * block.level
            by_index[index] = section = HeadingSection(
                name, block.level, _section_span(note, index), note.span_of(index), []
            )
            parent = note.parents[index]
            (roots if parent is None else by_index[parent].children).append(section)
    return roots


def folds(note: Note, text: Text) -> list[Fold]:
    """One for each line at most, as editors require: the longest that starts there."""
    found = list(items(note, text))
    regions = []
    for index, block in enumerate(note.blocks):
        first = note.starts[index]
        end = note.section_end(index) - 1
        while (
            block.kind is Kind.TABLE_HEAD and end + 1 < len(note.blocks) and note.blocks[end + 1].kind is Kind.TABLE_ROW
        ):
            end += 1
        if block.type != "list" and block.kind is not Kind.TABLE_ROW:
            kind = "comment" if block.text.lstrip().startswith(("<!--", "%%")) else None
            found.append(Fold(first, note.starts[end] + note.blocks[end].height - 1, kind))
        marker = _REGION.fullmatch(block.text)
        if marker:
            if not marker[1]:
                regions.append(first)
            elif regions:
                found.append(Fold(regions.pop(), first, "region"))
    longest = {fold.first: fold for fold in sorted(found, key=lambda fold: fold[:2]) if fold.last > fold.first}
    return list(longest.values())


def enclosing(note: Note, text: Text, point: Point) -> list[Span]:
    """Ever larger spans around a point, from its word to the whole note."""
    line = text.lines[point.line]
    word_start = point.column - len(re.split(r"\W", line[: point.column])[-1])
    word_end = point.column + len(re.split(r"\W", line[point.column :], maxsplit=1)[0])
    spans = [
        span_in(line, word_start, word_end, point.line),
        Span(Point(point.line), text.end_of(point.line)),
    ]
    found = note.link_at(point)
    if found:
        link = found.link
        pieces = [link.target, link.label]
        if link.style == "wiki":
            after_brackets = link.start + link.embed + 2
            pieces.append(Piece(note.blocks[found.block].text[after_brackets : link.end - 2], after_brackets))
        spans += [note.link_span(found), *(note.span_of(found.block, piece) for piece in pieces if piece.text)]
    spans += [
        Span(Point(item.first), text.end_of(item.last))
        for item in items(note, text)
        if item.first <= point.line <= item.last
    ]
    index = note.block_at(point.line)
    while index is not None:
        spans += [note.span_of(index), _section_span(note, index)]
        index = note.parents[index]
    spans.append(Span(Point(0), text.end_of(len(text.lines) - 1)))

    chain: list[Span] = []
    for span in sorted(set(spans), key=lambda span: (span.end, -span.start.line, -span.start.column)):
        if span.start <= (chain[-1].start if chain else point) and point <= span.end:
            chain.append(span)
    return chain


def _section_span(note: Note, index: int) -> Span:
    return Span(Point(note.starts[index]), note.span_of(note.section_end(index) - 1).end)


def items(note: Note, text: Text) -> Iterator[Fold]:
    """Each list item with all that is indented under it."""
    for first, block in zip(note.starts, note.blocks, strict=True):
        if block.type != "list":
            continue
        opened: list[tuple[int, int]] = []
        last = first
        for number in range(first, first + block.height):
            item = _ITEM.match(text.lines[number])
            if item:
                indent = len(item[1].expandtabs(4))
                while opened and opened[-1][0] >= indent:
                    yield Fold(opened.pop()[1], last)
                opened.append((indent, number))
            if text.lines[number].strip():
                last = number
        yield from (Fold(line, last) for _, line in opened)
