"""What a block holds besides prose. Offsets count code points from the start of the block."""

from typing import Literal, NamedTuple

from remind_ls.text.positions import Point, Span

LinkStyle = Literal["wiki", "inline", "html", "reference", "definition", "footnote", "footnote definition"]
AnchorKind = Literal["heading", "id", "block"]


class Piece(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


NOTHING = Piece("", 0)


class Link(NamedTuple):
    style: LinkStyle
    start: int
    end: int
    target: Piece
    """The destination as written, with its fragment and without angle brackets."""
    label: Piece = NOTHING
    """A wiki or inline link's text, or the label of a reference, a definition or a footnote."""
    embed: bool = False
    quiet: bool = False
    """It may not be meant as a link, so it is followed and renamed but never reported as broken."""
    span: Span = Span(Point(0), Point(0))
    """`start` and `end` again, with lines counted from the block's first."""

    @property
    def has_target(self) -> bool:
        """Whether the destination stands here, rather than in a definition."""
        return self.style in ("wiki", "inline", "html", "definition")

    @property
    def has_label(self) -> bool:
        """Whether it is tied to others by a label: a reference, a footnote or the definition of one."""
        return self.style not in ("wiki", "inline", "html")


class Anchor(NamedTuple):
    """Something that a `#fragment` can name."""

    kind: AnchorKind
    name: str
    """A heading's rendered text, or an id."""
    written: Piece
    level: int = 0


class Marks(NamedTuple):
    links: tuple[Link, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    tags: tuple[Piece, ...] = ()
    """Without their `#`."""
    fences: tuple[Piece, ...] = ()
    """Each `%%`, and each `$$` without a partner in the block: what they enclose can span blocks."""


NO_MARKS = Marks()
