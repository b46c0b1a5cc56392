"""HTML to a tree of elements with their places in the source, in one pass.

Any text is read as browsers roughly would: end tags may be missing or stray. The standard library's parser
builds no tree, and takes quadratic time on unclosed tags and comments in the Pythons that we support.
"""

import html
import re
from collections import defaultdict
from typing import NamedTuple

from remind_ls.syntax.formats.document import DEEPEST, TOO_DEEP, MalformedError

HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
LISTS = frozenset({"ul", "ol", "dl", "menu"})
ITEMS = frozenset({"li", "dt", "dd"})
BLOCKS = (
    HEADINGS
    | LISTS
    | ITEMS
    | {
        *("address", "article", "aside", "blockquote", "caption", "center", "details", "dialog", "div", "fieldset"),
        *("figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "main", "nav", "option", "p"),
        *("pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr"),
    }
)
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
# These change only how text looks. Old pages leave hundreds of them open.
_IGNORED = {"b", "big", "body", "em", "font", "head", "html", "i", "nobr", "small", "span", "strong", "tt", "u"}
_UNPARSED = {
    name: re.compile(rf"</{name}(?=[\s/>])[^>]*+>?|\Z", re.IGNORECASE)
    for name in ("script", "style", "title", "textarea", "noscript", "iframe")
}
_CELLS = ("td", "th", "caption")
_SECTIONS = ("tbody", "thead", "tfoot")
_ENDED_BY = {
    "li": (("li",), ("ul", "ol", "menu", "table")),
    "dt": (("dt", "dd"), ("dl", "table")),
    "dd": (("dt", "dd"), ("dl", "table")),
    "td": (_CELLS, ("table",)),
    "th": (_CELLS, ("table",)),
    "tr": (("tr", *_CELLS), ("table",)),
    "option": (("option",), ("select",)),
    "a": (("a",), ("table", "svg")),
    "knowledge": (("knowledge",), ()),
    **dict.fromkeys(_SECTIONS, ((*_SECTIONS, "tr", *_CELLS), ("table",))),
    **dict.fromkeys(HEADINGS, (tuple(HEADINGS), ("table",))),
}
"""For a start tag: the open elements that it ends, and those that shield them from it."""

# Every branch matches once it has begun, if need be up to the end of the text, so nothing is scanned twice.
_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))|<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)
    |<(?P<end>/?)(?P<name>[A-Za-z][^\s/>]*+)
     (?P<attributes>(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+)(?P<closed>>?)
    |<[!?/][^>]*+>?""",
    re.DOTALL | re.VERBOSE,
)
ATTRIBUTE = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_HUGE_REFERENCE = re.compile(r"&#[0-9]{20,}+;?")  # `int` refuses the longest of these.


class TextNode(NamedTuple):
    text: str
    start: int
    end: int
    """Without the white space around them."""


class Element:
    __slots__ = ("_attributes", "children", "end", "holds", "inner_end", "inner_start", "name", "start")

    def __init__(self, name: str, attributes: str, start: int, inner_start: int) -> None:
        self.name, self._attributes = name, attributes
        self.start = start
        self.inner_start = self.inner_end = self.end = inner_start
        self.children: list[Element | TextNode] = []
        self.holds: frozenset[str] = frozenset()
        """The names of the block elements anywhere inside it."""

    @property
    def attributes(self) -> dict[str, str]:
        found = reversed(ATTRIBUTE.findall(self._attributes))  # The first of a name counts.
        return {name.lower(): unescaped("".join(value)) for name, *value in found}

    @property
    def elements(self) -> "list[Element]":
        return [child for child in self.children if isinstance(child, Element)]

    @property
    def text(self) -> str:
        """All the words inside it, as they stand."""
        found, waiting = [], self.children[::-1]
        while waiting:
            node = waiting.pop()
            if isinstance(node, TextNode):
                found.append(node.text)
            elif node.name == "br":
                found.append("\n")
            else:
                # Highlighters put each line of code into an element of its own.
                if node.name == "div" and not node.holds:
                    waiting.append(TextNode("\n", 0, 0))
                waiting += node.children[::-1]
        return "".join(found)


class Tree(NamedTuple):
    root: Element
    ids: list[tuple[str, int]]
    """Each id that a link's fragment could name, with its offset."""


def unescaped(text: str) -> str:
    text = html.unescape(_HUGE_REFERENCE.sub("\ufffd", text)) if "&" in text else text
    return text.replace("\0", "\ufffd")


def read_tree(source: str) -> Tree:
    builder = _TreeBuilder(source)
    position = 0
    ids = []
    while found := _MARKUP.search(source, position):
        builder.add_words(position, found.start())
        position = found.end()
        name = (found["name"] or "").lower()
        if found["data"]:
            builder.add_words(*found.span("data"), escaped=False)
        elif not found["closed"]:
            continue
        elif found["end"]:
            builder.end(name, found.start(), position)
        else:
            element = Element(name, found["attributes"], found.start(), position)
            if "id" in found["attributes"].lower() and (given := element.attributes.get("id")):
                ids.append((given, element.start))
            # `<p/>` opens a paragraph, but XHTML, SVG and MathML mean what they say.
            is_empty = name in _VOID or (found["attributes"].endswith("/") and name not in BLOCKS and name != "a")
            if name in _UNPARSED and not is_empty and (end := _UNPARSED[name].search(source, position)):
                position = element.end = end.end()
                is_empty = True
            if name not in _IGNORED:
                builder.start(element, is_empty=is_empty)
    builder.add_words(position, len(source))
    return Tree(builder.finish(), ids)


class _TreeBuilder:
    def __init__(self, source: str) -> None:
        self._source = source
        self._open = [Element("", "", 0, 0)]
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        """Where the open elements of each name are, so that no tag needs a walk through all that are open."""

    def add_words(self, start: int, end: int, *, escaped: bool = True) -> None:
        text = self._source[start:end]
        if text:
            start, end = end - len(text.lstrip()), start + len(text.rstrip())
            self._open[-1].children.append(
                TextNode(unescaped(text) if escaped else text.replace("\0", "\ufffd"), start, end)
            )
            if start < end:
                self._open[-1].end = end

    def start(self, element: Element, *, is_empty: bool) -> None:
        if element.name in BLOCKS:
            self._end_open(("p",), ("table", "svg", "object", "video", "audio", "canvas", "template"), element.start)
        if element.name in _ENDED_BY:
            self._end_open(*_ENDED_BY[element.name], element.start)
        if len(self._open) > DEEPEST:
            raise MalformedError(self._source.count("\n", 0, element.start), TOO_DEEP)
        self._open[-1].children.append(element)
        self._depths[element.name].append(len(self._open))
        self._open.append(element)
        if is_empty:
            self._close_to(len(self._open) - 1, element.inner_start)

    def end(self, name: str, start: int, end: int) -> None:
        depth = max(map(self._innermost, HEADINGS)) if name in HEADINGS else self._innermost(name)
        if depth and depth >= self._innermost("table"):
            self._close_to(depth + 1, start)
            self._open[-1].end = end
            self._close_to(depth, start)

    def finish(self) -> Element:
        self._close_to(1, len(self._source))
        return self._open[0]

    def _innermost(self, name: str) -> int:
        depths = self._depths.get(name)
        return depths[-1] if depths else 0

    def _end_open(self, names: tuple[str, ...], shields: tuple[str, ...], offset: int) -> None:
        depths = [depth for depth in map(self._innermost, names) if depth]
        if depths:
            shield = max(map(self._innermost, shields), default=0)
            self._close_to(min((depth for depth in depths if depth > shield), default=len(self._open)), offset)

    def _close_to(self, depth: int, offset: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            parent = self._open[-1]
            self._depths[element.name].pop()
            element.inner_end, parent.end = offset, element.end
            if element.holds or element.name in BLOCKS:
                parent.holds |= element.holds | ({element.name} & BLOCKS)
