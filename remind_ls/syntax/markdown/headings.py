"""A heading's level, its text as written and as rendered, and its `{#id}`."""

import re
from typing import Any

import pyromark

from remind_ls.syntax.markdown.marks import Anchor, Piece

_OPENING = re.compile(r"[ \t]*(#{1,6})(?:[ \t]+|$)")
_EXPLICIT_ID = re.compile(r"\{ ?#([^\s{}]+)[^{}]*\}$")
_MARKUP = re.compile(r"[*_`\[<\\&~\n]")
_SIMPLE_LINK = re.compile(r"!?\[(?:\[(?:[^\[\]|\n]*+\|)?([^\[\]\n]++)\]\]|([^\[\]]*+)\]\([^()\s]*+(?: \"[^\"]*+\")?\))")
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
    if written.endswith("}") and (explicit := _EXPLICIT_ID.search(written)):
        ids.append(Anchor("id", explicit[1], Piece(explicit[1], offset + start + explicit.start(1))))
        written = written[: explicit.start()].rstrip()
    return [Anchor("heading", rendered(written), Piece(written, offset + start), level), *ids]


def rendered(markdown: str) -> str:
    """One line of inline Markdown as a reader sees it: no emphasis marks, tags or link targets."""
    if not _MARKUP.search(markdown):
        return markdown
    simple = _SIMPLE_LINK.sub(r"\1\2", markdown).replace("\n", " ")
    if not _MARKUP.search(simple):
        return simple.strip()
    # The first word keeps the line from being read as a list item or a quote.
    events: Any = pyromark.events("x " + markdown.replace("\n", " "), options=_OPTIONS)
    parts = (event.get("Text") or event.get("Code") or "" for event in events if type(event) is dict)
    return "".join(parts)[1:].strip()
