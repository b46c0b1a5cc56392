"""Move a section or a selection to a new note. Its nodes keep their ids, and links to it follow."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from remind_ls.errors import ConflictError, RemindError
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement, applied, reparsed, within
from remind_ls.notes.link_text import Writer
from remind_ls.notes.refactor.move import check_new_path
from remind_ls.notes.refactor.relink import Rehearsal, Relinker, linking_notes
from remind_ls.notes.refactor.transfer import carried, definitions_needed, outdented, relevelled
from remind_ls.notes.style import style_of
from remind_ls.notes.templates import folder_for_new_notes
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.labels import text_label
from remind_ls.syntax.markdown.marks import Piece, Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.private_flag import PRIVATE_FRONT_MATTER
from remind_ls.syntax.names import fits_windows
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.compile.identity import NEW
from remind_ls.workspace.links.resolver import Resolver, Target
from remind_ls.workspace.privacy.screen import Screen

_NOT_IN_A_NAME = re.compile(r"""[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069<>:"/\\|?*#^\[\]`$%]+""")
_CONTAINERS = re.compile(r"(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])+")
_LONGEST_NAME = 60
_MOST_NAMESAKES = 100


def extractions(at: Selection) -> Iterator[Action]:
    note, (start, end) = at.note, at.span
    index = note.block_at(start.line)
    if index is not None and note.blocks[index].front_matter:
        return
    if index is not None and note.blocks[index].level and end.line < note.starts[index] + note.blocks[index].height:
        last = note.section_end(index) - 1
        if last == index:
            return
        what = "section"
        name = note.blocks[index].label
        span = Span(Point(note.starts[index]), note.span_of(last).end)
    elif at.source(at.span).strip():
        span = _widened(at)
        what = "selection"
        name = text_label(at.source(span).strip().partition("\n")[0])
    else:
        return
    path = _free_path(at, name)
    if path:
        yield Action(f"Extract the {what} to {path}", "refactor.extract", partial(_extract, at, span, path))


def _widened(at: Selection) -> Span:
    """Without white space at its ends, and never cutting a link, a heading, a table or code in two."""
    note, selected = at.note, at.source(at.span)
    start = at.span.start.after(selected[: len(selected) - len(selected.lstrip())])
    end = at.span.start.after(selected.rstrip())
    if not at.text.lines[start.line][: start.column].strip():
        start = Point(start.line)
    if start.line < end.line and any(_CONTAINERS.match(at.text.lines[line]) for line in (start.line, end.line)):
        start = Point(start.line)
        end = at.text.end_of(end.line)
    blocks = {note.block_at(start.line), note.block_at(end.line)}
    whole = [
        note.span_of(index)
        for index in blocks
        if index is not None and note.blocks[index].type in ("heading", "table", "code")
    ]
    for index in {index for index in blocks if index is not None}:
        text = note.blocks[index].text
        whole += [note.span_of(index, Piece(text[first:last], first)) for first, last in opaque_ranges(text)]
    for span in (*whole, *map(note.link_span, note.links)):
        if span.start < end and start < span.end:
            start = min(start, span.start)
            end = max(end, span.end)
    return Span(start, end)


def _free_path(at: Selection, title: str) -> str | None:
    name = _NOT_IN_A_NAME.sub(" ", title)[:_LONGEST_NAME].strip(" .") or "Untitled"
    name = name if fits_windows(name) else f"_{name}"  # On every system, since notes are synced between them.
    folder = folder_for_new_notes(at.view.workspace, at.path)
    for number in range(1, _MOST_NAMESAKES + 1):
        path = posixpath.join(folder, (name if number == 1 else f"{name} {number}") + NOTE_SUFFIX)
        try:
            check_new_path(at.view, path)
        except ConflictError:
            continue
        except RemindError:
            return None
        return path
    return None


