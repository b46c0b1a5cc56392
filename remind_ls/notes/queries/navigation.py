"""Go to definition, and find references."""

from collections.abc import Callable

from remind_ls.notes.queries.backlinks import Mention, find_backlinks, pending_mentions
from remind_ls.notes.queries.subjects import Followed, Location, follow, line_location, place_at
from remind_ls.notes.queries.tags import tag_uses
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import label_key
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View


def definition(path: str, followed: Followed) -> Location | None:
    """A link whose heading is missing still leads to its note."""
    target = followed.target
    if target:
        return line_location(target.path, target.place.line if target.place else 0)
    local = followed.local_definition
    return Location(path, followed.note.link_span(local)) if local else None


def references(
    view: View,
    path: str,
    point: Point,
    *,
    with_declaration: bool,
    find: Callable[[View, str, Place], list[Mention]] = find_backlinks,
) -> list[Location]:
    followed = follow(view, path, point)
    note = view.note(path)
    if note is None:
        return []
    if followed is None and (tagged := note.tag_at(point)):
        return [Location(use.path, use.span) for use in tag_uses(view, tagged[1].text)]
    if followed is None:
        target_path, place = path, place_at(note, point)
    elif followed.target:
        target_path = followed.target.path
        place = followed.target.place or view.outline(followed.target.path).top
    elif followed.destination:
        return [Location(mention.path, mention.span) for mention in pending_mentions(view, followed.destination, path)]
    else:
        return _uses_of_label(path, followed, with_declaration)
    found = [Location(mention.path, mention.span) for mention in find(view, target_path, place)]
    return [line_location(target_path, place.line), *found] if with_declaration else found


def _uses_of_label(path: str, followed: Followed, with_declaration: bool) -> list[Location]:
    note = followed.note
    key = label_key(followed.link.link)
    return [
        Location(path, note.link_span(found))
        for found in note.links
        if found.link.has_label
        and label_key(found.link) == key
        and (with_declaration or not found.link.style.endswith("definition"))
    ]
