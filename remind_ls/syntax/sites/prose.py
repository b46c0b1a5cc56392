"""Cut a page into paragraphs as its generator does, leaving out code, and the indentation and markers of containers.

CommonMark takes an admonition's body or a directive for code, and the text under an HTML tag for HTML.
"""

import re
from dataclasses import dataclass, field

from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.headings import ATTRIBUTES
from remind_ls.syntax.markdown.marks import Piece

Paragraph = list[Piece]
"""Its lines. A heading, a table's row and a run of HTML count as paragraphs too."""

_QUOTES = re.compile(r"([ \t]*+)((?:>[ \t]*(?=>)|> ?)*+)([ \t]*+)")
_LIST_MARKERS = re.compile(r"(?:(?:[-+*]|\d{1,9}[.)])(?:[ \t]++|$)(?:>[ \t]*+)*+)++")
_DEFINITION_MARKER = re.compile(r":[ \t]++")
_FENCE = re.compile(r"(`{3,}+(?!.*`)|~{3,}+|:{3,}+)[ \t]*+(?:\{([\w:.-]++)\}[ \t]*+)?")
_OPTION = re.compile(r":?([\w-]++):(?:[ \t]++|$)")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?) ?\w|===[!+]{0,2} +["']""")
_FOOTNOTE = re.compile(r"\[\^[^\]\s]++\]:")
_OWN_PARAGRAPH = re.compile(r"#{1,6}(?:[ \t]|$)|\||:::")
_UNDERLINE = re.compile(r"=++|-++")
_RAW_HTML = re.compile(r"<!--|<(pre|script|style|textarea)\b", re.IGNORECASE)
_HTML_TAG = re.compile(r"</?([A-Za-z][\w.-]*+)(?=[\s/>]|$)")
_ASKS_FOR_MARKDOWN = re.compile(r"""<[^<>]*\smarkdown(?!=["']?0)\b""")
CODE_DIRECTIVES = frozenset(
    [
        "code",
        "code-block",
        "code-cell",
        "sourcecode",
        "literalinclude",
        "parsed-literal",
        "doctest",
        "testcode",
        "testoutput",
        "ipython",
        "math",
        "raw",
        "eval-rst",
        "toctree",
        "autosummary",
        "csv-table",
        "graphviz",
        "mermaid",
        "uml",
        "plot",
        "productionlist",
        "bibliography",
    ]
)
_CODE_INDENT = 4


@dataclass
class Directive:
    name: str
    argument: Piece
    options: dict[str, Piece] = field(default_factory=dict)
    body: list[Piece] = field(default_factory=list)
    """Its lines, unless they are Markdown."""


@dataclass
class _Fence:
    marker: str
    indent: int
    is_quoted: bool
    holds_markdown: bool
    directive: Directive | None
    takes_options: bool = True
    in_yaml: bool = False


