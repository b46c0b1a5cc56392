"""Write uniform lists and tables as TOON, where that saves enough.

The rows are written here and not by the library, which would respell numbers: `1.10` is often a version.
"""

import re
from collections.abc import Sequence

from remind_ls.syntax.formats.values import Bare, Value
from remind_ls.text.patterns import lazy_regex

LEAST_SAVING = 0.15
_NUMBER = lazy_regex(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_NEEDS_QUOTES = lazy_regex(
    r"""^(?:[ \t#-]|(?:true|false|null|\+?[0-9]++(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?)?$)|[,:"\\\[\]{}]|[ \t]$"""
)
_BARE_KEY = lazy_regex(r"[A-Za-z_][A-Za-z0-9_.]*")
# TOON would escape these, and `one\ntwo` is not found by a search for `two`.
_CONTROL = lazy_regex(r"[\x00-\x1f]")
CELL_BORDER = lazy_regex(r"(?<!\\)\|")
_RULE_CELL = lazy_regex(r"(:?)-+(:?)")
ALIGNMENTS = {("", ""): "", (":", ""): "left", ("", ":"): "right", (":", ":"): "center"}


def compact_list(key: str | None, items: Sequence[Value], plain: str) -> str | None:
    """TOON for scalars, or for maps of scalars with the same keys, if it is enough shorter than `plain`."""
    first = items[0].data if items else None
    fields = sorted(first) if isinstance(first, dict) else []
    rows = []
    for item in items:
        if not fields:
            cells = [item.data]
        elif isinstance(item.data, dict) and len(item.data) == len(fields) and all(map(item.data.get, fields)):
            cells = [item.data[name].data for name in fields]
        else:
            return None
        rows.append([cell for cell in cells if isinstance(cell, str) and _is_writable(cell)])
        if len(rows[-1]) < len(cells):
            return None
    if not rows or _CONTROL.search("".join([key or "", *fields])):
        return None
    name = "" if key is None else _key(key)
    toon = _table(name, fields, rows) if fields else f"{name}[{len(rows)}]: {_row([row[0] for row in rows])}"
    return _if_shorter(toon, plain)


def compact_table(markdown: str, head: str = "") -> str | None:
    """TOON for a Markdown table whose rows all fit its header, if it is enough shorter.

    A later part of a long table takes its header from `head`, the first part.
    """
    lines = [*head.split("\n")[:2], *markdown.split("\n")] if head else markdown.split("\n")
    if len(lines) < 3:
        return None
    fields, rule, *rows = map(_cells, lines)
    alignments = [ALIGNMENTS[found[1], found[2]] for found in map(_RULE_CELL.fullmatch, rule) if found]
    if any(len(cells) != len(fields) for cells in (set(fields), rule, alignments, *rows)):
        return None
    if any(_CONTROL.search(cell) for cells in (fields, *rows) for cell in cells):
        return None
    toon = _table("", fields, [[Bare(cell) if _NUMBER.fullmatch(cell) else cell for cell in row] for row in rows])
    if any(alignments):
        toon += f"\n# align: {','.join(alignments)}"
    return _if_shorter(toon, markdown)


def header_of(toon: str) -> str:
    """What stands before the first colon outside quotes."""
    found = re.match(r'(?:[^":]++|"(?:[^"\\]++|\\.)*+")*+', toon)
    return found[0] if found else toon


def _cells(line: str) -> list[str]:
    cells = [cell.strip(" \t") for cell in CELL_BORDER.split(line)]
    # The pipes at either end of a row are optional, and border no cell.
    first = 0 if cells[0] else 1
    last = len(cells) if cells[-1] else len(cells) - 1
    return cells[first:last] or [""]


def _is_writable(cell: str) -> bool:
    if isinstance(cell, Bare):
        return cell in ("true", "false", "null") or _NUMBER.fullmatch(cell) is not None
    return not _CONTROL.search(cell)


def _table(name: str, fields: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n  ".join([f"{name}[{len(rows)}]{{{','.join(map(_key, fields))}}}:", *map(_row, rows)])


def _row(cells: Sequence[str]) -> str:
    return ",".join(
        cell if isinstance(cell, Bare) or not _NEEDS_QUOTES.search(cell) else _quoted(cell) for cell in cells
    )


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _quoted(key)


def _quoted(text: str) -> str:
    return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))


def _if_shorter(toon: str, original: str) -> str | None:
    size = len(original.encode())
    return toon if (size - len(toon.encode())) / size >= LEAST_SAVING else None
