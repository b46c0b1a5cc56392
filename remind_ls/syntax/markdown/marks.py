"""What a block holds besides prose. Offsets count code points from the start of the block."""

from typing import Literal, NamedTuple

from remind_ls.text.positions import Point, Span

LinkStyle = Literal["wiki", "inline", "html", "tag", "reference", "definition", "footnote", "footnote definition"]
"""A `tag` is a site generator's own way to write a link, such as `{% link a.md %}`."""
LinkForm = Literal["", "html", "route", "page", "post", "label", "include"]
"""What a destination is to its generator, where it is no ordinary link.

html: an address that is left as it is written. route: one from the site's root. page, post: a page's source file.
label: a name for a place anywhere on the site. include: any file of the source.
"""
AnchorKind = Literal["heading", "id", "block", "term", "tab", "footnote", "template"]
"""A `template` stands for the anchors that a build may put there. Its name is the text with which they start."""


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
    form: LinkForm = ""
    fragment: Piece = NOTHING
    """Where it stands apart from the target, as in `{% link a.md %}#part`."""

    @property
    def has_target(self) -> bool:
        """Whether the destination stands here, rather than in a definition."""
        return self.style in ("wiki", "inline", "html", "tag", "definition")

    @property
    def has_label(self) -> bool:
        """Whether it is tied to others by a label: a reference, a footnote or the definition of one."""
        return self.style not in ("wiki", "inline", "html", "tag")


class Anchor(NamedTuple):
    """Something that a `#fragment` can name."""

    kind: AnchorKind
    name: str
    """A heading's rendered text, or an id."""
    written: Piece
    level: int = 0
    """A heading's level. Its own id has that too."""


class Place(NamedTuple):
    """What a link can point at in a note."""

    kind: Literal["top", "line", "node"] | AnchorKind
    line: int
    name: str = ""
    written: str = ""
    """A heading's source text, where it differs from the rendered `name`."""
    level: int = 0


class Marks(NamedTuple):
    links: tuple[Link, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    tags: tuple[Piece, ...] = ()
    """Without their `#`."""
    fences: tuple[Piece, ...] = ()
    """Each `%%`, and each `$$` without a partner in the block: what they enclose can span blocks."""


NO_MARKS = Marks()
