"""Find the links, anchors and tags in one block.

pulldown-cmark says where code, math, HTML and CommonMark links are. The conventions of note-taking
tools are then matched in what is left.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter, itemgetter
from typing import Any

import pyromark

from remind_ls.syntax.markdown.destinations import Destination, is_external, markdown_destination, wiki_destination
from remind_ls.syntax.markdown.headings import heading_anchors
from remind_ls.syntax.markdown.marks import NO_MARKS, NOTHING, Anchor, Link, Marks, Piece
from remind_ls.text.patterns import lazy_regex

_OPTIONS = pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_FOOTNOTES
# Where none of these occur, pulldown-cmark has nothing to add: a bracket that closes neither a wiki link
# nor a link to the web, a `#` that could start a tag or a heading, a setext underline, an HTML attribute.
# Each branch starts with one plain character, and never with a class. Only then does `re` skip ahead to those.
_NEEDS_COMMONMARK = lazy_regex(
    r"\](?<!\]\])(?!\]|\(https?:)|#(?<![^\s>]#)|-[ \t]*$|=[ \t]*$|=(?<=[cdefortCDEFORT\s]=)", re.MULTILINE
)
_MAY_HIDE_MARKS = lazy_regex(r"`|\$|<|\t|~~~|    |\]\][(\[]")
_MAY_HOLD_MARKS = lazy_regex(r"\[[\[^]|\^|%%|\$\$")
_NOT_ASCII = lazy_regex(r"[^\x01-\x7f]")
_PRICE = lazy_regex(r"(?<=[^\s$(\[])\$(?=\d)")
_WIKI = lazy_regex(r"\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)[^\[\]\n]*+\]|[\[\]](?![\[\]]))++)\]\]")
_FOOTNOTE = lazy_regex(r"\[\^([^\[\]\s]++)\](:?)")
_DEFINITION = lazy_regex(
    r"^[ \t>]*+(?:[-+*] +)?(\[(?!\^)((?:[^\[\]\\]|\\.){1,999}+)\]:\s*+(?:<([^<>\n]*+)>|(\S++)))"
    r"""(?:[ \t]++(?:"[^\n]*"|'[^\n]*'|\([^\n]*\)))?[ \t]*$""",
    re.MULTILINE,
)
_BLOCK_ID = lazy_regex(r"\^(?<![^\s\]]\^)([A-Za-z0-9-]++)[ \t]*$", re.MULTILINE)
_TAG = lazy_regex(r"#(?<!\S#)((?:[\w/-]|[^\x00-\xbf\s\u2000-\u206f\u3000-\u303f\uff00-\uff20])++)")
_FENCE = lazy_regex(r"%%|\$\$")
_HTML_PART = lazy_regex(
    r"<!--.*?(?:-->|\Z)|<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)|(</?[A-Za-z][^<>]*+>)",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = lazy_regex(
    r"""\s(href|src|srcset|poster|to|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""", re.IGNORECASE
)
_IN_A_SRCSET = lazy_regex(r"(?:^|,)\s*+([^\s,]++)")
_DESTINATION = lazy_regex(r"\]\(\s*+(?:(?<=\s)>\s*+)*+(?:<((?:[^<>\\\n]|\\.)*+)>|((?:[^\s\\]|\\.?)*+))")
_PARENTHESES = lazy_regex(r"\\.|[()]")

_LOCAL_INLINE = lazy_regex(r"\]\((?!https?:)")
_LOCAL_DEFINITION = lazy_regex(r"\]:(?<![^\\]\]\]:)\s*+(?!https?:)")  # No label ends in a bare bracket.
_OPENING_TAG = lazy_regex(r"</?[A-Za-z][^<>]*+>")
_LONGEST_SKIMMED = 1000
_START, _FIRST = attrgetter("start"), itemgetter(0)


def find_marks(text: str, *, table: bool = False) -> Marks:
    if _NEEDS_COMMONMARK.search(text):
        return _scan(text, table).finish()
    if not _MAY_HOLD_MARKS.search(text):
        return NO_MARKS
    return (_scan(text, table) if _MAY_HIDE_MARKS.search(text) else _Scan(text)).finish()


def inline_links(text: str, *, table: bool = False) -> list[Link]:
    """Every `[text](destination)` in a block, those to the web too."""
    return [link for link in _scan(text, table, with_web=True).links if link.style == "inline"]


def possible_destinations(text: str) -> list[Destination] | None:
    """Those of every link in a whole note, and of some that are none. None if it takes a parse to tell."""
    if _LOCAL_DEFINITION.search(text):
        return None
    targets = (_wiki_target(inside) for inside in set(_WIKI.findall(text)))
    found = [wiki_destination(target) for target in targets if target.strip()]
    for opening in _LOCAL_INLINE.finditer(text):
        end = opening.start() + _LONGEST_SKIMMED
        inline = _DESTINATION.match(text, opening.start(), end)
        if inline is None or inline.end() == end or (inline[2] or "").startswith("<"):
            return None
        found.append(markdown_destination(inline[1] if inline[1] is not None else _balanced(inline[2])))
    scan = _Scan(text)
    for tag in _OPENING_TAG.finditer(text):
        if "=" in tag[0]:
            scan.read_html(*tag.span())
    return found + [markdown_destination(link.target.text) for link in scan.links if _is_local(link)]


def opaque_ranges(text: str, *, table: bool = False) -> list[tuple[int, int]]:
    """Where a block holds no prose: code, math, comments, HTML tags and the addresses of links."""
    scan = _scan(text, table)
    return sorted(scan.opaque + scan.addresses)


def _scan(text: str, table: bool, *, with_web: bool = False) -> "_Scan":
    scan = _Scan(text, with_web=with_web)
    # With one byte for each character, pulldown-cmark's offsets are ours.
    source = text if text.isascii() and "\0" not in text else _NOT_ASCII.sub("x", text)
    # A price cannot close math, which pulldown-cmark would allow: `$5, or [[more]] at US$7`.
    source = _PRICE.sub("x", source) if "$" in source else source
    # A backtick in one row of a table has no partner in the next.
    offset = 0
    for part in source.split("\n") if table else [source]:
        scan.read_commonmark(part, offset)
        offset += len(part) + 1
    return scan


def wiki_links(text: str) -> Iterator[Link]:
    for found in _WIKI.finditer(text):
        inside, start = found[1], found.start(1)
        target, pipe = _wiki_target(inside), inside.find("|")
        shown = Piece(inside[pipe + 1 :], start + pipe + 1) if pipe >= 0 else NOTHING
        embed = text[start - 3 : start - 2] == "!"
        if target.strip():
            yield Link("wiki", found.start() - embed, found.end(), Piece(target, start), shown, embed)


def _wiki_target(inside: str) -> str:
    """In a table, the pipe before the label is escaped."""
    target, pipe, _ = inside.partition("|")
    return target.removesuffix("\\") if pipe else target


class _Scan:
    """The marks of one block so far. `opaque`, `html` and `addresses` are ranges of its text."""

    def __init__(self, text: str, *, with_web: bool = False) -> None:
        self.text = text
        self.with_web = with_web
        self.links: list[Link] = []
        self.anchors: list[Anchor] = []
        self.opaque: list[tuple[int, int]] = []
        self.html: list[tuple[int, int]] = []
        self.addresses: list[tuple[int, int]] = []

    def read_commonmark(self, source: str, offset: int) -> None:
        opened: list[tuple[int, Any, bool]] = []
        reached = 0

        def undefined(reference: Any) -> None:
            # Its definition may be in another block, so whether it is a link is decided later.
            where = reference["span"]
            self._add_reference(reference["link_type"], offset + where["start"], offset + where["end"])

        events: Any = pyromark.events_with_range(source, options=_OPTIONS, broken_link_callback=undefined)
        for event, where in events:
            if type(event) is not dict or "Text" in event:
                reached = offset + where["end"]
                continue
            start, end = offset + where["start"], offset + where["end"]
            ((name, value),) = event.items()
            if name == "Start":
                tag, details = next(iter(value.items())) if type(value) is dict else (value, None)
                if tag in ("Link", "Image"):
                    opened.append((start, details, tag == "Image"))
                    reached = start + 1
                elif tag == "CodeBlock":
                    self.opaque.append((start, end))
                elif tag == "HtmlBlock":
                    self.html.append((start, end))
                    self.read_html(start, end)
                elif tag == "Heading":
                    self.anchors += heading_anchors(self.text[start:end].rstrip("\n"), start)
                continue
            if name == "End" and value in ("Link", "Image"):
                self._add_link(*opened.pop(), text_end=reached, end=end)
            elif name in ("Code", "InlineMath", "DisplayMath"):
                self.opaque.append((start, end))
            elif name == "InlineHtml":
                self.read_html(start, end)
            reached = end

    def _add_link(self, start: int, details: dict[str, Any], embed: bool, *, text_end: int, end: int) -> None:
        text, kind = self.text, details["link_type"]
        if kind == "Inline" and not self.with_web and is_external(details["dest_url"]):
            self.addresses.append((text_end, end))
        elif kind == "Inline":
            found = _DESTINATION.search(text, text_end, end)
            if found:
                group = 1 if found[1] is not None else 2
                target = Piece(found[1] if group == 1 else _balanced(found[2]), found.start(group))
                self.addresses.append((found.start(), end))
                shown = Piece(text[start + embed + 1 : found.start()], start + embed + 1)
                self.links.append(Link("inline", start, end, target, shown, embed))
        elif kind in ("Autolink", "Email"):
            self.addresses.append((start, end))
        else:
            self._add_reference(kind, start, end)

    def _add_reference(self, kind: str, start: int, end: int) -> None:
        text = self.text
        if self.links and self.links[-1].style == "reference" and self.links[-1].end == end:
            return  # The label of `[text][label]`, read again as a link of its own.
        embed, collapsed = text[start] == "!", kind == "Collapsed"
        opening = text.rindex("[", start, end) if kind == "Reference" else start + embed
        if collapsed and not text.endswith("[]", start, end):
            end += 2
        label = Piece(text[opening + 1 : end - (3 if collapsed else 1)], opening + 1)
        if label.text.strip() and not label.text.startswith("^"):
            self.links.append(Link("reference", start, end, NOTHING, label, embed, quiet=kind == "Shortcut"))

    def read_html(self, start: int, end: int) -> None:
        for part in _HTML_PART.finditer(self.text, start, end):
            self.opaque.append(part.span())
            if not part[2]:  # A comment, or an element that holds code.
                continue
            for found in _ATTRIBUTE.finditer(self.text, *part.span()):
                group = found.lastindex or 0
                value = Piece(found[group], found.start(group))
                attribute = found[1].lower()
                if attribute in ("id", "name"):
                    self.anchors.append(Anchor("id", value.text, value))
                elif attribute == "srcset" and "data:" not in value.text:
                    for source in _IN_A_SRCSET.finditer(value.text):
                        self._add_html_link(Piece(source[1], value.start + source.start(1)), embed=True)
                elif attribute in ("href", "src", "poster") or (attribute == "to" and value.text[:1] in "./"):
                    self._add_html_link(value, embed=attribute in ("src", "poster"))

    def _add_html_link(self, address: Piece, *, embed: bool) -> None:
        if not address.text.startswith("{") or address.text.startswith(("{{", "{%")):  # Else it is JSX.
            # In HTML a bare fragment is as often a hook for a script as a place in the page.
            quiet = address.text.startswith("#")
            self.links.append(Link("html", address.start, address.end, address, NOTHING, embed, quiet, form="html"))

    def finish(self) -> Marks:
        text = self.text
        self.opaque.sort()
        wiki = []
        if "[[" in text:
            for link in wiki_links(text):
                if self._is_prose(link.start + link.embed) and not _inside(self.opaque, link.end - 1):
                    wiki.append(link._replace(quiet=True) if _inside(self.html, link.start) else link)
        taken = [(link.start, link.end) for link in wiki]
        links = [link for link in self.links if not _inside(taken, link.start)]
        # `[[1]](notes.md)` is a markdown link whose text is `[1]`.
        whole = {link.start: link for link in self.links if link.style == "inline" and link.target.text}
        links += [whole.get(link.start, link) for link in wiki]
        if "]:" in text:
            links += self._definitions()
        if "[^" in text:
            links += (link for link in self._footnotes() if not _inside(taken, link.start))
        if "^" in text:
            self.anchors += self._block_ids()
        return Marks(
            tuple(sorted(filter(_is_local, links), key=_START)),
            tuple(self.anchors),
            tuple(self._tags(taken)) if "#" in text else (),
            tuple(self._fences()) if "%%" in text or "$$" in text else (),
        )

    def _tags(self, wiki_ranges: list[tuple[int, int]]) -> Iterator[Piece]:
        covered = sorted(wiki_ranges + self.addresses)
        for found in _TAG.finditer(self.text):
            if not found[1].isdigit() and self._is_prose(found.start()) and not _inside(covered, found.start()):
                yield Piece(found[1], found.start(1))

    def _block_ids(self) -> Iterator[Anchor]:
        for found in _BLOCK_ID.finditer(self.text):
            if self._is_prose(found.start()):
                yield Anchor("block", found[1], Piece(found[1], found.start(1)))

    def _fences(self) -> Iterator[Piece]:
        for found in _FENCE.finditer(self.text):
            if self._is_prose(found.start()):
                yield Piece(found[0], found.start())

    def _definitions(self) -> Iterator[Link]:
        for found in _DEFINITION.finditer(self.text):
            if self._is_prose(found.start(1)) and found[2].strip():
                group = 3 if found[3] is not None else 4
                target = Piece(found[group], found.start(group))
                label = Piece(found[2], found.start(2))
                yield Link("definition", *found.span(1), target, label)

    def _footnotes(self) -> Iterator[Link]:
        for found in _FOOTNOTE.finditer(self.text):
            start = found.start()
            if self._is_prose(start):
                defines = found[2] and not self.text[max(start - 8, 0) : start].rpartition("\n")[2].strip(" >")
                label = Piece(found[1], found.start(1))
                yield Link("footnote definition" if defines else "footnote", start, label.end + 1, NOTHING, label)

    def _is_prose(self, offset: int) -> bool:
        before = offset
        while before and self.text[before - 1] == "\\":
            before -= 1
        return (offset - before) % 2 == 0 and not _inside(self.opaque, offset)


def _is_local(link: Link) -> bool:
    if link.style == "html" and not link.target.text:
        return False
    return link.style not in ("inline", "html") or not is_external(link.target.text)


def _inside(ranges: list[tuple[int, int]], offset: int) -> bool:
    index = bisect_right(ranges, offset, key=_FIRST)
    return index > 0 and offset < ranges[index - 1][1]


def _balanced(destination: str) -> str:
    """A destination up to the parenthesis that closes its link."""
    depth = 0
    for found in _PARENTHESES.finditer(destination):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth < 0:
            return destination[: found.start()]
    return destination
