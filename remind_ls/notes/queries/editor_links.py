"""Links for an editor to insert, and for its preview to show."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote

from remind_ls.notes.actions import Selection
from remind_ls.notes.link_text import relative_path
from remind_ls.notes.queries.highlights import targets
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import without_parameters
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp")


class ShownLink(NamedTuple):
    text: str
    href: str | None
    """Relative to the note. None if the link leads nowhere."""
    is_image: bool


def link_to(at: Selection, path: str, line: int, label: str = "") -> str:
    """A link to the block on a line: by its id if it has one, else to its section. The target is not edited."""
    view = at.view
    outline = view.outline(path)
    index = view.index_at(path, line)
    node = None if index is None else view.nodes(path)[index]
    ids = [
        place for place in outline.places if place.kind == "block" and node and node.line <= place.line <= node.end_line
    ]
    place = ids[0] if len(ids) == 1 and node and node.type != "list" else _heading_over(outline, line)
    is_title = place is not None and place.level == 1 and place.line == outline.top.line
    return at.writer(at.span.start.line).link(path, None if is_title else place, label)


def shown_links(view: View, path: str, note: Note) -> dict[str, ShownLink]:
    """Each wiki link by its source text. A table's escaped pipes are plain ones there, as a renderer meets them."""
    found = {}
    for note_link, _, target in targets(view, path, note):
        link = note_link.link
        if link.style != "wiki":
            continue
        name = " › ".join(filter(None, without_parameters(link.target.text).split("#")))
        href = _href(view, path, target) if target else None
        is_image = bool(link.embed and target and posixpath.splitext(target.path)[1].lower() in _IMAGES)
        source = note.blocks[note_link.block].text[link.start : link.end].replace("\\|", "|")
        found[source] = ShownLink(link.label.text.strip() or name, href, is_image)
    return found


def _href(view: View, origin: str, target: Target) -> str:
    """A preview has anchors for headings only, so a link to a block leads to its section."""
    fragment = ""
    if target.place and target.place.kind != "top" and is_note(target.path):
        outline = view.outline(target.path)
        heading = _heading_over(outline, target.place.line)
        if heading:
            fragment = f"#{quote(outline.slug_of(heading))}"
    if fragment and target.path == origin:
        return fragment
    return quote(relative_path(origin, target.path)) + fragment


def _heading_over(outline: Outline, line: int) -> Place | None:
    above = [heading for heading in outline.headings if heading.line <= line]
    return above[-1] if above else None
