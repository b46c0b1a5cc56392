"""Cut lines into segments with tree-sitter: top-level blocks, list items and table rows.

Only the line on which a tree node starts is taken from the tree. A segment runs to the next one, so
no text can be lost, whatever the grammar makes of it.
"""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh32_intdigest

from remind_ls.syntax.markdown.skeleton import skeleton
from remind_ls.text.diff import common_ends
from remind_ls.text.patterns import lazy_regex

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser, Tree

_ITEM = lazy_regex(r"[ \t]*\d*([-+*.)])[ \t]*(?:\[.\] )?")
_FOOTNOTE = lazy_regex(r" {0,3}\[\^[^\]\s]+\]:")
_RANKED_PREFIX = 32
_LONGEST_CACHED = 2000


class Kind(StrEnum):
    FRONT_MATTER = "front matter"
    HEADING = "heading"
    TEXT = "text"
    CODE = "code"
    INDENTED = "indented"
    ITEM = "item"
    TABLE_HEAD = "table head"
    TABLE_ROW = "table row"
    FOOTNOTE = "footnote"
    RULE = "rule"


_KINDS = {
    "atx_heading": Kind.HEADING,
    "setext_heading": Kind.HEADING,
    "fenced_code_block": Kind.CODE,
    "indented_code_block": Kind.INDENTED,
    "list_item": Kind.ITEM,
    "pipe_table": Kind.TABLE_HEAD,
    "thematic_break": Kind.RULE,
}
_CONTAINERS = {"document", "section", "list", "ERROR"}
_RUNS = {Kind.ITEM: "", Kind.TABLE_HEAD: "|", Kind.TABLE_ROW: "|"}


class Segment(NamedTuple):
    kind: Kind
    height: int
    """Its lines, without the blank ones that follow."""
    run: str = ""
    """Neighbours that share this (a list's marker, say) form one block until it grows too large."""
    size: int = 0
    rank: int = 0
    """A hash of its words. A long run is cut in front of its lowest ranks."""


class Window:
    """A stretch of a note and its syntax tree, which the next parse of that stretch reuses."""

    def __init__(self, *, keeps_tree: bool = True) -> None:
        self._keeps_tree = keeps_tree
        self._source = b""
        self._tree: Tree | None = None

    def parse(self, lines: list[str], first: int, last: int) -> list[tuple[int, Segment]]:
        """The segments of `lines[first:last]`, each with its line."""
        source = skeleton(lines[first:last])
        is_shared = not self._keeps_tree and len(source) <= _LONGEST_CACHED
        kinds = {first: Kind.TEXT}
        for row, kind in _cached_starts(source) if is_shared else _starts(self._reparse(source).root_node):
            kinds[max(first + row - 1, first)] = kind
        starts = sorted(line for line in kinds if line < last)
        return [
            found
            for start, end in zip(starts, [*starts[1:], last], strict=False)
            for found in _segments(lines, start, end, kinds[start])
        ]

    def _reparse(self, source: bytes) -> "Tree":
        parser = _parser()
        tree = parser.parse(source, self._edited(self._tree, source)) if self._tree else parser.parse(source)
        if self._tree and tree.root_node.has_error:
            tree = parser.parse(source)  # Error recovery depends on the old tree; results must not.
        self._source, self._tree = source, tree
        return tree

    def _edited(self, tree: "Tree", source: bytes) -> "Tree":
        old = self._source
        head, tail = common_ends(old, source)
        old_end = len(old) - tail
        new_end = len(source) - tail
        tree.edit(head, old_end, new_end, _point(old, head), _point(old, old_end), _point(source, new_end))
        return tree


def _parser() -> "Parser":
    from tree_sitter import Parser  # Most commands find no note changed, and parse nothing.

    return Parser(_language())


@cache
def _language() -> "Language":
    import tree_sitter_markdown
    from tree_sitter import Language

    return Language(tree_sitter_markdown.language())


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1


@lru_cache(maxsize=512)
def _cached_starts(source: bytes) -> tuple[tuple[int, Kind], ...]:
    # Notes made from a template differ in their words, so they share their skeleton.
    return tuple(_starts(_parser().parse(source).root_node))


def _starts(parent: "Node") -> Iterator[tuple[int, Kind]]:
    for node in parent.named_children:
        name = node.type
        if name in _CONTAINERS:
            if name == "ERROR" and node.start_point[1] == 0:
                yield node.start_point[0], Kind.TEXT
            yield from _starts(node)
        elif parent.type != "ERROR" or (name in _KINDS and node.start_point[1] == 0):
            kind = _KINDS.get(name, Kind.TEXT)
            yield node.start_point[0], kind
            if kind is Kind.HEADING or kind is Kind.RULE:
                yield node.end_point[0] + (node.end_point[1] > 0), Kind.TEXT


def _segments(lines: list[str], start: int, end: int, kind: Kind) -> Iterator[tuple[int, Segment]]:
    while start < end and not lines[start].strip(" \t"):
        start += 1
    while start < end and not lines[end - 1].strip(" \t"):
        end -= 1
    if start == end:
        return
    if kind is Kind.TABLE_HEAD:
        yield start, _run_member(kind, lines[start : min(start + 2, end)])
        for line in range(start + 2, end):
            yield line, _run_member(Kind.TABLE_ROW, [lines[line]])
    elif kind is Kind.TEXT and _FOOTNOTE.match(lines[start]):
        yield start, Segment(Kind.FOOTNOTE, end - start)
    elif kind in _RUNS:
        yield start, _run_member(kind, lines[start:end])
    else:
        yield start, Segment(kind, end - start)


def _run_member(kind: Kind, lines: list[str]) -> Segment:
    text = "\n".join(lines)
    marker = _ITEM.match(text) if kind is Kind.ITEM else None
    # Renumbering an item, ticking it or typing past its first words should leave its rank alone.
    words = text[marker.end() if marker else 0 :].encode()
    rank = xxh32_intdigest(words[:_RANKED_PREFIX]) << 32 | xxh32_intdigest(words)
    return Segment(kind, len(lines), marker[1] if marker else _RUNS[kind], len(text.encode()) + 1, rank)
