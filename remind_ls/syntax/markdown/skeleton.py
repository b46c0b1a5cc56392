"""Reduce a line to what decides the block structure, before tree-sitter sees it.

The block grammar spends most of its time on prose, and reports errors on ordinary input (`[\\[`, an
empty table cell, a tag in a list item) after which it can swallow whole sections. Only line numbers are
read from its tree, so it is given each line's markers, with an `x` for the words.
"""

import re
from functools import lru_cache

from remind_ls.text.patterns import lazy_regex

_CONTAINERS = lazy_regex(r"(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)])(?:[ \t]|$))*+")
_ONLY_MARKS = lazy_regex(r"[-=_*][-=_* \t]*+|#{1,6}")
_DELIMITER_ROW = lazy_regex(r"\|?(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++")
_OPENER = lazy_regex(r"#{1,6}[ \t]|`{3,}+(?!.*`)|~{3,}+|<(?:!--|\?|!\[CDATA\[|![A-Z])")
_TAG = lazy_regex(r"</?[A-Za-z][A-Za-z0-9-]*+(?=[ \t>]|/>|$)")
_WHOLE_TAG = lazy_regex(r"""<(?:[^<>"']|"[^"]*+"|'[^']*+')*+>""")
_HTML_END = lazy_regex(r"-->|\?>|\]\]>|</(?:pre|script|style|textarea)>", re.IGNORECASE)
_TABLE = lazy_regex(r"^(\|.*\n)(\|-.*\n)((?:\|.*\n)++)", re.MULTILINE)
_RAW_TAGS = ("<pre", "<script", "<style", "<textarea")
_LONGEST_CACHED = 200


def skeleton(lines: list[str]) -> bytes:
    # The first newline keeps the grammar from seeing front matter. It needs the last one.
    reduced = [_cached(line) if len(line) <= _LONGEST_CACHED else _reduce(line) for line in lines]
    source = "\n".join(["", *reduced, ""])
    return (_TABLE.sub(_with_one_rule, source) if "\n|-" in source else source).encode()


def _with_one_rule(table: re.Match[str]) -> str:
    """The grammar would start a new table at a row of dashes, which people write for empty cells."""
    head, rule, body = table.groups()
    return head + rule + body.replace("|-", "|x") if head.count("|") == rule.count("|") else table[0]


def _reduce(line: str) -> str:
    containers = _CONTAINERS.match(line)
    prefix = containers[0] if containers else ""
    content = line[len(prefix) :].rstrip(" \t")
    if not content or _ONLY_MARKS.fullmatch(content):
        return prefix + content
    closers = ""
    if ">" in content:
        closers = "".join(dict.fromkeys(_HTML_END.findall(content))) or ">"
    opener = _OPENER.match(content)
    if opener:
        return prefix + content if opener[0] == content else f"{prefix}{opener[0]}x{closers}"
    tag = _TAG.match(content)
    if tag and (prefix in ("", " ") or tag[0].lower() in _RAW_TAGS):
        return f"{prefix}{tag[0]}>" if _WHOLE_TAG.fullmatch(content) else f"{prefix}{tag[0]} x x={closers}"
    row = content.replace("\\\\", "x").replace("\\|", "x") if "|" in content else ""
    if "|" in row:
        # The grammar fails on a last pipe above a list, and without that pipe it needs two cells.
        cells = row.removeprefix("|").removesuffix("|").count("|") + 2
        return prefix + ("|-" if _DELIMITER_ROW.fullmatch(row) else "|x") * cells + closers
    return f"{prefix}x{closers}"


_cached = lru_cache(maxsize=4096)(_reduce)
