"""Read a site's page edit by edit: in sections, of which only the changed ones are read again.

A section starts where reading can begin afresh. Tags are always sought in the whole page, since a closing one
anywhere changes what the opening one means.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import NOTHING, Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.sites.reader import PageReading, read_blocks
from remind_ls.syntax.sites.tags import Tag, find_tags

_BLOCKS_IN_A_SECTION = 8
_LONG_BLOCK = 500
# With the line above. Each closes all containers, and continues no paragraph or definition list.
_FRESH_START = re.compile(r"[ \t]*+\n(?:[^\W\d]|#)|.*\n(?:[-+*]|\d{1,9}\.) \S|\|.*\n\|")


class _Cut(NamedTuple):
    block: int
    line: int
    offset: int


class _Known(NamedTuple):
    blocks: list[Block]
    reading: PageReading


class PageSections:
    def __init__(self) -> None:
        self._known: dict[tuple[Flavour, str, tuple[Tag, ...]], _Known] = {}

    def read(self, note: Note, lines: list[str], flavour: Flavour) -> Note:
        """What `read_as_page` gives."""
        text = "\n".join(lines)
        tags = find_tags(text, flavour.tags)
        tag_starts = [tag.start for tag in tags]
        cuts = _cuts(note, lines, text, tags)
        before, self._known = self._known, {}

        def section(start: _Cut, end: _Cut) -> PageReading:
            inside = tags[bisect_left(tag_starts, start.offset) : bisect_left(tag_starts, end.offset)]
            own_tags = [_counted_from(start.offset, tag) for tag in inside]
            key = flavour, text[start.offset : end.offset], tuple(own_tags)
            blocks = note.blocks[start.block : end.block]
            known = before.get(key)
            if known is None or known.blocks != blocks:
                starts = [line - start.line for line in note.starts[start.block : end.block]]
                known = _Known(blocks, read_blocks(blocks, starts, lines[start.line : end.line], own_tags, flavour))
            self._known[key] = known
            return known.reading

        blocks: list[Block] = []
        prose_lines: list[int] = []
        has_fences = False
        first, last = 0, 1
        while first < len(cuts) - 1:
            reading = section(cuts[first], cuts[last])
            if reading.ends_enclosed and last < len(cuts) - 1:
                last = min(2 * last - first, len(cuts) - 1)
                continue
            blocks += reading.blocks
            prose_lines += map(cuts[first].line.__add__, reading.prose_lines)
            has_fences |= reading.has_fences
            first, last = last, last + 1
        return replace(note, blocks=blocks, prose_lines=frozenset(prose_lines), may_have_fences=has_fences)


def _cuts(note: Note, lines: list[str], text: str, tags: list[Tag]) -> list[_Cut]:
    """Where the sections start, and where the last ends. They are chosen by hash, so an edit moves no distant one."""
    lengths = [0, *accumulate(map(len, lines))]
    tag_starts = [tag.start for tag in tags]
    reaches = [-1, *accumulate((tag.end for tag in tags), max)]
    cuts = [_Cut(0, 0, 0)]
    for index, block in enumerate(note.blocks):
        if index and (not block.hash % _BLOCKS_IN_A_SECTION or len(block.text) > _LONG_BLOCK):
            line = note.starts[index]
            above, offset = lengths[line - 1] + line - 1, lengths[line] + line
            found = _FRESH_START.match(text, above)
            if found and reaches[bisect_right(tag_starts, found.end())] < above:
                cuts.append(_Cut(index, line, offset))
    return [*cuts, _Cut(len(note.blocks), len(lines), len(text) + 1)]


def _counted_from(offset: int, tag: Tag) -> Tag:
    target = tag.target if tag.target is NOTHING else Piece(tag.target.text, tag.target.start - offset)
    return Tag(tag.start - offset, tag.end - offset, tag.role, target, tag.form, tag.quiet)
