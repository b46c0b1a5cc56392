"""A parsed note: its blocks, and what can only be known from all of them together."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from remind_ls.syntax.markdown.blocks import Block, content_hash
from remind_ls.syntax.markdown.destinations import Destination, destination_of, wiki_destination
from remind_ls.syntax.markdown.front_matter_marks import FrontMatter
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.marks import Anchor, Link, Piece, Place
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.rows import PropertyRow, property_rows
from remind_ls.text.positions import Point, Span, offset_in, points_in, span_in

_Offset = tuple[int, int]
"""A block's index and an offset in it."""


class NoteLink(NamedTuple):
    block: int
    link: Link
    destination: Destination | None
    """None for a footnote, an outside address and a reference with no definition."""


def label_key(link: Link) -> tuple[bool, str]:
    """What a reference or footnote shares with its definition."""
    return link.style.startswith("footnote"), fold(" ".join(link.label.text.split()))


@dataclass(frozen=True)
class Note:
    blocks: list[Block]
    starts: list[int]
    """The line on which each block starts."""
    label_first: bool = False
    """Wiki links are written `[[text|target]]`, as Dendron has them."""
    may_have_fences: bool = field(default=True, compare=False)
    """False if no block has a `%%` or `$$`, which spares each keystroke a look at them all."""
    prose_lines: frozenset[int] = frozenset()
    """On a site, the lines that its generator reads as Markdown. Some may be code to CommonMark."""

    def spliced(self, first: int, last: int, new: list[Block], starts: list[int]) -> "Note":
        """A plain note with `new` in place of `blocks[first:last]`, and with these lines for all its blocks."""
        blocks = self.blocks.copy()
        blocks[first:last] = new
        note = Note(blocks, starts, may_have_fences=self.may_have_fences or any(block.marks.fences for block in new))
        # What is known for each block is carried over, which spares a save a look at them all.
        known, carried, part = vars(self), vars(note), Note(new, [])
        if "_hashes" in known:
            carried["_hashes"] = self._hashes[:first] + part._hashes + self._hashes[last:]
        if "_used_levels" in known:
            carried["_levels"] = self._levels[:first] + part._levels + self._levels[last:]
            carried["_used_levels"] = self._used_levels | part._used_levels
        return note

    @cached_property
    def digest(self) -> int:
        """Equal for notes with the same blocks on the same lines."""
        return content_hash((self._hashes + array("q", self.starts)).tobytes())

    @cached_property
    def _hashes(self) -> "array[int]":
        return array("q", [block.hash for block in self.blocks])

    @cached_property
    def parents(self) -> list[int | None]:
        """For each block, the heading that owns it."""
        return self.parents_in(self.everything)

    @property
    def everything(self) -> range:
        return range(len(self.blocks))

    def parents_in(self, indexes: range) -> list[int | None]:
        parents: list[int | None] = []
        open_headings = self.open_headings(indexes.start)
        for index in indexes:
            level = self.blocks[index].level
            while level and open_headings and self.blocks[open_headings[-1]].level >= level:
                open_headings.pop()
            parents.append(open_headings[-1] if open_headings else None)
            if level:
                open_headings.append(index)
        return parents

    def open_headings(self, index: int) -> list[int]:
        """The headings whose sections run up to a block, the outermost first."""
        found: list[int] = []
        higher = self._used_levels if index else set()
        while (index := max((self._levels.rfind(level, 0, index) for level in higher), default=-1)) >= 0:
            found.append(index)
            higher = {level for level in higher if level < self._levels[index]}
        return found[::-1]

    @cached_property
    def _levels(self) -> str:
        """A character for each block, since searching those is quick."""
        return "".join([chr(block.level) for block in self.blocks])

    @cached_property
    def _used_levels(self) -> set[str]:
        """After an edit it may have some that are used no longer."""
        return set(self._levels) - {"\0"}

    def section_end(self, index: int) -> int:
        """The index after the last block that this one owns."""
        level = self.blocks[index].level
        index += 1
        while level and index < len(self.blocks) and not 0 < self.blocks[index].level <= level:
            index += 1
        return index

    def block_at(self, line: int) -> int | None:
        index = bisect_right(self.starts, line) - 1
        return index if index >= 0 and line < self.starts[index] + self.blocks[index].height else None

    def offset_at(self, point: Point) -> _Offset | None:
        index = self.block_at(point.line)
        if index is None:
            return None
        return index, offset_in(self.blocks[index].text, point.line - self.starts[index], point.column)

    def span_of(self, index: int, piece: Piece | None = None) -> Span:
        """Where a block is, or a piece of it."""
        text = self.blocks[index].text
        start, end = (piece.start, piece.end) if piece else (0, len(text))
        return span_in(text, start, end, self.starts[index])

    def link_span(self, found: NoteLink) -> Span:
        return found.link.span.shifted(self.starts[found.block])

    @property
    def front_matter(self) -> FrontMatter:
        return (self.blocks[0].front_matter if self.blocks else None) or FrontMatter()

    @cached_property
    def property_rows(self) -> list[PropertyRow]:
        return property_rows(self.blocks[0].text) if self.blocks and self.blocks[0].front_matter else []

    @cached_property
    def title(self) -> str:
        headings = (block.marks.anchors[0].name for block in self.blocks if block.level == 1)
        return self.front_matter.title or next(headings, "")

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.top, self.places_in(self.everything))

    @property
    def top(self) -> Place:
        first = 1 if len(self.blocks) > 1 and self.blocks[0].front_matter else 0
        return Place("top", self.starts[first] if self.blocks else 0)

    def places_in(self, indexes: range) -> tuple[Place, ...]:
        places: list[Place] = []
        for index, block in self._numbered(indexes):
            anchors = block.marks.anchors
            if not anchors:
                continue
            points = {} if block.level else points_in(block.text, [anchor.written.start for anchor in anchors])
            for anchor in anchors:
                line = self.starts[index]
                if anchor.kind == "block" and index and len(anchors) == 1 and block.text.strip() == f"^{anchor.name}":
                    line = self.starts[index - 1]  # An id on a line of its own names the block above.
                elif anchor.kind == "id" and anchor.level and places:
                    line = places[-1].line  # It is a heading's own, even from the line below.
                elif not block.level:
                    line += points[anchor.written.start].line
                written = "" if anchor.written.text == anchor.name else anchor.written.text
                places.append(Place(anchor.kind, line, anchor.name, written, anchor.level))
        return tuple(places)

    @cached_property
    def links(self) -> list[NoteLink]:
        return self.links_in(self.everything)

    def links_in(self, indexes: range) -> list[NoteLink]:
        return [
            found
            for index, block in self._numbered(indexes)
            for link in block.marks.links
            if (found := self._in_context(index, link))
        ]

    def link_at(self, point: Point) -> NoteLink | None:
        """The innermost link under the cursor, or else the one that ends just before it."""
        at = self.offset_at(point)
        if at is None:
            return None
        index, offset = at
        for link in reversed(self.blocks[index].marks.links):
            found = self._in_context(index, link) if link.start <= offset <= link.end else None
            if found:
                return found
        return None

    @cached_property
    def definitions(self) -> dict[tuple[bool, str], tuple[int, Link]]:
        """The first definition of each reference label and footnote, with its block."""
        found: dict[tuple[bool, str], tuple[int, Link]] = {}
        for index, block in enumerate(self.blocks):
            if "]:" not in block.text:
                continue
            for link in block.marks.links:
                if link.style.endswith("definition"):
                    found.setdefault(label_key(link), (index, link))
        return found

    def mentions_label(self, key: tuple[bool, str]) -> bool:
        """Whether a label is defined, or stands in brackets that defining it would turn into a link."""
        return any(link.has_label and label_key(link) == key for block in self.blocks for link in block.marks.links)

    def tags(self, indexes: range | None = None) -> Iterator[tuple[int, Piece]]:
        for index, block in self._numbered(self.everything if indexes is None else indexes):
            for tag in block.marks.tags:
                if not self.enclosed("$$", index, tag.start):
                    yield index, tag

    def tag_at(self, point: Point) -> tuple[int, Piece] | None:
        at = self.offset_at(point)
        if at is None:
            return None
        index, offset = at
        for tag in self.blocks[index].marks.tags:
            if tag.start - 1 <= offset <= tag.end:  # Its `#` counts too.
                return index, tag
        return None

    def anchors(self) -> Iterator[tuple[int, Anchor]]:
        """With its block, the anchor behind each of the outline's places, in their order."""
        return ((index, anchor) for index, block in enumerate(self.blocks) for anchor in block.marks.anchors)

    def is_prose(self, point: Point) -> bool:
        """Whether a link or a tag could start here."""
        at = self.offset_at(point)
        if at is None:
            return True
        block, offset = self.blocks[at[0]], at[1]
        if self.enclosed("$$", *at):
            return False
        if block.type == "code":
            line = block.text.split("\n")[point.line - self.starts[at[0]]]
            column = point.column - (len(line) - len(line.lstrip()))
            is_in_code = any(start <= column < end for start, end in opaque_ranges(line.lstrip()))
            return point.line in self.prose_lines and not is_in_code
        hidden = () if block.front_matter else opaque_ranges(block.text, table=block.type == "table")
        return not any(start <= offset < end for start, end in hidden)

    def enclosed(self, fence: str, index: int, offset: int) -> bool:
        """Whether a place lies in a `%%` comment, or in `$$` math that spans blocks."""
        bounds = self._fences[fence] if self.may_have_fences else ()
        passed = bisect_right(bounds, (index, offset))
        return passed % 2 == 1 and passed < len(bounds)

    @cached_property
    def _fences(self) -> dict[str, list[_Offset]]:
        fences: dict[str, list[_Offset]] = {"%%": [], "$$": []}
        for index, block in enumerate(self.blocks):
            for fence in block.marks.fences:
                opens = len(fences[fence.text]) % 2 == 0
                # "It costs $$" opens no math: a display that spans blocks starts its line.
                if fence.text == "%%" or not opens or _starts_line(block.text, fence.start):
                    fences[fence.text].append((index, fence.start))
        return fences

    def _numbered(self, indexes: range) -> Iterable[tuple[int, Block]]:
        return enumerate(self.blocks[indexes.start : indexes.stop], indexes.start)

    def _in_context(self, index: int, link: Link) -> NoteLink | None:
        """A block's link with its destination, or None if the rest of the note makes it no link."""
        if self.enclosed("$$", index, link.start):
            return None
        if link.style == "wiki":
            if self.label_first and link.label.text:
                link = link._replace(target=link.label, label=link.target)
            if self.label_first and ":#" in link.target.text:  # Dendron's `#start:#end` leads to its start.
                link = link._replace(target=Piece(link.target.text.partition(":#")[0], link.target.start))
            return NoteLink(index, link, wiki_destination(link.target.text))
        if link.style != "reference":
            return NoteLink(index, link, destination_of(link))
        definition = self.definitions.get(label_key(link))
        if definition is None and link.quiet:
            return None  # Just words in brackets.
        return NoteLink(index, link, destination_of(definition[1]) if definition else None)


def _starts_line(text: str, offset: int) -> bool:
    return not text[max(offset - 16, 0) : offset].rpartition("\n")[2].strip(" \t>")
