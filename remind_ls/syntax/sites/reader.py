"""Read a parsed note again as its site's generator would. Its blocks stay, and get other links and anchors."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from remind_ls.syntax.markdown.blocks import Block, located
from remind_ls.syntax.markdown.destinations import is_external
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.headings import rendered
from remind_ls.syntax.markdown.marks import NO_MARKS, NOTHING, Anchor, Link, LinkStyle, Marks, Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.sites import myst
from remind_ls.syntax.sites.paragraphs import paragraph_marks
from remind_ls.syntax.sites.prose import PageProse, Paragraph
from remind_ls.syntax.sites.tags import Tag, find_tags

_NOT_A_LINE_BREAK = re.compile(r"[^\n]")


def read_as_page(note: Note, lines: list[str], flavour: Flavour) -> Note:
    text = "\n".join(lines)
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    has_front_matter = bool(note.blocks and note.blocks[0].front_matter)
    page = _Page(text, line_starts[note.blocks[0].height] if has_front_matter else 0, flavour)
    blocks = [
        block if block.front_matter else page.fill(block, line_starts[line])
        for block, line in zip(note.blocks, note.starts, strict=True)
    ]
    prose_lines = frozenset(bisect_right(line_starts, start) - 1 for start in page.prose_starts)
    return replace(note, blocks=blocks, prose_lines=prose_lines, may_have_fences=bool(page.fences))


class _Page:
    """The marks of a whole page, with offsets from its start."""

    def __init__(self, text: str, body: int, flavour: Flavour) -> None:
        self._text = text
        found = [tag for tag in find_tags(text, flavour.tags) if tag.start >= body]
        self._tags = [tag for tag in found if tag.role != "data"]
        self._data = [tag for tag in found if tag.role == "data"]
        self._links: list[Link] = []
        self._anchors: list[Anchor] = []
        self._hashtags: list[Piece] = []
        self.fences: list[Piece] = []
        self._used: set[Tag] = set()
        """The tags that are a link's destination, and so are no link of their own."""

        prose = PageProse(self._masked(), body, flavour)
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
        self._links = sorted(filter(_leads_into_the_site, self._links), key=lambda link: link.start)
        self._anchors.sort(key=lambda anchor: anchor.written.start)
        self._give_headings_the_ids_below_them()

    def fill(self, block: Block, start: int) -> Block:
        """The block that starts at this offset, with the marks that lie in it."""
        end = start + len(block.text)

        def move(piece: Piece) -> Piece:
            return piece if piece is NOTHING else Piece(piece.text, piece.start - start)

        first, last = (bisect_left(self._links, at, key=lambda link: link.start) for at in (start, end))
        links = tuple(_moved(link, move) for link in self._links[first:last] if link.end <= end)
        first, last = (
            bisect_left(self._anchors, at, key=lambda anchor: anchor.written.start) for at in (start, end + 1)
        )
        anchors = tuple(
            anchor._replace(written=move(anchor.written))
            for anchor in self._anchors[first:last]
            if anchor.written.end <= end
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
                moved = _moved(link, move)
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


def _moved(link: Link, move: Callable[[Piece], Piece]) -> Link:
    return link._replace(
        start=move(Piece("", link.start)).start,
        end=move(Piece("", link.end)).start,
        target=move(link.target),
        label=move(link.label),
        fragment=move(link.fragment),
    )


def _overlapping(tags: list[Tag], start: int, end: int) -> list[Tag]:
    first = bisect_right(tags, start, key=lambda tag: tag.end)
    return tags[first : bisect_left(tags, end, key=lambda tag: tag.start)]


def _between(pieces: list[Piece], start: int, end: int) -> Iterator[Piece]:
    first, last = (bisect_left(pieces, at, key=lambda piece: piece.start) for at in (start, end))
    return iter(pieces[first:last])
