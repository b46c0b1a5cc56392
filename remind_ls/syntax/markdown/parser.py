"""Lines to a `Note`, at once or edit by edit.

Tree-sitter's own reparse of a whole note costs time in proportion to the list that holds the edit
(21 ms in a list of 134 kB). So the tree covers a window around the edit, which starts and ends where a
parse can begin afresh, and the window grows only while the edit's effect reaches its end.
"""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from remind_ls.syntax.markdown.block_groups import affected, starts_block
from remind_ls.syntax.markdown.blocks import Block, compile_block
from remind_ls.syntax.markdown.flavour import PLAIN, Flavour
from remind_ls.syntax.markdown.front_matter import front_matter_height
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.segments import Kind, Segment, Window
from remind_ls.text.diff import common_ends

_MARGIN_LINES = 8


def parse(lines: list[str], flavour: Flavour = PLAIN) -> Note:
    return in_flavour(NoteParser(once=True).update(lines), lines, flavour)


def in_flavour(note: Note, lines: list[str], flavour: Flavour) -> Note:
    """A note from a `NoteParser`, with the links and anchors that it has in a flavour."""
    if flavour.is_site:
        from remind_ls.syntax.sites.reader import read_as_page

        return read_as_page(note, lines, flavour)
    return replace(note, label_first=True) if flavour.label_first else note


class NoteParser:
    def __init__(self, *, once: bool = False) -> None:
        self._lines: list[str] = []
        self._body = 0
        self._window = Window(keeps_tree=not once)
        self._starts: list[int] = []
        self._segments: list[Segment] = []
        self._note = Note([], [], may_have_fences=False)

    def update(self, lines: list[str]) -> Note:
        """The note for the new lines. Blocks that the change did not touch are the same objects."""
        head, tail = common_ends(self._lines, lines)
        shift = len(lines) - len(self._lines)
        if head == len(lines) and not shift:
            return self._note
        end = len(self._lines) - tail
        body = front_matter_height(lines)
        found = [(0, Segment(Kind.FRONT_MATTER, body))] if body else []
        if body and end < self._body and body == self._body + shift:
            first, last = 0, 1
        elif body == self._body and head >= body and self._lines:
            first, last, found = self._reparse(lines, head, end, shift)
        else:
            first, last = 0, len(self._segments)
            found += self._window.parse(lines, body, len(lines))

        self._lines, self._body = lines, body
        self._segments[first:last] = [segment for _, segment in found]
        self._starts[first:] = [line for line, _ in found] + _shifted(self._starts[last:], shift)
        self._note = self._regroup(*affected(self._segments, first, first + len(found)), shift)
        return self._note

    def _reparse(self, lines: list[str], head: int, end: int, shift: int) -> tuple[int, int, list[tuple[int, Segment]]]:
        """Which old segments the edit of old lines `head:end` replaces, and with what."""
        starts, segments = self._starts, self._segments
        lowest = 1 if self._body else 0
        first = max(bisect_right(starts, head - _MARGIN_LINES) - 2, lowest)
        while first > lowest and not _can_restart(self._lines, starts[first], segments[first]):
            first -= 1
        from_line = starts[first] if first > lowest else self._body

        margin = _MARGIN_LINES
        while True:
            last = bisect_left(starts, end + margin)
            while last < len(starts) and not _can_restart(self._lines, starts[last], segments[last]):
                last += 1
            if last == len(starts):
                return first, last, self._window.parse(lines, from_line, len(lines))
            # If this line still starts a segment, all that follows it parses as it did.
            sentinel = starts[last] + shift
            found = self._window.parse(lines, from_line, sentinel + 1)
            if found and found[-1][0] == sentinel and _can_restart(lines, *found[-1]):
                return first, last, found[:-1]
            margin = (starts[last] - end) * 8

    def _regroup(self, first: int, last: int, shift: int) -> Note:
        starts = self._starts
        segments = self._segments
        old = self._note
        bounds = [index for index in range(first, last) if starts_block(segments, index)] + [last]
        keep_before = bisect_left(old.starts, starts[first]) if first else 0
        keep_from = bisect_left(old.starts, starts[last] - shift) if last < len(starts) else len(old.starts)
        untouched = {(block.kind, block.text): block for block in old.blocks[keep_before:keep_from]}

        new_starts: list[int] = []
        blocks: list[Block] = []
        for begin, after in pairwise(bounds):
            kind = segments[begin].kind
            if kind is not Kind.RULE:
                text = "\n".join(self._lines[starts[begin] : starts[after - 1] + segments[after - 1].height])
                new_starts.append(starts[begin])
                blocks.append(untouched.get((kind, text)) or compile_block(kind, text))
        all_blocks = old.blocks.copy()
        all_blocks[keep_before:keep_from] = blocks
        return Note(
            all_blocks,
            old.starts[:keep_before] + new_starts + _shifted(old.starts[keep_from:], shift),
            may_have_fences=old.may_have_fences or any(block.marks.fences for block in blocks),
        )


def _can_restart(lines: list[str], line: int, segment: Segment) -> bool:
    """Whether a parse that begins on this segment's line sees what a parse of the whole note sees."""
    if segment.kind is Kind.ITEM or (segment.kind is Kind.HEADING and segment.height == 1):
        return True
    return segment.kind is not Kind.TABLE_ROW and not lines[line - 1].strip(" \t")


def _shifted(lines: list[int], shift: int) -> list[int]:
    return [line + shift for line in lines] if shift else lines
