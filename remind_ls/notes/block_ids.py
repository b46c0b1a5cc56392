"""The blocks that a link can name, and how to give one an id."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.notes.changes import Replacement, insertion
from remind_ls.syntax.blocks import Block
from remind_ls.syntax.inlines import opaque_ranges
from remind_ls.syntax.note import Note
from remind_ls.syntax.positions import Point
from remind_ls.syntax.segments import Kind

_MARKER = r"(?:[-+*]|\d{1,9}[.)])[ \t]"
# An item's first paragraph.
_ITEM = re.compile(rf"^[ \t]*{_MARKER}+(\S.*(?:\n(?![ \t]*(?:{_MARKER}|```|~~~|>|\|))[ \t]*\S.*)*)", re.MULTILINE)
_ONLY_AN_ID = re.compile(r"\s*\^[A-Za-z0-9-]+\s*")


class Addressable(NamedTuple):
    line: int
    text: str
    id: str
    edit: Replacement | None
    """What gives it that id, if it does not have it yet."""


def addressable(note: Note) -> Iterator[Addressable]:
    """Each paragraph and list item, and each quote, table and code block as a whole."""
    ids = {place.line: place.name for place in reversed(note.outline.places) if place.kind == "block"}
    taken = {place.name.lower() for place in note.outline.places}
    for index, block in enumerate(note.blocks):
        if block.type in ("heading", "preamble") or _ONLY_AN_ID.fullmatch(block.text) or _is_apparatus(block):
            continue
        following = note.blocks[index + 1] if index + 1 < len(note.blocks) else None
        if following and following.kind is Kind.TABLE_ROW:
            continue  # An id cannot stand in the middle of a long table.
        stands_alone = block.type in ("table", "code") or block.text.lstrip().startswith((">", "<", "$$"))
        for start, end in _parts(block):
            first = Point(note.starts[index]).after(block.text[:start])
            last = first.after(text := block.text[start:end].rstrip())
            if existing := next((ids[line] for line in range(first.line, last.line + 1) if line in ids), None):
                yield Addressable(first.line, text, existing, None)
                continue
            taken.add(new := fresh_id(text, taken))
            touches = following is not None and note.starts[index + 1] == last.line + 1
            written = f"\n\n^{new}" + "\n" * touches if stands_alone else f" ^{new}"
            yield Addressable(first.line, text, new, insertion(last, written))


def fresh_id(text: str, taken: set[str]) -> str:
    return next(new for salt in count() if (new := xxh64_hexdigest(text.encode(), salt)[:6]) not in taken)


def _is_apparatus(block: Block) -> bool:
    defines = any(link.style.endswith("definition") and link.start < 4 for link in block.marks.links)
    return defines or block.text.lstrip().startswith(("<!--", "%%"))


def _parts(block: Block) -> list[tuple[int, int]]:
    if block.type != "list":
        return [(0, len(block.text))]
    hidden = opaque_ranges(block.text)
    items = (found.span(1) for found in _ITEM.finditer(block.text))
    return [(start, end) for start, end in items if not any(a < start < b or a < end < b for a, b in hidden)]
