"""Links for an editor to insert."""

from remind_ls.notes.actions import Selection
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.outline import Outline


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


def _heading_over(outline: Outline, line: int) -> Place | None:
    above = [heading for heading in outline.headings if heading.line <= line]
    return above[-1] if above else None