def _extract(at: Selection, span: Span, path: str) -> Changes:
    view, note = at.view, at.note
    inside = [found for found in note.links if within(note.link_span(found), span)]
    outside = [found for found in note.links if not within(note.link_span(found), span)]
    top = min(
        (heading.level for heading in note.outline.headings if span.start.line <= heading.line <= span.end.line),
        default=1,
    )
    promoted = relevelled(note, span, 1 - top) + outdented(note, at.text, span)
    # In a part of a list or a quote, the link takes the place of the first line's words.
    first = note.block_at(span.start.line)
    is_part = not span.start.column and first is not None and not within(note.span_of(first), span)
    lead = _CONTAINERS.match(at.text.lines[span.start.line]) if is_part else None
    # Each note gets a copy of the definitions that its links use and that end up in the other.
    copied_definitions = definitions_needed(note, inside, span)
    kept_definitions = definitions_needed(note, outside, span, from_inside=True)
    screen = Screen(view.workspace)
    head = PRIVATE_FRONT_MATTER if screen.is_private(at.path) and not screen.is_excluded(path) else ""

    def new_text(edits: list[Replacement]) -> str:
        return (
            head + "\n\n".join(carried(at.text, part, edits + promoted) for part in (span, *copied_definitions)) + "\n"
        )

    def left_behind(link: str, edits: list[Replacement]) -> Replacement:
        return Replacement(
            span,
            "\n\n".join(
                [(lead[0] if lead else "") + link, *(carried(at.text, part, edits) for part in kept_definitions)]
            ),
        )

    notes = {
        path: reparsed(view, path, Text.of(new_text([]))),
        at.path: reparsed(view, at.path, applied(at.text, [left_behind("link", [])])),
    }
    rehearsal = Rehearsal(view, {}, notes)
    places = _new_places(note, span, notes[path], path, notes[at.path], at.path)

    def follow(target: Target) -> Target:
        title_goes = note.title == notes[path].title != notes[at.path].title
        if title_goes and (target.path, target.rule, target.place) == (at.path, "title", note.outline.top):
            return target._replace(path=path, place=notes[path].outline.top)
        if target.path != at.path or target.place not in places:
            return target
        new_path, place = places[target.place]
        return target._replace(path=new_path, place=place)

    relinker = Relinker(view, rehearsal, follow, {})
    changes = Changes()
    moving_links = [
        found
        for found in note.links
        if any(within(note.link_span(found), part) for part in (span, *copied_definitions))
    ]
    changes.created[path] = new_text(relinker.mend(at.path, note, moving_links, path))
    link = Writer(Resolver(rehearsal), style_of(view), at.path).link(path)
    changes.add(at.path, [left_behind(link, relinker.mend(at.path, note, inside, at.path))])
    changes.add(at.path, relinker.mend(at.path, note, outside, at.path))
    for other in linking_notes(view, rehearsal.keys, (), to_places_only=[at.path]) - {at.path}:
        linking = view.note(other)
        if linking:
            changes.add(other, relinker.mend(other, linking, linking.links, other))
        else:
            changes.add(other, relinker.mend_page(other, other))
    _expect_ids(at, span, path, changes, head.count("\n"))
    return changes


def _new_places(
    old: Note, span: Span, new: Note, new_path: str, rest: Note, path: str
) -> dict[Place, tuple[str, Place]]:
    moving: list[Place] = []
    staying: list[Place] = []
    for (index, anchor), place in zip(old.anchors(), old.outline.places, strict=True):
        (moving if within(old.span_of(index, anchor.written), span) else staying).append(place)
    if any(
        [place.kind for place in was] != [place.kind for place in now.outline.places]
        for was, now in ((moving, new), (staying, rest))
    ):
        raise ConflictError("cutting the note there would make or break a heading or a block id")
    places = {old.outline.top: (path, rest.outline.top)}
    places |= {was: (new_path, now) for was, now in zip(moving, new.outline.places, strict=True)}
    return places | {was: (path, now) for was, now in zip(staying, rest.outline.places, strict=True)}


def _expect_ids(at: Selection, span: Span, path: str, changes: Changes, first_line: int) -> None:
    """Whichever of the two notes is saved first, the nodes go with their text and the link is new."""
    view, buffers = at.view, at.view.workspace.buffers
    new = reparsed(view, path, Text.of(changes.created[path]))
    moved = {
        node.line - span.start.line + first_line: node.id
        for index, node in enumerate(view.nodes(at.path))
        if within(at.note.span_of(index), span)
    }
    buffers.expect(path, new, {index: moved[line] for index, line in enumerate(new.starts) if line in moved})
    rest = reparsed(view, at.path, applied(at.text, changes.edits[at.path]))
    if first_line in moved and (index := rest.block_at(span.start.line)) is not None:
        buffers.expect(at.path, rest, {index: NEW})
