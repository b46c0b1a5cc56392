"""Lines to a `Note`, at once or edit by edit.

Tree-sitter's own reparse of a whole note costs time in proportion to the list that holds the edit
(21 ms in a list of 134 kB). So the tree covers a window around the edit, which starts and ends where a
parse can begin afresh, and the window grows only while the edit's effect reaches its end.
"""

from bisect import bisect_left, bisect_right
from copy import copy
from dataclasses import replace
from itertools import pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

from remind_ls.syntax.markdown.block_groups import affected, starts_block
from remind_ls.syntax.markdown.blocks import Block, compile_block, unmarked_block
from remind_ls.syntax.markdown.flavour import PLAIN, Flavour
from remind_ls.syntax.markdown.front_matter import front_matter_height
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.segments import Kind, Segment, Window
from remind_ls.text.diff import common_ends

if TYPE_CHECKING:
    from remind_ls.syntax.sites.sections import PageSections

LONG_BYTES = 50_000
MOST_KEPT = 3
"""So many long notes that have lately changed stay parsed, although no editor has them open."""
_MARGIN_LINES = 8
# A tree takes about a kilobyte for each line.
_LINES_AT_ONCE = 4000
_kept: dict[str, "NoteParser"] = {}


def parse(lines: list[str], flavour: Flavour = PLAIN) -> Note:
    return in_flavour(NoteParser(once=True, unmarked=flavour.is_site).update(lines), lines, flavour)


def parse_again(name: str, lines: list[str], flavour: Flavour) -> Note:
    """As `parse`. If the last lines of this name are still known, it costs only their change."""
    parser = _kept.pop(name, None) or NoteParser()  # No two threads get the same one.
    note = parser.read(lines, flavour)
    _kept[name] = parser
    for oldest in list(_kept)[:-MOST_KEPT]:
        _kept.pop(oldest, None)
    return note


def copy_of_kept(note: Note) -> "NoteParser | None":
    """A copy of the parser with which `parse_again` has just made this note, if that is still kept."""
    name = next((name for name, parser in list(_kept.items()) if parser.last_read is note), "")
    parser = _kept.pop(name, None)
    if parser is None:
        return None
    twin = parser.copy()
    _kept[name] = parser
    return twin


def in_flavour(note: Note, lines: list[str], flavour: Flavour) -> Note:
    """A note from a `NoteParser`, with the links and anchors that it has in a flavour."""
    if flavour.is_site:
        from remind_ls.syntax.sites.reader import read_as_page

        return read_as_page(note, lines, flavour)
    return replace(note, label_first=True) if flavour.label_first else note


class NoteParser:
    def __init__(self, *, once: bool = False, unmarked: bool = False) -> None:
        self._compile = unmarked_block if unmarked else compile_block
        self._lines: list[str] = []
        self._body = 0
        self._window = Window(keeps_tree=not once)
        self._starts: list[int] = []
        self._segments: list[Segment] = []
        self._note = Note([], [], may_have_fences=False)
        self._sections: PageSections | None = None
        self._flavour = PLAIN
        self.last_read: Note | None = None

    def copy(self) -> "NoteParser":
        """One that goes on from the same lines, and leaves this one as it is."""
        twin = copy(self)
        twin._window, twin._sections = Window(), copy(self._sections)
        twin._starts, twin._segments = self._starts.copy(), self._segments.copy()
        return twin

    def read(self, lines: list[str], flavour: Flavour) -> Note:
        """As `update`, with the links and anchors that the note has in a flavour."""
        note = self.update(lines)
        if flavour.is_site:
            from remind_ls.syntax.sites.sections import PageSections

            self._sections = self._sections or PageSections()
            note = self._sections.read(note, lines, flavour)
        else:
            note = in_flavour(note, lines, flavour)
        self._flavour, self.last_read = flavour, note
        return note

    def read_alike(self, lines: list[str]) -> Note:
        """As `read`, in the flavour of the last one."""
        return self.read(lines, self._flavour)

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
            found += self._parse(lines, body, len(lines))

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
                return first, last, self._parse(lines, from_line, len(lines))
            # If this line still starts a segment, all that follows it parses as it did.
            sentinel = starts[last] + shift
            found = self._parse(lines, from_line, sentinel + 1)
            if found and found[-1][0] == sentinel and _can_restart(lines, *found[-1]):
                return first, last, found[:-1]
            margin = (starts[last] - end) * 8

    def _parse(self, lines: list[str], first: int, last: int) -> list[tuple[int, Segment]]:
        """The segments of `lines[first:last]`. Each part is parsed from the last fresh start in the one before."""
        found: list[tuple[int, Segment]] = []
        size = _LINES_AT_ONCE
        while first + size < last:
            part = self._window.parse(lines, first, first + size)
            settled = range(bisect_left(part, first + size - _MARGIN_LINES, key=itemgetter(0)) - 2, 0, -1)
            cut = next((index for index in settled if _can_restart(lines, *part[index])), 0)
            found += part[:cut]
            first, size = (part[cut][0], _LINES_AT_ONCE) if cut else (first, size * 4)
        return found + self._window.parse(lines, first, last)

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
                blocks.append(untouched.get((kind, text)) or self._compile(kind, text))
        all_starts = old.starts[:keep_before] + new_starts + _shifted(old.starts[keep_from:], shift)
        return old.spliced(keep_before, keep_from, blocks, all_starts)


def _can_restart(lines: list[str], line: int, segment: Segment) -> bool:
    """Whether a parse that begins on this segment's line sees what a parse of the whole note sees."""
    if segment.kind is Kind.ITEM or (segment.kind is Kind.HEADING and segment.height == 1):
        return True
    return segment.kind is not Kind.TABLE_ROW and not lines[line - 1].strip(" \t")


def _shifted(lines: list[int], shift: int) -> list[int]:
    return [line + shift for line in lines] if shift else lines
