"""What an HTML or data file compiles to."""

from dataclasses import dataclass
from functools import cached_property

from remind_ls.errors import RemindError
from remind_ls.syntax.markdown.blocks import Block, NodeType, content_hash
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import NO_MARKS, Marks, Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.markdown.segments import Kind

DEEPEST = 200
TOO_DEEP = f"it is nested more than {DEEPEST} levels deep"


class MalformedError(RemindError):
    """A file is not valid in its format, or would cost too much to read."""

    def __init__(self, line: int, fault: str) -> None:
        self.line, self.fault = line, shorten(fault, 200)
        super().__init__(f"line {line + 1}: {self.fault}")


@dataclass(frozen=True)
class Document(Note):
    """Several of its blocks may start on one line, and a map's lines enclose those of its children."""

    places: tuple[Place, ...] = ()

    @cached_property
    def digest(self) -> int:
        """Heights and the targets of links count too, as a block's text does not tell them."""
        return content_hash(
            repr([self.starts, [(block.hash, block.height, block.marks.links) for block in self.blocks]])
        )

    @cached_property
    def title(self) -> str:
        """Empty, as a page's title must not capture the links to a note that is not written yet."""
        return ""

    @cached_property
    def outline(self) -> Outline:
        return Outline(Place("top", self.starts[0] if self.starts else 0), self.places)

    def block_at(self, line: int) -> int | None:
        """The first block that starts on a line, or else the innermost that holds it."""
        if line in self.starts:
            return self.starts.index(line)
        holding = (at for at, start in enumerate(self.starts) if start < line < start + self.blocks[at].height)
        return max(holding, default=None)


def derived_block(
    node_type: NodeType,
    text: str,
    label: str,
    height: int,
    *,
    level: int = 0,
    text_format: str = "plain",
    marks: Marks = NO_MARKS,
) -> Block:
    return Block(
        Kind.TEXT, node_type, text, content_hash(text), shorten(label), level, marks, None, text_format, height
    )
