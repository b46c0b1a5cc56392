"""Put any text into a note, so that it comes back exactly and cannot reach beyond its own place.

The text stays Markdown. A character that would be lost, or would do harm there, is written as `&#N;`,
which every viewer shows as that character.
"""

import re
from typing import Any

import pyromark

from remind_ls.text.patterns import lazy_regex

_REFERENCE = lazy_regex(r"&#([0-9]{1,7});")
_UNWRITABLE = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]|&(?=#[0-9]{1,7};)")
# HTML, a block id, and the fences that pair up across blocks.
_REACHING = lazy_regex(r"<(?=[A-Za-z/!?])|\^(?=[A-Za-z0-9-]+[ \t]*$)|%(?=%)|\$(?=\$)", re.MULTILINE)
_FENCE = lazy_regex(r"`(?=``)|~(?=~~)")
_ALL_MARKUP = lazy_regex(rf"{_REACHING.pattern}|[`~]", re.MULTILINE)
# Tree-sitter gives up on a line that opens very many containers.
_DEEP = lazy_regex(r"^(?=(?:[ \t]*+(?:>|(?:[-+*]|[0-9]{1,9}[.)])[ \t])){20}|[ \t]{80}).", re.MULTILINE)
_NOT_ASCII = lazy_regex(r"[^\x01-\x7f]")
_CLOSER = lazy_regex(r"--(\\*!?>)")
_BROKEN_CLOSER = lazy_regex(r"--\\(\\*!?>)")
_END = "end of the text"


def reference(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


def escape(text: str) -> str:
    text = _DEEP.sub(reference, _UNWRITABLE.sub(reference, text))
    if not _REACHING.search(text) and not _FENCE.search(text):
        return text
    code = _code_ranges(text) or []
    spared = _REACHING.sub(
        lambda found: found[0] if any(start <= found.start() < end for start, end in code) else reference(found), text
    )
    # Without its HTML the text may parse differently, so what was taken for code is looked at again.
    code_now = _code_ranges(spared)
    if code_now is not None and all(
        any(start <= found.start() < end for start, end in code_now) for found in _REACHING.finditer(spared)
    ):
        return spared
    return escape_markup(text)


def escape_markup(escaped: str) -> str:
    """Give up on code spans and fences too, for a text in which one is left open."""
    return _ALL_MARKUP.sub(reference, escaped)


def has_html(text: str) -> bool:
    events: Any = pyromark.events(text) if "<" in text else ()
    return any(type(event) is dict and ("Html" in event or "InlineHtml" in event) for event in events)


def unescape(text: str) -> str:
    return _REFERENCE.sub(_character, text) if "&#" in text else text


def to_line(text: str) -> str:
    """As `escape`, for a place that is one line high and has more text after it."""
    text = _UNWRITABLE.sub(reference, text)
    if "\n" in text or "<br>" in text or "``" in text or text.count("`") % 2 or "\\`" in text:
        return escape_markup(text).replace("\n", "<br>")
    pieces = text.split("`")
    pieces[::2] = (_REACHING.sub(reference, piece) for piece in pieces[::2])
    return "`".join(pieces)


def from_line(line: str) -> str:
    return unescape(line.replace("<br>", "\n"))


def into_comment(text: str) -> str:
    """The text with nothing in it that would end an HTML comment."""
    return _CLOSER.sub(r"--\\\1", text)


def out_of_comment(text: str) -> str:
    return _BROKEN_CLOSER.sub(r"--\1", text)


def _character(found: re.Match[str]) -> str:
    number = int(found[1])
    return found[0] if number > 0x10FFFF or 0xD800 <= number <= 0xDFFF else chr(number)


def _code_ranges(text: str) -> list[tuple[int, int]] | None:
    """Where code and autolinks are. None if a fence is left open."""
    source = f"{_NOT_ASCII.sub('x', text)}\n\n{_END}"
    ranges = []
    events: Any = pyromark.events_with_range(source)
    for event, where in events:
        start = event.get("Start") if type(event) is dict else None
        details = start if type(start) is dict else {}
        is_autolink = details.get("Link", {}).get("link_type") in ("Autolink", "Email")
        if "CodeBlock" in details or is_autolink or (type(event) is dict and "Code" in event):
            ranges.append((where["start"], where["end"]))
    return None if ranges and ranges[-1][1] == len(source) else ranges
