"""The blocks that a link can name, and how to give one an id."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.notes.changes import Replacement, insertion
from remind_ls.notes.queries.backlinks import links_into
from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.markdown.segments import Kind
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View

_MARKER = r"(?:[-+*]|\d{1,9}[.)])[ \t]"
# An item's first paragraph.
_ITEM = re.compile(rf"^[ \t]*{_MARKER}+(\S.*(?:\n(?![ \t]*(?:{_MARKER}|```|~~~|>|\|))[ \t]*\S.*)*)", re.MULTILINE)
_ONLY_AN_ID = re.compile(r"\s*\^[A-Za-z0-9-]+\s*")
_ENDS_IN_AN_ID = re.compile(r"\^[A-Za-z0-9-]+\s*$")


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
        if (
            block.type in ("heading", "preamble")
            or _ONLY_AN_ID.fullmatch(block.text)
            or _is_definition_or_comment(block)
        ):
            continue
        following = note.blocks[index + 1] if index + 1 < len(note.blocks) else None
        if following and following.kind is Kind.TABLE_ROW:
            continue  # An id cannot stand in the middle of a long table.
        for start, end in _parts(block):
            first = Point(note.starts[index]).after(block.text[:start])
            text = block.text[start:end].rstrip()
            last = first.after(text)
            existing = [ids[line] for line in range(first.line, last.line + 1) if line in ids]
            if existing:
                yield Addressable(first.line, text, existing[0], None)
                continue
            new = fresh_id(text, taken)
            taken.add(new)
            if not _stands_alone(block):
                written = f" ^{new}"
            elif following is not None and note.starts[index + 1] == last.line + 1:
                written = f"\n\n^{new}\n"
            else:
                written = f"\n\n^{new}"
            yield Addressable(first.line, text, new, insertion(last, written))


def with_linked_ids(view: View, path: str, old: str, new: str) -> str:
    """Text that is to replace `old`, with each `^id` added that it lacks and that a link leads to."""
    new_note = parse(new.split("\n"))
    dropped = [name for name in _ids_in(parse(old.split("\n"))) if name not in _ids_in(new_note)]
    if not dropped:
        return new
    linked = {link.name for link in links_into(view, path) if link.kind == "block"}
    last = new_note.blocks[-1] if new_note.blocks else None
    # An id ends a paragraph or an item. After anything else, and after another id, it stands alone.
    ends_in_prose = last is not None and last.type in ("text", "list") and not _stands_alone(last)
    fits_in_line = ends_in_prose and not _ENDS_IN_AN_ID.search(new)
    for name in dropped:
        if name in linked:
            new = f"{new.rstrip()} ^{name}" if fits_in_line else f"{new}\n\n^{name}"
            fits_in_line = False
    return new


def fresh_id(text: str, taken: set[str]) -> str:
    candidates = (xxh64_hexdigest(text.encode(), salt)[:6] for salt in count())
    return next(candidate for candidate in candidates if candidate not in taken)


def _ids_in(note: Note) -> list[str]:
    return [place.name for place in note.outline.places if place.kind == "block"]


def _stands_alone(block: Block) -> bool:
    """Whether the block's id goes on a line of its own below it."""
    return block.type in ("table", "code") or block.text.lstrip().startswith((">", "<", "$$"))


def _is_definition_or_comment(block: Block) -> bool:
    defines = any(link.style.endswith("definition") and link.start < 4 for link in block.marks.links)
    return defines or block.text.lstrip().startswith(("<!--", "%%"))


def _parts(block: Block) -> list[tuple[int, int]]:
    if block.type != "list":
        return [(0, len(block.text))]
    hidden = opaque_ranges(block.text)
    items = (found.span(1) for found in _ITEM.finditer(block.text))
    return [(start, end) for start, end in items if not any(a < start < b or a < end < b for a, b in hidden)]
