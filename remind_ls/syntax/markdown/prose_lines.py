"""Find the lines of a note that hold running text, at any depth of lists and quotes."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any, NamedTuple

import pyromark

from remind_ls.syntax.markdown.front_matter import front_matter_height

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_HEADING_MARKS = re.compile(r"^[ \t>]*#*|[ \t]#+[ \t]*$")
_COMMENT_ENDS = {"<!--": "-->", "%%": "%%"}


class Prose(NamedTuple):
    lines: list[int]
    """All but blank lines, front matter, headings, rules, tables, code, comments and link definitions."""
    unclosed: int | None
    """The first line of a fence or an HTML block that is never closed, and would swallow any text that is added."""
    subheadings: dict[int, str]
    """The text of each heading below the first level, by its line."""


def find_prose(lines: list[str]) -> Prose:
    body = front_matter_height(lines)
    # Only a block that is not closed reaches the extra paragraph at the end.
    padded = [""] * body + lines[body:] + ["", "end"]
    starts = list(accumulate((len(line) + 1 for line in padded), initial=0))
    # With one byte for each character, pulldown-cmark's offsets are ours.
    source = _NOT_ASCII.sub("x", "\n".join(padded))

    prose: set[int] = set()
    subheadings = {}
    unclosed, skip_until = None, 0
    events: Any = pyromark.events_with_range(source, options=_OPTIONS)
    for event, where in events:
        if where["start"] < skip_until or type(event) is not dict or "End" in event:
            continue
        first = bisect_right(starts, where["start"]) - 1
        last = bisect_right(starts, where["end"] - 1) - 1
        tag = event.get("Start", "inline")
        if type(tag) is dict:
            (tag,) = tag
        if tag in ("CodeBlock", "HtmlBlock") and last >= len(lines) + 1:
            unclosed = first
        if tag == "Heading" and last > first and lines[last].strip() == "-":
            continue  # A bullet that has no text yet, which CommonMark takes for an underline.
        if tag == "Heading" and event["Start"]["Heading"]["level"] != "H1":
            subheadings[first] = _HEADING_MARKS.sub("", lines[first]).strip()
        if tag in ("CodeBlock", "Heading", "Table"):
            skip_until = where["end"]
        elif tag in ("inline", "Link", "Image"):
            prose.update(range(first, last + 1))
    found = [number for number in sorted(prose) if number < len(lines) and lines[number].strip()]
    return Prose(_without_comments(lines, found), unclosed, subheadings)


def _without_comments(lines: list[str], numbers: list[int]) -> list[int]:
    """Leave out each comment that starts a line, up to the line that ends it."""
    kept, comment_end = [], -1
    closers = dict(_COMMENT_ENDS)
    for number in numbers:
        text = lines[number].lstrip()
        if number > comment_end and text.startswith(tuple(closers)):
            opener = "%%" if text.startswith("%%") else "<!--"
            rest = [text.removeprefix(opener), *lines[number + 1 :]]
            comment_end = next((number + at for at, line in enumerate(rest) if closers[opener] in line), -1)
            if comment_end < 0:
                del closers[opener]  # No later one is closed either.
        if number > comment_end:
            kept.append(number)
    return kept