class PageProse:
    def __init__(self, text: str, start: int, flavour: Flavour) -> None:
        """Reads `text` from the offset `start` on."""
        self.paragraphs: list[Paragraph] = []
        self.directives: list[Directive] = []
        self.terms: list[Piece] = []
        """Those of definition lists."""
        self._flavour = flavour
        self._is_open = False
        """Whether the next line may continue the last paragraph."""
        self._may_be_term = False
        self._may_be_code = True
        self._indents: list[int] = []
        """The column at which the content of each open container starts."""
        self._fences: list[_Fence] = []
        self._raw_until = ""
        for line in text[start:].split("\n"):
            self._read(line, start)
            start += len(line) + 1

    @property
    def ends_enclosed(self) -> bool:
        """Whether the text ends inside a fence, a comment or the like."""
        return bool(self._fences or self._raw_until)

    def _read(self, line: str, start: int) -> None:
        margin = _QUOTES.match(line)
        assert margin
        content = Piece(line[margin.end() :].rstrip(), start + margin.end())
        indent = len((margin[1] + margin[3]).expandtabs(4))
        is_quoted = bool(margin[2])
        if self._raw_until:
            if self._raw_until in line.lower():
                self._raw_until = ""
        elif self._fences and self._read_in_fence(content, indent, is_quoted):
            self._is_open = False
        elif line.strip() == ">" and self._is_in_html_tag():
            self.paragraphs[-1].append(Piece(">", start + line.index(">")))
        elif not content.text:
            self._is_open = False
            self._may_be_code = True
        else:
            while self._indents and indent < self._indents[-1] and not self._is_open:
                self._indents.pop()
            is_indented = indent >= (self._indents[-1] if self._indents else 0) + _CODE_INDENT
            if not (is_indented and self._may_be_code and self._flavour.indented_code):
                self._may_be_code = False
                self._read_content(content, indent, is_quoted)

    def _read_in_fence(self, content: Piece, indent: int, is_quoted: bool) -> bool:
        """Whether the line is dealt with, as it closes a fence, is an option or is code."""
        for depth, fence in enumerate(self._fences):
            if fence.is_quoted and not is_quoted:
                del self._fences[depth:]
                return False
            is_closer = content.text.startswith(fence.marker) and not content.text.strip(fence.marker[0])
            if is_closer and indent < fence.indent + _CODE_INDENT:
                del self._fences[depth:]
                self._may_be_code = True
                return True
        fence = self._fences[-1]
        if fence.directive and fence.takes_options:
            option = _OPTION.match(content.text)
            if content.text == "---":
                fence.takes_options = fence.in_yaml = not fence.in_yaml
                return True
            if fence.in_yaml or (option and content.text.startswith(":")):
                if option:
                    fence.directive.options[option[1]] = _after(content, option.end())
                return True
            fence.takes_options = False
        if fence.directive and not fence.holds_markdown and content.text:
            fence.directive.body.append(content)
        return not fence.holds_markdown

    def _read_content(self, content: Piece, indent: int, is_quoted: bool) -> None:
        flavour = self._flavour
        definition = _DEFINITION_MARKER.match(content.text) if flavour.definition_lists else None
        if definition and self._may_be_term:
            self.terms += self.paragraphs[-1]
        marker = definition or _LIST_MARKERS.match(content.text)
        if marker and not _UNDERLINE.fullmatch(content.text):
            # Python-Markdown wants four spaces under an item, however short its marker is.
            self._open_container(indent, max(marker.end(), _CODE_INDENT) if flavour.admonitions else marker.end())
            content = _after(content, marker.end())
            indent += marker.end()
        if self._opens_fence(content, indent, is_quoted) or self._opens_raw_html(content.text):
            self._is_open = self._may_be_term = False
            return
        is_admonition = flavour.admonitions and _ADMONITION.match(content.text)
        if is_admonition:
            self._open_container(indent, _CODE_INDENT)
        elif _FOOTNOTE.match(content.text):  # Its own indentation does not count.
            self._open_container(max((outer for outer in self._indents if outer <= indent), default=0), _CODE_INDENT)
        is_alone = bool(is_admonition or _OWN_PARAGRAPH.match(content.text))
        tag = _HTML_TAG.match(content.text)
        if tag and self._holds_markdown(content.text):
            # Under a name that CommonMark does not know, the tag starts no block of raw HTML.
            content = Piece(content.text.replace(tag[1], "x" * len(tag[1]), 1), content.start)
            is_alone = content.text.endswith(">")
            self._is_open = False
        if is_alone or not self._is_open:
            self.paragraphs.append([])
            self._may_be_term = not (is_alone or definition)
        self.paragraphs[-1].append(content)
        self._is_open = not (is_alone or _UNDERLINE.fullmatch(content.text))

    def _open_container(self, indent: int, width: int) -> None:
        while self._indents and indent < self._indents[-1]:
            self._indents.pop()
        self._indents.append(indent + width)
        self._is_open = False

    def _opens_fence(self, content: Piece, indent: int, is_quoted: bool) -> bool:
        found = _FENCE.match(content.text)
        has_colons = content.text.startswith(":")
        if not found or (has_colons and not self._flavour.myst):
            return False
        directive = None
        holds_markdown = has_colons
        if found[2] and self._flavour.myst:
            directive = Directive(found[2], _after(content, found.end()))
            holds_markdown = directive.name not in CODE_DIRECTIVES
            self.directives.append(directive)
            if holds_markdown and directive.argument.text:
                self.paragraphs.append([directive.argument])
        elif self._flavour.attributes and ATTRIBUTES.fullmatch(
            content.text, found.end()
        ):  # It may give the code an id.
            self.paragraphs.append([_after(content, found.end())])
        self._fences.append(_Fence(found[1], indent, is_quoted, holds_markdown, directive))
        return True

    def _opens_raw_html(self, text: str) -> bool:
        """Whether a comment, a script or the like starts here and goes on in the next line."""
        found = _RAW_HTML.match(text)
        if found:
            closer = f"</{found[1].lower()}>" if found[1] else "-->"
            self._raw_until = "" if closer in text.lower() else closer
        return bool(self._raw_until) or (self._flavour.myst and text.startswith("%"))

    def _holds_markdown(self, html: str) -> bool:
        when = self._flavour.markdown_in_html
        if when == "always":
            return not html.lower().startswith(("<pre", "<code", "<script", "<style"))
        return when == "on request" and _ASKS_FOR_MARKDOWN.match(html) is not None

    def _is_in_html_tag(self) -> bool:
        """A formatter puts the `>` of a long tag on a line of its own, where it is no quote."""
        lines = self.paragraphs[-1] if self._is_open else []
        return bool(lines) and lines[0].text.startswith("<") and not lines[-1].text.endswith(">")


def _after(piece: Piece, length: int) -> Piece:
    return Piece(piece.text[length:], piece.start + length)
