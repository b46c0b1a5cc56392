"""Replace a link with the note, section or block that it leads to."""

import re
from collections.abc import Iterator
from functools import partial

from remind_ls.errors import ConflictError
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement, appended, applied, insertion, reparsed, source, within
from remind_ls.notes.queries.backlinks import links_into
from remind_ls.notes.queries.structure import items
from remind_ls.notes.queries.subjects import Followed, follow
from remind_ls.notes.refactor.relink import Rehearsal, Relinker, linking_notes
from remind_ls.notes.refactor.transfer import carried, definitions_needed, labels_kept_apart, outdented, relevelled
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.privacy.screen import Screen

_MARKER = re.compile(r"[ \t]*(?:[-+*]|\d{1,9}[.)])[ \t]+")


def inlinings(at: Selection) -> Iterator[Action]:
    followed = follow(at.view, at.path, at.span.start)
    if not followed or followed.link.link.style not in ("wiki", "inline", "reference"):
        return
    target = followed.target
    if not target or not target.place or target.path == at.path or not is_note(target.path):
        return
    note = at.view.note(target.path)
    if (
        at.note.blocks[followed.link.block].type not in ("text", "list")
        or not note
        or all(block.front_matter for block in note.blocks)
    ):
        return
    screen = Screen(at.view.workspace)
    if screen.is_private(target.path) and not screen.is_private(at.path):
        return  # It would show the text to agents.
    what = target.path if target.place.kind == "top" else f"this part of {target.path}"
    yield Action(
        f"Inline {what}", "refactor.inline", partial(_inline, at, followed, target, target.place, remove=False)
    )
    # Only where nothing would be lost: no other link, no front matter and no unsaved text.
    can_delete = (
        not note.blocks[0].front_matter and target.rule != "unindexed" and target.path not in at.view.changed_drafts
    )
    if (
        target.place.kind == "top"
        and can_delete
        and sum(backlink.mention.path != target.path for backlink in links_into(at.view, target.path)) == 1
    ):
        plan = partial(_inline, at, followed, target, target.place, remove=True)
        yield Action(f"Inline {what} and delete it", "refactor.inline", plan)


def _inline(at: Selection, followed: Followed, target: Target, place: Place, *, remove: bool) -> Changes:
    view = at.view
    note, text = source(view, target.path)
    span = named_span(note, text, place)
    definitions = definitions_needed(note, [found for found in note.links if within(note.link_span(found), span)], span)
    moving_links = [
        found for found in note.links if any(within(note.link_span(found), part) for part in (span, *definitions))
    ]
    anchors = zip(note.anchors(), note.outline.places, strict=True)
    arriving = {place: note.span_of(index, anchor.written) for (index, anchor), place in anchors}
    arriving = {place: written for place, written in arriving.items() if within(written, span)}

    levels = [place.level for place in arriving if place.level]
    owner = at.note.parents[followed.link.block]
    adjustments = relevelled(
        note, span, (0 if owner is None else at.note.blocks[owner].level) + 1 - min(levels, default=1)
    )
    adjustments += outdented(note, text, span) + labels_kept_apart(at.note, note, moving_links)
    if not remove:  # A copy does not take the original's block ids.
        adjustments += [_without_id(text, arriving.pop(place)) for place in list(arriving) if place.kind == "block"]

    def host_edits(edits: list[Replacement]) -> list[Replacement]:
        body = carried(text, span, adjustments + edits).rstrip()
        is_prose = span.start.column or note.blocks[note.block_at(span.start.line) or 0].type == "text"
        *earlier, last = _put_in(at, followed, body, bool(is_prose) and "\n" not in body and not body.startswith(">"))
        if not definitions:
            return [*earlier, last]
        at_end = appended(at.text, "\n\n".join(carried(text, part, adjustments + edits) for part in definitions))
        if last.span.end == at_end.span.start:  # Editors disagree about the order of edits at one position.
            return [*earlier, Replacement(last.span, last.text + at_end.text)]
        return [*earlier, last, at_end]

    host = reparsed(view, at.path, applied(at.text, host_edits([])))
    places = _new_places(at, followed, host, target.path, list(arriving))
    removed = [target.path] if remove else []
    rehearsal = Rehearsal(view, {}, {at.path: host}, removed)

    def follow_target(old: Target) -> Target:
        if old.path == at.path or (remove and old.path == target.path):
            return old._replace(path=at.path, place=places.get((old.path, old.place), old.place and host.outline.top))
        return old

    relinker = Relinker(view, rehearsal, follow_target, {})
    changes = Changes(removed=removed)
    changes.add(at.path, host_edits(relinker.mend(target.path, note, moving_links, at.path)))
    for other in linking_notes(view, rehearsal.keys, (), to_places_only=[at.path]) - set(changes.removed) | {at.path}:
        linking = view.note(other)
        if linking:
            links = [found for found in linking.links if (other, found) != (at.path, followed.link)]
            changes.add(other, relinker.mend(other, linking, links, other))
        else:
            changes.add(other, relinker.mend_page(other, other))
    return changes


