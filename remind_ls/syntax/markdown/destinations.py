"""What a link's destination means, before any file is looked for."""

import html
import math
import re
from typing import NamedTuple

from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.marks import Link, LinkForm, Piece
from remind_ls.syntax.names import name_key
from remind_ls.text.patterns import lazy_regex

_EXTERNAL = lazy_regex(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_PARAMETERS = lazy_regex(r";\s*\w+\s*=")
_SOURCE = lazy_regex(r";\s*source\s*=([^;]*)", re.IGNORECASE)
_ESCAPE = lazy_regex(r"\\([!-/:-@\[-`{-~])|&#?\w+;")
_NODE_ID = lazy_regex(r"[0-9A-Za-z]{11}")
_TEMPLATE_PLACEHOLDER = lazy_regex(r"\{\{|\{%|<%|^% |\$\{|\$[A-Z_]{3}")
# In a wiki link most dots belong to a note's name, so only these make it an attachment.
_ATTACHMENT_SUFFIX = lazy_regex(
    r"\.(?:avif|bmp|gif|heic|ico|jpe?g|png|svg|tiff?|webp|flac|m4a|mp3|ogg|wav|3gp|avi|mkv|mov|mp4|ogv|webm"
    r"|pdf|canvas|base|csv|docx|epub|pptx|txt|xlsx|zip)$",
    re.IGNORECASE,
)


class Destination(NamedTuple):
    wiki: bool
    name: str
    """A note's name or path. Empty for the linking note. Percent-encoding is still in place."""
    fragment: str = ""
    weight: float = 1.0
    node_id: str = ""
    source: str = ""
    form: LinkForm = ""

    @property
    def key(self) -> str:
        return name_key(self.source or self.name)

    @property
    def is_plain(self) -> bool:
        """It names a whole file, so finding its target needs no look inside one."""
        return not (self.fragment or self.node_id or self.source)

    @property
    def possible_id(self) -> str:
        """The node id that the link names, or that its name would be if no note or heading has it."""
        return self.node_id or (self.name if self.wiki and _NODE_ID.fullmatch(self.name) else "")


def is_external(target: str) -> bool:
    return _EXTERNAL.match(target) is not None


def without_parameters(target: str) -> str:
    """A wiki link's target up to its `; key=value` parts. Other semicolons belong to the name."""
    found = _PARAMETERS.search(target)
    return target[: found.start()] if found else target


def wiki_destination(target: str) -> Destination:
    address = without_parameters(target)
    name, _, fragment = address.partition("#")
    if address == target:
        return Destination(True, name.strip(), fragment.strip())
    pairs = (part.partition("=") for part in target[len(address) :].split(";"))
    given = {key.strip().lower(): value.strip() for key, _, value in pairs}
    weight = _number(given.get("w") or given.get("weight", ""))
    return Destination(True, name.strip(), fragment.strip(), weight, given.get("id", ""), given.get("source", ""))


def markdown_destination(target: str) -> Destination:
    unescaped = _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), target)
    path, _, fragment = unescaped.partition("#")
    return Destination(False, path.partition("?")[0], fragment)


def destination_of(link: Link) -> Destination | None:
    """For a link that is no wiki link. None if it has no target, or an outside address."""
    if not link.target.text or is_external(link.target.text):
        return None
    destination = markdown_destination(link.target.text)
    if link.form or link.fragment.text:
        return destination._replace(fragment=link.fragment.text or destination.fragment, form=link.form)
    return destination


class Parts(NamedTuple):
    """Where the parts of a destination are written. One that is absent is empty, where it would go."""

    name: Piece
    fragment: Piece
    source: Piece


def parts_of(link: Link) -> Parts:
    text, start = link.target
    wiki = link.style == "wiki"
    address = without_parameters(text) if wiki else text
    name, mark, fragment = address.partition("#")
    after = start + len(name) + 1 if mark else start + len(name.rstrip())
    source = _SOURCE.search(text, len(address))
    return Parts(
        _trimmed(name, start) if wiki else Piece(name.partition("?")[0], start),
        link.fragment if link.fragment.text else _trimmed(fragment, after),
        _trimmed(source[1], start + source.start(1)) if source else Piece("", start + len(text)),
    )


def _trimmed(text: str, start: int) -> Piece:
    return Piece(text.strip(), start + len(text) - len(text.lstrip()))


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return 1.0
    return number if math.isfinite(number) else 1.0


def has_template_placeholder(target: str) -> bool:
    """Such as `{{ url }}`, which a template engine fills in."""
    return _TEMPLATE_PLACEHOLDER.search(target) is not None


def is_attachment(link: Destination) -> bool:
    """Whether a link names a file that is no note, going by its suffix."""
    if link.wiki:
        return _ATTACHMENT_SUFFIX.search(link.name) is not None
    return not is_note(link.name) and re.search(r"\.[A-Za-z]\w{0,7}$", link.name) is not None
