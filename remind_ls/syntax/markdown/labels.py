"""The one-line label of each type of block."""

import re

from remind_ls.syntax.markdown.headings import rendered
from remind_ls.syntax.memory_notes.boilerplate import DELETED, without_bookkeeping
from remind_ls.text.patterns import lazy_regex

LONGEST = 80
_ENOUGH_SOURCE = 400
_LEAD = lazy_regex(r"^[ \t>]*(?:(?:[-+*]|\d+[.)])(?:[ \t]+|$))?(?:\[![\w-]+\][+-]?[ \t]*|#{1,6} )?", re.MULTILINE)
_TAG = lazy_regex(r"</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>|<!--|-->")
_SENTENCE_END = lazy_regex(r"[.!?](?=\s|$)|[。！？]")
_ITEM = lazy_regex(r"( *)(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)")
_CELL_BORDER = lazy_regex(r"(?<!\\)\|")
_OPENING_FENCE = lazy_regex(r"\s*(?:`{3,}|~{3,})\s*([^\s,{]*)")


def shorten(text: str, longest: int = LONGEST) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 3] + "..."


def label_of(given: str, node_type: str, source_height: int, text: str) -> str:
    """Most blocks are paragraphs and lists of Markdown, so theirs is not given or stored, but made when asked for."""
    if given or source_height or node_type not in ("text", "list"):
        return given
    return list_label(text) if node_type == "list" else text_label(text)


def text_label(text: str) -> str:
    whole, text = text, without_bookkeeping(text)
    if whole and not text:
        return "Deleted" if whole.startswith(DELETED) else "Bookkeeping"
    source = text[:_ENOUGH_SOURCE]
    if len(text) > _ENOUGH_SOURCE:
        last_bracket = source.rfind("[")
        if last_bracket > max(source.rfind(")"), source.rfind("]]"), 0):
            source = source[:last_bracket]  # Half a link would show its address.
    if source.startswith("<"):
        source = _TAG.sub("", source).strip() or source
    words = rendered(_LEAD.sub("", source).strip()) or source
    end = _SENTENCE_END.search(words)
    return shorten(words[: end.end()] if end else words)


def list_label(text: str) -> str:
    lines = text.split("\n")
    items, content_column = 0, len(lines[0]) + 1
    for line in lines:
        item = _ITEM.match(line)
        if item and len(item[1]) < content_column:
            items = items + 1
            content_column = max(item.end(), len(item[1]) + 2)
    first = without_bookkeeping(lines[0])[:_ENOUGH_SOURCE]
    return shorten(f"{items}-item list: {rendered(_LEAD.sub('', first))}")


def table_label(text: str, *, has_head: bool) -> str:
    """A later part of a long table has no header, and is named for its first row."""
    first = text.partition("\n")[0][:_ENOUGH_SOURCE]
    cells = filter(None, (rendered(cell.strip()) for cell in _CELL_BORDER.split(first)))
    rows = text.count("\n") + 1
    if has_head:
        rows -= 2  # The header and the line of dashes.
    count = f" ({rows} rows)"
    return shorten(f"Table: {', '.join(cells)}", LONGEST - len(count)) + count


def code_label(text: str, *, fenced: bool) -> str:
    lines = text[:_ENOUGH_SOURCE].split("\n")
    fence = _OPENING_FENCE.match(lines[0]) if fenced else None
    code = (line for line in lines[1 if fence else 0 :] if line.strip(" \t`~"))
    language = f" ({fence[1]})" if fence and fence[1] else ""
    return shorten(f"Code{language}: {next(code, '')}")
