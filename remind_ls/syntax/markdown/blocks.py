"""Compile one block. The result depends on its text alone, so it is reused wherever that text recurs."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from xxhash import xxh64_intdigest

from remind_ls.syntax.markdown import labels
from remind_ls.syntax.markdown.front_matter_marks import FrontMatter, compile_front_matter
from remind_ls.syntax.markdown.headings import heading_anchors
from remind_ls.syntax.markdown.inlines import find_marks
from remind_ls.syntax.markdown.marks import NO_MARKS, Link, Marks
from remind_ls.syntax.markdown.segments import Kind
from remind_ls.text.positions import Span, points_in

NodeType = Literal["heading", "text", "list", "table", "code", "preamble", "kv", "embed"]
_LONGEST_CACHED = 1000
_MARKED_UP = re.compile(r"[\[#^<$%]")


class Block(NamedTuple):
    kind: Kind
    type: NodeType
    text: str
    """In Markdown, whole lines of the source, joined by LF. In the other formats, text made from the source."""
    hash: int
    given_label: str
    """Empty for a paragraph or list of Markdown, whose `label` follows from its text."""
    level: int
    """A heading's level or the depth of data, and else 0. A block owns those after it, up to one of its level."""
    marks: Marks
    front_matter: FrontMatter | None = None
    format: str = "plain"
    source_height: int = 0
    """How many lines derived text was made from, and 0 for Markdown."""

    @property
    def label(self) -> str:
        return labels.label_of(self.given_label, self.type, self.source_height, self.text)

    @property
    def height(self) -> int:
        return self.source_height or self.text.count("\n") + 1


def content_hash(content: str | bytes) -> int:
    """xxhash64, as the signed integer that SQLite can hold."""
    digest = xxh64_intdigest(content.encode() if isinstance(content, str) else content)
    return digest - 2**64 if digest >= 2**63 else digest


def compile_block(kind: Kind, text: str) -> Block:
    # Notes made from a template repeat most of their blocks.
    return _compile_cached(kind, text) if len(text) <= _LONGEST_CACHED else _compile(kind, text)


def unmarked_block(kind: Kind, text: str) -> Block:
    """For a site's page, whose prose gets its marks from a reading of the whole page."""
    return _compile(kind, text, _no_marks)


def _no_marks(text: str, *, table: bool = False) -> Marks:
    return NO_MARKS


def _compile(kind: Kind, text: str, marks_in: Callable[..., Marks] = find_marks) -> Block:
    node_type: NodeType
    level, front_matter, label = 0, None, ""
    if kind is Kind.FRONT_MATTER:
        front_matter, marks = compile_front_matter(text)
        node_type = "preamble"
        label = labels.shorten(f"Preamble: {', '.join(front_matter.keys)}")
    elif kind is Kind.CODE or kind is Kind.INDENTED:
        marks = NO_MARKS
        node_type = "code"
        label = labels.code_label(text, fenced=kind is Kind.CODE)
    elif kind is Kind.TABLE_HEAD or kind is Kind.TABLE_ROW:
        marks = marks_in(text, table=True)
        node_type = "table"
        label = labels.table_label(text, has_head=kind is Kind.TABLE_HEAD)
    elif kind is Kind.HEADING:
        own = heading_anchors(text)
        marks = find_marks(text) if _MARKED_UP.search(text.lstrip("# ")) else NO_MARKS
        others = [anchor for anchor in marks.anchors if anchor.kind != "heading" and anchor not in own]
        marks = marks._replace(anchors=(*own, *others))
        node_type = "heading"
        label = labels.shorten(own[0].name)
        level = own[0].level
    elif kind is Kind.ITEM:
        node_type = "list"
        marks = marks_in(text)
    else:
        node_type = "text"
        marks = marks_in(text)
    return Block(kind, node_type, text, content_hash(text), label, level, located(text, marks), front_matter)


_compile_cached = lru_cache(maxsize=2048)(_compile)


def located(text: str, marks: Marks) -> Marks:
    """The marks with each link's `span` filled in."""
    if not marks.links:
        return marks
    points = points_in(text, {offset for link in marks.links for offset in (link.start, link.end)})
    links = tuple(Link(*link[:7], Span(points[link.start], points[link.end]), *link[8:]) for link in marks.links)
    return Marks(links, *marks[1:])
