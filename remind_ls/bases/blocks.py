"""Where the text of a base is: in a `.base` file, or in a `base` code block of a note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.syntax.markdown.note import Note

BASE_SUFFIX = ".base"
# A block in a callout or a list item has that one's marks before each line.
_FENCE = re.compile(r"(?P<marks>[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)]) +)?)(?P<fence>`{3,}+|~{3,}+)[ \t]*(?P<info>[^`]*)")


class BaseText(NamedTuple):
    text: str
    file: str
    first_line: int = 0
    """Of the text in its file, from 0."""
    indent: int = 0
    """How many columns were taken off its lines."""

    @property
    def lines(self) -> range:
        """Those of a code block, with its fences."""
        return range(self.first_line - 1, self.first_line + self.text.count("\n") + 1)


def is_base(path: str) -> bool:
    return path.lower().endswith(BASE_SUFFIX)


def base_blocks(note: Note, path: str) -> Iterator[BaseText]:
    for index in range(len(note.blocks)):
        yield from _in_block(note, path, index)


def base_block_at(note: Note, path: str, line: int) -> BaseText | None:
    index = note.block_at(line)
    return None if index is None else next((base for base in _in_block(note, path, index) if line in base.lines), None)


def _in_block(note: Note, path: str, index: int) -> Iterator[BaseText]:
    block = note.blocks[index]
    is_indented_code = block.type == "code" and block.text.startswith(("    ", "\t"))
    if "base" not in block.text or block.front_matter or is_indented_code:
        return
    lines = enumerate(block.text.split("\n"), note.starts[index])
    for number, line in lines:
        opening = _FENCE.fullmatch(line)
        if opening is None:
            continue
        marks = re.compile(r"[ \t]*> ?" * opening["marks"].count(">") or rf"[ \t]{{0,{len(opening['marks'])}}}")
        body = []
        for _, inner in lines:  # Another language's block is passed over whole, as it may show a base.
            closing = _FENCE.fullmatch(inner.rstrip())
            if closing and closing["fence"].startswith(opening["fence"]) and not closing["info"]:
                break
            found = marks.match(inner)
            body.append(inner[found.end() if found else 0 :] + "\n")
        if opening["info"].split()[:1] == ["base"]:
            yield BaseText("".join(body), path, number + 1, len(opening["marks"]))
