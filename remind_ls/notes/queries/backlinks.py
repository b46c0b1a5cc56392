"""The links that lead to a note, from the relations table and from the open buffers."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.store.nodes.files import Name
from remind_ls.store.nodes.relations import RelationRow
from remind_ls.syntax.file_formats import without_suffix
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import keys_of
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import Target, join


class Mention(NamedTuple):
    """One occurrence of a link."""

    path: str
    span: Span
    style: str
    destination: Destination


class Backlink(NamedTuple):
    mention: Mention
    kind: str | None
    """The kind of place that it names, or None if that place is missing."""
    name: str
    node_id: str | None


def find_backlinks(view: View, path: str, place: Place | None = None) -> list[Mention]:
    """The links to a place, or with none or the top to any part of the file, in order."""
    found = (link for link in links_into(view, path) if link.mention.style != "definition")
    if place and place.kind != "top":
        node_id = view.node_id_at(path, place.line)
        found = (link for link in found if leads_to(link, place, node_id))
    return sorted(link.mention for link in found)


def count_backlinks(view: View, path: str, place: Place | None = None) -> int:
    file = view.store.files.get(path)
    if file and not view.changed_drafts and (place is None or place.kind == "top"):
        return view.store.relations.count_into_file(file.id)
    return len(find_backlinks(view, path, place))


def leads_to(link: Backlink, place: Place, node_id: str | None) -> bool:
    if link.node_id != node_id or link.kind in ("top", None):
        return False
    # One list can hold many block ids, but whatever reaches a heading's node reaches the heading.
    is_heading = place.kind in ("heading", "line", "node") or place.level
    return bool(is_heading) or (link.kind, link.name) == (place.kind, place.name)


def links_into(view: View, path: str) -> Iterator[Backlink]:
    store, drafts = view.store, view.changed_drafts
    file = store.files.get(path)
    changed_keys = set()
    for draft in drafts.values():
        stored = store.files.get(draft.path)
        changed_keys |= keys_of(draft.names ^ (store.files.names(stored.id) if stored else set()))

    # The rows that unsaved text may have redirected are resolved again. The others stand.
    outdated = {row.id: row for row in store.relations.with_keys(changed_keys)} if changed_keys else {}
    stored_rows = store.relations.into_file(file.id) if file else []
    for row in stored_rows:
        if path in drafts and row.target.kind != "top":
            outdated[row.id] = row
        elif row.id not in outdated and (mention := _stored_mention(view, row)):
            yield Backlink(mention, row.target.kind, row.target.name, row.target.node_id)

    if not drafts:
        return
    names: set[Name] = set()
    if path in drafts:
        names = drafts[path].names
    elif file:
        names = store.files.names(file.id)
    mentions = filter(None, (_stored_mention(view, row) for row in outdated.values()))
    for mention in [*mentions, *unsaved_mentions(view, keys_of(names) | {""}, with_ids=True)]:
        target = view.resolver.resolve(mention.destination, mention.path, into=path)
        if target and target.path == path:
            yield _backlink(view, mention, target)


def pending_mentions(view: View, link: Destination, origin: str) -> list[Mention]:
    """The links to the note, not written yet, that this link is waiting for."""
    stored = (_stored_mention(view, row) for row in view.store.relations.with_keys([link.key]))
    wanted = _expected_ending(link, origin)
    found = []
    for mention in [*filter(None, stored), *unsaved_mentions(view, {link.key})]:
        ending = _expected_ending(mention.destination, mention.path)
        is_same_note = ending.endswith(wanted) or wanted.endswith(ending)
        if (
            is_same_note
            and mention.style != "definition"
            and not view.resolver.resolve(mention.destination, mention.path)
        ):
            found.append(mention)
    return sorted(found)


def unsaved_mentions(view: View, keys: set[str], *, with_ids: bool = False) -> Iterator[Mention]:
    for path, draft in view.changed_drafts.items():
        for found in draft.note.links:
            link = found.destination
            if link and (link.key in keys or (with_ids and link.possible_id)):
                yield Mention(path, draft.note.link_span(found), found.link.style, link)


def _stored_mention(view: View, row: RelationRow) -> Mention | None:
    """None for a manual edge, which is not in any text, and for a row that a buffer has outdated."""
    link = row.occurrence
    if link.span is None or row.path in view.changed_drafts:
        return None
    return Mention(row.path, link.span.shifted(row.line), link.style, link.destination)


def _backlink(view: View, mention: Mention, target: Target) -> Backlink:
    place = target.place
    if place is None:
        return Backlink(mention, None, "", None)
    return Backlink(
        mention,
        place.kind,
        place.name,
        None if place.kind == "top" else view.node_id_at(target.path, place.line),
    )


def _expected_ending(link: Destination, origin: str) -> str:
    """How the path of a link's note must end. Two slashes in front stand for the root."""
    name = fold(without_suffix(unquote(link.source or link.name)))
    return f"/{name}" if link.wiki and not is_explicit(name) else f"//{fold(join(posixpath.dirname(origin), name))}"
