"""A heading's level, its text as written and as rendered, and its `{#id}`."""

import re
from typing import Any

import pyromark

from remind_ls.syntax.markdown.marks import Anchor, Piece
from remind_ls.text.patterns import lazy_regex

_OPENING = lazy_regex(r"[ \t]*(#{1,6})(?:[ \t]+|$)")
ATTRIBUTES = lazy_regex(
    r"""\{:?[ ]*+(?:(?:[#.][^\s{}]++|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}"']++))[ ]*+){1,30}+\}"""
)
"""A list such as `{ #id .class key=value }`."""
_ID = lazy_regex(r"""(?<![^\s{:])(?:#([^\s{}\\]++)|id=(?:"([^"\n]++)"|'([^'\n]++)'|([^\s{}]++)))""")
# MDX wants the brace escaped, or a comment. Sites made with Vue often choose `%{` and `}%`.
_TRAILING_ID = lazy_regex(
    rf"(?:%\{{#[^{{}}]*+\}}%|\\?\{{ ?#[^{{}}]*+\}}|\{{/\* *+#[^\s*]++ *+\*/\}}|{ATTRIBUTES.pattern})$"
)
_IMAGE = lazy_regex(r"!\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])")
_REFERENCE = lazy_regex(r"(?<![\w`])\[([^\[\]]*+)\]\[[^\[\]]*+\]")
_DECORATION = (
    rf"<!--.*?-->|<[^<>]*/>|<img\b[^<>]*+>|<\w[^<>]*+></\w++>|\[{_IMAGE.pattern}\]\([^()]*+\)|{_IMAGE.pattern}"
)
_LEADING_DECORATION = lazy_regex(rf"(?:(?:{_DECORATION})\s*+)*+")
_TRAILING_DECORATION = lazy_regex(rf"(?:\s*+(?:{_DECORATION}|(?<=\s)\^[A-Za-z0-9-]++))++$")
_MARKUP = lazy_regex(r"[*_`\[<\\&~\n]")
_SIMPLE_LINK = lazy_regex(r"!?\[(?:\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]++)\]\]|([^\[\]]*+)\]\([^()\s]*+(?: \"[^\"]*+\")?\))")
_OPTIONS = pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_WIKILINKS


def heading_anchors(source: str, offset: int = 0) -> list[Anchor]:
    """The heading in `source`, followed by its explicit id if it has one."""
    opening = _OPENING.match(source)
    if opening:
        level, start = len(opening[1]), opening.end()
        written = source[start:].rstrip()
        bare = written.rstrip("#")
        if not bare or bare[-1] in " \t":
            written = bare.rstrip()
    else:
        above, _, underline = source.rpartition("\n")
        level = 1 if "=" in underline else 2
        start = len(above) - len(above.lstrip())
        written = above.strip()
    ids = []
    attributes = _TRAILING_ID.search(written) if written.endswith(("}", "}%")) else None
    own_id = id_in(attributes) if attributes else None
    if attributes and own_id:
        ids.append(Anchor("id", own_id.text, Piece(own_id.text, offset + start + own_id.start), level))
        written = written[: attributes.start()].rstrip()
    return [Anchor("heading", rendered(written), Piece(written, offset + start), level), *ids]


def id_in(attributes: re.Match[str]) -> Piece | None:
    found = _ID.search(attributes.string, *attributes.span())
    return Piece(found[found.lastindex or 0], found.start(found.lastindex or 0)) if found else None


def words_of_heading(written: Piece) -> Piece:
    """A heading's text without the badges, anchors and comments around it. All of it, if it has nothing else."""
    leading = _LEADING_DECORATION.match(written.text)
    start = leading.end() if leading else 0
    trailing = _TRAILING_DECORATION.search(written.text, start)
    words = written.text[start : trailing.start() if trailing else None]
    return Piece(words, written.start + start) if words else written


def visible_text(markdown: str) -> str:
    """As `rendered`, but as a browser has it: an image has no text, and the spaces around it stay."""
    return _text_in(_REFERENCE.sub(r"\1", _IMAGE.sub("<img>", markdown)))


def rendered(markdown: str) -> str:
    """One line of inline Markdown as a reader sees it: no emphasis marks, tags or link targets."""
    if not _MARKUP.search(markdown):
        return markdown
    simple = _SIMPLE_LINK.sub(r"\1\2", markdown).replace("\n", " ")
    return _text_in(markdown).strip() if _MARKUP.search(simple) else simple.strip()


def _text_in(markdown: str) -> str:
    # The first word keeps the line from being read as a list item or a quote.
    events: Any = pyromark.events("x " + markdown.replace("\n", " "), options=_OPTIONS)
    parts = (event.get("Text") or event.get("Code") or "" for event in events if type(event) is dict)
    return "".join(parts)[2:]
