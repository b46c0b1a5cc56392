"""The links that lead to a note, found in the files themselves while a large compile is still storing them.

Every note is skimmed for what may be a link to it, and only those that have one are parsed. The answer is given only
if the names of the files settle it, since titles, aliases, headings and ids are not all known yet.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from remind_ls.limits import LimitError, read_limited
from remind_ls.notes.queries.backlinks import Backlink, Mention, leads_to
from remind_ls.notes.queries.navigation import references
from remind_ls.notes.queries.subjects import BY_FILE_NAME, Location, follow
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.flavour import PLAIN
from remind_ls.syntax.markdown.inlines import possible_destinations
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.encoding import read_text
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import keys_of, names_of
from remind_ls.workspace.compile.reader import read_note
from remind_ls.workspace.memory.layout import subfolder_of
from remind_ls.workspace.scan.stamps import ONLINE_ONLY, stamp_at

# Skimming a note takes about a tenth of the time that compiling it does.
_MOST_SKIMMED_FOR_EACH_WAITING = 8


class _UnsureError(Exception):
    """The answer has to wait for the compile."""


def early_references(view: View, path: str, point: Point, *, with_declaration: bool) -> list[Location] | None:
    """What `references` will give once the compile has ended. None if that cannot be told sooner."""
    note, followed = view.note(path), follow(view, path, point)
    if not view.workspace.scan.waiting or view.dialects.sites or note is None:
        return None
    if followed.depends_on_other_notes if followed else note.tag_at(point):
        return None
    try:
        return references(view, path, point, with_declaration=with_declaration, find=_find_backlinks)
    except _UnsureError:
        return None


def _find_backlinks(view: View, path: str, place: Place) -> list[Mention]:
    if derived_format(path) or subfolder_of(path):  # Their places are not told by their lines alone.
        raise _UnsureError
    note = view.note(path)
    keys = keys_of(names_of(view.dialects.of(path), path, note))
    own_ids = {node.id for node in view.nodes(path)}

    def may_lead_here(link: Destination) -> bool:
        # A stored node may be about to move here.
        names_node = link.possible_id and (link.possible_id in own_ids or view.store.nodes.get(link.possible_id))
        return link.key in keys or bool(names_node)

    def block_at(line: int) -> str:
        """It stands in for a node's id."""
        return str(bisect_right(note.starts, line) if note else 0)

    found = []
    for origin, linking in _notes_to_parse(view, path, may_lead_here):
        for link in linking.links:
            to = link.destination
            if not to or link.link.style == "definition" or not (may_lead_here(to) or (origin == path and not to.name)):
                continue
            target = view.resolver.resolve(to, origin, into=path)
            if target is None or target.rule not in BY_FILE_NAME:
                raise _UnsureError
            mention, aim = Mention(origin, linking.link_span(link), link.link.style, to), target.place
            backlink = aim and Backlink(mention, aim.kind, aim.name, block_at(aim.line))
            is_to_place = backlink and leads_to(backlink, place, block_at(place.line))
            if target.path == path and (place.kind == "top" or is_to_place):
                found.append(mention)
    return sorted(set(found))


def _notes_to_parse(view: View, path: str, is_wanted: Callable[[Destination], bool]) -> Iterator[tuple[str, Note]]:
    workspace = view.workspace
    waiting = workspace.scan.waiting
    stored = {origin for origin, file in view.store.files.present().items() if file.hash is not None}
    if len(stored) > len(waiting) * _MOST_SKIMMED_FOR_EACH_WAITING:
        raise _UnsureError
    for origin in {*stored, *waiting, *view.drafts}:
        if not workspace.scan.waiting:  # The compile has overtaken this.
            raise _UnsureError
        if origin in view.drafts:
            yield origin, view.drafts[origin].note
        elif origin == path or _may_link(view, origin, is_wanted):
            reading = read_note(workspace.read_request(origin))
            if reading.note is not None:
                yield origin, reading.note
            elif origin in stored:  # It keeps the links that it had.
                raise _UnsureError


def _may_link(view: View, path: str, is_wanted: Callable[[Destination], bool]) -> bool:
    workspace = view.workspace
    if not is_note(path) or workspace.flavour_of(path) != PLAIN:
        return True
    location = str(workspace.locate(path))
    if stamp_at(location) == ONLINE_ONLY:  # Opening it would download it.
        return True
    try:
        data = read_limited(location, workspace.settings.compile.max_file_size)
    except (OSError, LimitError):
        return True
    links = possible_destinations("\n".join(read_text(data).lines))
    return links is None or any(map(is_wanted, links))
