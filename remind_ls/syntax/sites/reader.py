"""Read a parsed note again as its site's generator would. Its blocks stay, and get other links and anchors."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple, TypeVar

from remind_ls.syntax.markdown.blocks import Block, located
from remind_ls.syntax.markdown.destinations import is_external
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.headings import rendered
from remind_ls.syntax.markdown.marks import NO_MARKS, NOTHING, Anchor, Link, LinkStyle, Marks, Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.sites import myst
from remind_ls.syntax.sites.paragraphs import paragraph_marks
from remind_ls.syntax.sites.prose import PageProse, Paragraph
from remind_ls.syntax.sites.tags import Tag, find_tags, last_group

_ROUTE_IN_FRONT_MATTER = re.compile(
    r"""^[ \t-]*+(?:link|href|prev|next|image|src)(?::| *+=) *+(["']?)(/[^\s"'{}]++)\1[ \t]*+$""", re.MULTILINE
)
_NOT_A_LINE_BREAK = re.compile(r"[^\n]")
_START, _END, _WRITTEN_START = attrgetter("start"), attrgetter("end"), attrgetter("written.start")
_Mark = TypeVar("_Mark", Piece, Link, Anchor)


class PageReading(NamedTuple):
    blocks: list[Block]
    prose_lines: list[int]
    has_fences: bool
    ends_enclosed: bool


def read_as_page(note: Note, lines: list[str], flavour: Flavour) -> Note:
    reading = read_blocks(note.blocks, note.starts, lines, find_tags("\n".join(lines), flavour.tags), flavour)
    return replace(
        note, blocks=reading.blocks, prose_lines=frozenset(reading.prose_lines), may_have_fences=reading.has_fences
    )


def read_blocks(
    blocks: list[Block], starts: list[int], lines: list[str], tags: list[Tag], flavour: Flavour
) -> PageReading:
    """Read a page, or a part of one. Lines and offsets count from the first of `lines`."""
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    has_front_matter = bool(blocks and blocks[0].front_matter)
    page = _Page("\n".join(lines), line_starts[blocks[0].height] if has_front_matter else 0, tags, flavour)
    filled = [
        _with_routes(block) if block.front_matter else page.fill(block, line_starts[line])
        for block, line in zip(blocks, starts, strict=True)
    ]
    prose_lines = [bisect_right(line_starts, start) - 1 for start in page.prose_starts]
    return PageReading(filled, prose_lines, bool(page.fences), page.ends_enclosed)


def _with_routes(front_matter: Block) -> Block:
    """Themes take a home page's buttons, the next page and a cover image from there, each by rules of its own."""
    routes = (last_group(found) for found in _ROUTE_IN_FRONT_MATTER.finditer(front_matter.text))
    links = (Link("tag", route.start, route.end, route, quiet=True, form="route") for route in routes)
    added = tuple(filter(_leads_into_the_site, links))
    if not added:
        return front_matter
    marks = front_matter.marks._replace(
        links=tuple(sorted(front_matter.marks.links + added, key=lambda link: link.start))
    )
    return front_matter._replace(marks=located(front_matter.text, marks))


class _Page:
    """The marks of a whole page, with offsets from its start."""

    def __init__(self, text: str, body: int, tags: list[Tag], flavour: Flavour) -> None:
        self._text = text
        found = [tag for tag in tags if tag.start >= body]
        self._tags = [tag for tag in found if tag.role != "data"]
        self._data = [tag for tag in found if tag.role == "data"]
        self._links: list[Link] = []
        self._anchors: list[Anchor] = []
        self._hashtags: list[Piece] = []
        self.fences: list[Piece] = []
        self._used: set[Tag] = set()
        """The tags that are a link's destination, and so are no link of their own."""

        prose = PageProse(self._masked(), body, flavour)
        self.ends_enclosed = prose.ends_enclosed
        self.prose_starts = [line.start for paragraph in prose.paragraphs for line in paragraph]
        for paragraph in prose.paragraphs:
            self._add_paragraph(paragraph, flavour)
        for directive in prose.directives:
            self._links += myst.directive_links(directive)
            self._anchors += myst.directive_targets(directive)
        self._anchors += (Anchor("term", rendered(term.text), self._unmasked(term)) for term in prose.terms)
        for tag in self._tags:
            if tag.role == "link" and tag not in self._used:
                self._links.append(Link("tag", tag.start, tag.end, tag.target, quiet=tag.quiet, form=tag.form))
            elif tag.role == "content" and self._is_alone_on_its_line(tag):
                self._anchors.append(Anchor("template", "", Piece("", tag.start)))
        self._links = sorted(filter(_leads_into_the_site, self._links), key=_START)
        self._anchors.sort(key=_WRITTEN_START)
        self._give_headings_the_ids_below_them()
        written = (anchor.written for anchor in self._anchors)
        self._offsets = sorted(map(_START, (*self._links, *written, *self._hashtags, *self.fences)))

    def fill(self, block: Block, start: int) -> Block:
        """The block that starts at this offset, with the marks that lie in it."""
        end = start + len(block.text)
        first = bisect_left(self._offsets, start)
        if not block.level and (first == len(self._offsets) or self._offsets[first] > end):
            return block if block.marks == NO_MARKS else block._replace(marks=NO_MARKS)

        def move(piece: Piece) -> Piece:
            return piece if piece is NOTHING else Piece(piece.text, piece.start - start)

        links = tuple(
            _moved(link, link.start - start, link.end - start, move)
            for link in _between(self._links, start, end)
            if link.end <= end
        )
        anchors = tuple(
            Anchor(kind, name, move(written), level)
            for kind, name, written, level in _between(self._anchors, start, end + 1, _WRITTEN_START)
            if written.end <= end
        )
        if block.level and not (anchors and anchors[0].kind == "heading"):
            anchors = block.marks.anchors  # It is a node of the type heading, whatever the generator makes of it.
        hashtags = tuple(map(move, _between(self._hashtags, start, end)))
        marks = Marks(links, anchors, hashtags, tuple(map(move, _between(self.fences, start, end))))
        return block if marks == block.marks else block._replace(marks=located(block.text, marks))

    def _masked(self) -> str:
        """The text with a word in the place of each tag, so that a link around one is still a link."""
        parts = []
        position = 0
        for tag in self._tags:
            written = self._text[tag.start : tag.end]
            is_blank = tag.role == "code" or self._is_alone_on_its_line(tag)
            parts += [
                self._text[position : tag.start],
                _NOT_A_LINE_BREAK.sub(" ", written) if is_blank else "x" * len(written),
            ]
            position = tag.end
        return "".join(parts) + self._text[position:]

    def _is_alone_on_its_line(self, tag: Tag) -> bool:
        before = self._text[max(tag.start - 40, 0) : tag.start].rpartition("\n")[2]
        after = self._text[tag.end : tag.end + 40].partition("\n")[0]
        return not before.strip() and not after.strip()

    def _unmasked(self, piece: Piece) -> Piece:
        return Piece(self._text[piece.start : piece.end], piece.start)

    def _add_paragraph(self, lines: Paragraph, flavour: Flavour) -> None:
        marks = paragraph_marks("\n".join(line.text for line in lines), flavour)
        if marks == NO_MARKS:
            return
        starts = [0, *accumulate(len(line.text) + 1 for line in lines[:-1])]

        def offset_of(at: int) -> int:
            index = bisect_right(starts, at) - 1
            return lines[index].start + at - starts[index]

        def move(piece: Piece) -> Piece:
            if piece is NOTHING:
                return piece
            start = offset_of(piece.start)
            return Piece(self._text[start : offset_of(piece.end)], start)

        is_data = bool(_overlapping(self._data, lines[0].start, lines[0].end))
        for link in marks.links:
            if not (is_data and link.style == "wiki"):
                moved = _moved(link, offset_of(link.start), offset_of(link.end), move)
                self._links.append(
                    self._through_tags(moved._replace(quiet=True) if is_data and link.has_label else moved)
                )
        for anchor in marks.anchors:
            written = move(anchor.written)
            tags = _overlapping(self._tags, written.start, written.end)
            if tags:
                self._anchors.append(anchor._replace(name=rendered(written.text), written=written))
                self._anchors.append(
                    Anchor("template", rendered(self._text[written.start : tags[0].start]), Piece("", written.end))
                )
            else:
                self._anchors.append(anchor._replace(written=written))
        self._hashtags += map(move, marks.tags)
        self.fences += map(move, marks.fences)

    def _through_tags(self, link: Link) -> Link:
        """A link whose destination holds tags, with the one that they give it, or none if only a build can tell."""
        tags = _overlapping(self._tags, link.target.start, link.target.end)
        if not tags:
            return link
        rest = self._unmasked(Piece("x" * max(link.target.end - tags[-1].end, 0), tags[-1].end))
        roles = [tag.role for tag in tags]
        style: LinkStyle = "definition" if link.style == "definition" else "tag"
        if tags[0].start == link.target.start:
            if roles == ["prefix"]:
                return link._replace(style=style, target=rest, form="route")
            if roles in (["link"], ["prefix", "link"]) and rest.text[:1] in ("", "#"):
                self._used.add(tags[-1])
                fragment = Piece(rest.text[1:], rest.start + 1) if rest.text else NOTHING
                return link._replace(style=style, target=tags[-1].target, form=tags[-1].form, fragment=fragment)
        return link._replace(style=style, target=NOTHING)

    def _give_headings_the_ids_below_them(self) -> None:
        """In kramdown a `{: #id}` belongs to the block above it."""
        for index in range(1, len(self._anchors)):
            heading, anchor = self._anchors[index - 1 : index + 1]
            if heading.kind == "heading" and anchor.kind == "id":
                between = self._text[heading.written.end : anchor.written.start]
                if between.count("\n") == 1 and between.partition("\n")[2].startswith("{:"):
                    self._anchors[index] = anchor._replace(level=heading.level)


def _leads_into_the_site(link: Link) -> bool:
    return link.style != "tag" or bool(link.target.text and not is_external(link.target.text))


def _moved(link: Link, start: int, end: int, move: Callable[[Piece], Piece]) -> Link:
    style, _, _, target, label, embed, quiet, span, form, fragment = link
    return Link(style, start, end, move(target), move(label), embed, quiet, span, form, move(fragment))


def _overlapping(tags: list[Tag], start: int, end: int) -> list[Tag]:
    return tags[bisect_right(tags, start, key=_END) : bisect_left(tags, end, key=_START)]


def _between(marks: list[_Mark], start: int, end: int, key: Callable[[_Mark], int] = _START) -> list[_Mark]:
    return marks[bisect_left(marks, start, key=key) : bisect_left(marks, end, key=key)]
