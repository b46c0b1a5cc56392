"""Add one note to the end of another and remove it, with every link leading where it led."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from remind_ls.errors import ConflictError, UsageError
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement, applied, differences, reparsed, require_closed_end, source
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.subjects import follow
from remind_ls.notes.refactor.menus import mend_menus
from remind_ls.notes.refactor.outside_links import files_with_broken_links
from remind_ls.notes.refactor.relink import Rehearsal, Relinker, linking_notes, unreadable
from remind_ls.notes.refactor.transfer import labels_kept_apart
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.front_matter import front_matter_height
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.names import fold, name_key
from remind_ls.syntax.properties.merging import join_front_matter
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.privacy.screen import Screen


class _Merged(NamedTuple):
    text: Text
    first_line: int
    """Of what was added below the old text."""
    has_heading: bool
    """Whether that line is a heading of ours."""


def mergings(at: Selection) -> Iterator[Action]:
    followed = follow(at.view, at.path, at.span.start)
    target = followed.target if followed else None
    if not target or not target.place or target.place.kind != "top" or target.rule == "unindexed":
        return
    if _obstacle(at.view, target.path, at.path) is None and target.path not in at.view.changed_drafts:
        plan = partial(plan_merge, at.view, target.path, at.path)
        yield Action(f"Merge {target.path} into this note", "refactor.rewrite", plan)


def plan_merge(view: View, gone: str, kept: str) -> Changes:
    if obstacle := _obstacle(view, gone, kept):
        raise UsageError(obstacle)
    (note, text), (host, host_text) = source(view, gone), source(view, kept)
    require_closed_end(kept, host_text)
    own_edits = labels_kept_apart(host, note, note.links) + _ids_kept_apart(host, note)
    heading = _heading_for(host, note, gone)
    rehearsed = _merged(host_text, applied(text, own_edits), heading)
    merged = reparsed(view, kept, rehearsed.text)
    places = _new_places(rehearsed, merged, (kept, host), (gone, note))

    def follow_target(old: Target) -> Target:
        if old.path not in (gone, kept):
            return old
        return old._replace(path=kept, place=places.get((old.path, old.place), old.place and merged.outline.top))

    renamed = {old: new for (path, old), new in places.items() if path == gone and old and old.name != new.name}
    relinker = Relinker(view, Rehearsal(view, {}, {kept: merged}, [gone]), follow_target, {gone: renamed})
    final = _merged(
        applied(host_text, relinker.mend(kept, host, host.links, kept)),
        applied(text, own_edits + relinker.mend(gone, note, note.links, kept)),
        heading,
    )
    changes = Changes(removed=[gone], unchecked=unreadable(view)).add(kept, differences(host_text, final.text))
    keys = relinker.keys | {name_key(kept)}
    for path in linking_notes(view, keys, [gone], to_places_only=[kept]) - {gone, kept, *changes.unchecked}:
        linking = view.note(path)
        changes.add(
            path, relinker.mend(path, linking, linking.links, path) if linking else relinker.mend_page(path, path)
        )
    mend_menus(view, relinker.after, follow_target, changes)
    changes.unchecked += files_with_broken_links(
        view, [(gone, kept)], keys, lambda path, other: bool(relinker.mend(path, other, other.links, path))
    )
    return changes


def _obstacle(view: View, gone: str, kept: str) -> str | None:
    workspace = view.workspace
    aliases = workspace.scan.aliases
    if aliases.get(gone, gone) == aliases.get(kept, kept):
        return f"{gone} cannot be merged into itself"
    for path in (gone, kept):
        if not is_note(path):
            return f"{path} is not a Markdown note, so it cannot be merged"
        file = view.store.files.get(path)
        if file and file.problem:
            return f"{path} cannot be merged: {file.problem}"
        if file and view.store.places.any_holds_memories([file.id]):
            return f"{path} holds episodes or a concept, so it cannot be merged"
    screen = Screen(workspace)
    if screen.is_private(gone) and not screen.is_private(kept):
        return f"{gone} is private and {kept} is not, so agents would see its text; make both private or neither"
    return None


def _ids_kept_apart(host: Note, note: Note) -> list[Replacement]:
    """The edits that rename each block id which the host has already."""
    hosts = {fold(place.name) for place in host.outline.places if place.kind == "block"}
    taken = hosts | {fold(place.name) for place in note.outline.places}
    edits = []
    for index, anchor in note.anchors():
        if anchor.kind == "block" and fold(anchor.name) in hosts:
            free = next(name for name in (f"{anchor.name}-{number}" for number in count(2)) if fold(name) not in taken)
            taken.add(fold(free))
            edits.append(Replacement(note.span_of(index, anchor.written), free))
    return edits


def _heading_for(host: Note, note: Note, path: str) -> str:
    """Text without a heading of its own would seem to be part of the host's last section."""
    body = [block for block in note.blocks if not block.front_matter]
    levels = [heading.level for heading in host.outline.headings]
    sections = levels[1:] if levels[:1] == [1] else levels
    if not body or body[0].level or not sections:
        return ""
    return f"{'#' * min(sections)} {' '.join((note.front_matter.title or stem_of(path)).split())}"


def _merged(host: Text, other: Text, heading: str) -> _Merged:
    own_height, other_height = front_matter_height(host.lines), front_matter_height(other.lines)
    front_matter, left_over = join_front_matter(
        "\n".join(host.lines[:own_height]), "\n".join(other.lines[:other_height])
    )
    body = re.sub(r"\A(?:[ \t]*\n)+", "", "\n".join(other.lines[other_height:]).rstrip())
    parts = [heading, body]
    if left_over.strip():  # It goes last, where a heading of its note stands above it.
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`+", left_over)), 0)
        parts.append(f"{fence}{'toml' if other.lines[0].startswith('+') else 'yaml'}\n{left_over}\n{fence}")
    above = "\n".join([*filter(None, [front_matter]), *host.lines[own_height:]])
    added = "\n\n".join(filter(None, parts))
    if added and above:
        above += "\n" * max(2 - (len(above) - len(above.rstrip("\n"))), 0)
    return _Merged(Text.of(above + added + "\n" * bool(added)), above.count("\n"), bool(heading))


def _new_places(
    rehearsed: _Merged, merged: Note, host: tuple[str, Note], other: tuple[str, Note]
) -> dict[tuple[str, Place | None], Place]:
    """Where the places of both notes are afterwards."""
    old = [(path, place) for path, note in (host, other) for place in note.outline.places]
    new = [place for place in merged.outline.places if not rehearsed.has_heading or place.line != rehearsed.first_line]
    joint = merged.block_at(rehearsed.first_line)
    first = next((block for block in other[1].blocks if not block.front_matter), None)
    # Below a list, indented code would be a paragraph of its last item.
    is_absorbed = first and joint is not None and merged.blocks[joint].type != first.type and not rehearsed.has_heading
    if is_absorbed or [place.kind for _, place in old] != [place.kind for place in new]:
        raise ConflictError(f"{other[0]} would not read the same at the end of {host[0]}; give it a heading first")
    return dict(zip(old, new, strict=True))