def _new_places(
    at: Selection, followed: Followed, host: Note, path: str, arriving: list[Place]
) -> dict[tuple[str, Place | None], Place]:
    """Where the places of both notes are in the host afterwards."""
    block = at.note.span_of(followed.link.block)
    own = [(at.path, place) for place in at.note.outline.places]
    above = sum(at.note.span_of(index, anchor.written).end <= block.end for index, anchor in at.note.anchors())
    order = own[:above] + [(path, place) for place in arriving] + own[above:]
    ids = [place.name.lower() for _, place in order if place.kind == "block"]
    taken = {place.name.lower() for place in arriving if place.kind == "block" and ids.count(place.name.lower()) > 1}
    if taken or [place.kind for _, place in order] != [place.kind for place in host.outline.places]:
        raise ConflictError(f"{path} cannot go there without changing a heading or a block id")
    return dict(zip(order, host.outline.places, strict=True))


def _without_id(text: Text, written: Span) -> Replacement:
    before = text.lines[written.start.line][: written.start.column - 1].rstrip()
    return Replacement(Span(Point(written.start.line).after(before), written.end), "")


def named_span(note: Note, text: Text, place: Place) -> Span:
    index = note.block_at(place.line) or 0
    names_an_item = note.blocks[index].type == "list" and any(
        anchor.name == place.name for anchor in note.blocks[index].marks.anchors
    )
    if names_an_item:
        first, last, _ = max(
            (item for item in items(note, text) if item.first <= place.line <= item.last), key=lambda item: item.first
        )
        # An item of one line is its words. A longer one stays an item.
        marker = _MARKER.match(text.lines[first]) if first == last else None
        return Span(Point(first).after(marker[0] if marker else ""), text.end_of(last))
    last = len(note.blocks) if place.kind == "top" else note.section_end(index)
    return Span(Point(note.starts[index]), note.span_of(last - 1).end)


def _put_in(at: Selection, followed: Followed, body: str, is_phrase: bool) -> list[Replacement]:
    """In the link's place where it fits, and else below the block, with the link's words left behind."""
    index, link, destination = followed.link
    span = at.note.link_span(followed.link)
    block = at.note.span_of(index)
    if is_phrase:
        return [Replacement(span, body)]
    above, below = (
        at.text.lines[line].strip() if 0 <= line < len(at.text.lines) else ""
        for line in (span.start.line - 1, block.end.line + 1)
    )
    opening = "\n" if above else ""
    ending = "\n" if below else ""
    if at.source(block).strip() == at.source(span):
        return [Replacement(block, opening + body + ending)]
    words = link.label.text if link.style != "reference" else at.source(span)[link.embed + 1 :].partition("]")[0]
    words = words or (destination.name or destination.fragment if destination else "")
    if span.end == block.end:
        return [Replacement(span, f"{words}\n\n{body}{ending}")]
    return [Replacement(span, words), insertion(block.end, f"\n\n{body}{ending}")]
