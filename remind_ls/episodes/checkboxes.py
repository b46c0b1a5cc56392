"""The checkboxes of ordinary notes: list them beside the tasks, and tick them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple, NotRequired, TypedDict, cast

from xxhash import xxh32_hexdigest

from remind_ls.episodes.results import NotePlace
from remind_ls.episodes.storage.reader import place_of
from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.notes.changes import Changes, Replacement, source
from remind_ls.notes.templates import template_test
from remind_ls.notes.ticking import Ticking
from remind_ls.syntax.markdown.checkboxes import CHECKBOX, Box, read_box
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.memory.layout import CHANGES, subfolder_of
from remind_ls.workspace.settings.excluded_files import excluded_files

ID_PREFIX = "box:"
_PLACE = re.compile(r"(.+):(\d{1,9})")
_QUOTED_CHARACTERS = 50


class Checkbox(NotePlace):
    content: str
    status: str
    id: NotRequired[str]
    """What `tick` takes. It holds while the line's words stay, wherever in its note they go. Agents do not get it."""
    due: NotRequired[str]
    """As YYYY-MM-DD."""


class Ticked(TypedDict):
    file: str
    line: int
    content: str
    status: str
    changed: bool
    next: NotRequired[str]
    """For a recurring task, the text of its next time."""


class TickResult(TypedDict):
    snapshot_id: int
    checkboxes: list[Ticked]
    unsaved: list[str]
    """The notes that were changed only in an editor's buffer."""


class FoundBox(NamedTuple):
    path: str
    line: int
    """Counted from 0."""
    node_id: str
    box: Box
    id: str = ""


@verb(group="tasks", effect=Effect.WRITES_FILES)
def tick(session: Session, items: list[str], *, untick: bool = False) -> TickResult:
    """Tick checkboxes of ordinary notes, by their ids in `tasks` or as FILE:LINE.

    untick: open them again
    """
    session.require_edit_notes("ticking a checkbox")
    if not items:
        raise UsageError("items is empty; `tasks` lists the checkboxes with their ids")
    with session.reading():
        boxes = _all_boxes(session)
        chosen = sorted({_named(session, boxes, item) for item in items})
    view, ticking = View(session.workspace), Ticking(session.workspace)
    changes, ticked, added = Changes(), list[Ticked](), Counter[str]()
    for path, line, _, listed, _ in chosen:
        _, text = source(view, path)
        box = read_box(text.lines[line]) if line < len(text.lines) else None
        if box is None or box.content.rstrip() != listed.content:
            raise ConflictError(f"{path}:{line + 1} changed meanwhile; nothing was written, so try again")
        try:
            lines = ticking.unticked(box) if untick else ticking.ticked(box)
        except RemindError as error:
            raise RemindError(f"{path}:{line + 1} was not ticked: {error}") from None
        if lines != [box]:
            changes.add(path, [Replacement(Span(Point(line), text.end_of(line)), "\n".join(map(str, lines)))])
        ticked.append(_ticked(path, line + added[path], box, lines))
        added[path] += len(lines) - 1
    what = (
        f"“{shorten(chosen[0].box.content, _QUOTED_CHARACTERS)}”" if len(chosen) == 1 else f"{len(chosen)} checkboxes"
    )
    message = f"{'untick' if untick else 'tick'} {what}"
    unsaved = carry_out(session, view, changes, message) if changes.edits else []
    return {"snapshot_id": session.store.history.head_id(), "checkboxes": ticked, "unsaved": unsaved}


def names_a_checkbox(session: Session, item: str) -> bool:
    """Whether it is a checkbox's id, or the place of one in an ordinary note."""
    if item.startswith(ID_PREFIX) or not _PLACE.fullmatch(item):
        return item.startswith(ID_PREFIX)
    with session.reading():
        try:
            return bool(_named(session, _all_boxes(session), item))
        except RemindError:
            return False


def listed_boxes(session: Session) -> list[FoundBox]:
    """Without those of templates and excluded files. The soonest due come first. Call while `reading`."""
    is_template, excluded = template_test(session.workspace), excluded_files(session.workspace)
    boxes = [found for found in _all_boxes(session) if found.path not in excluded and not is_template(found.path)]
    return sorted(boxes, key=lambda found: found.box.day("due") or date.max)


def describe_box(session: Session, found: FoundBox) -> Checkbox:
    place = place_of(session, found.path, found.line, found.node_id)
    described = cast(Checkbox, {"content": found.box.content, "status": found.box.status, **place})
    if not session.screen.guarded:
        described["id"] = found.id
    if due := found.box.day("due"):
        described["due"] = due.isoformat()
    return described


def _ticked(path: str, line: int, before: Box, lines: list[Box]) -> Ticked:
    index = max(range(len(lines)), key=lambda index: lines[index].status == "done")
    box = lines[index]
    ticked: Ticked = {
        "file": path,
        "line": line + index + 1,
        "content": box.content.rstrip(),
        "status": box.status,
        "changed": box != before,
    }
    if len(lines) > 1:
        ticked["next"] = lines[1 - index].content.rstrip()
    return ticked


def _named(session: Session, boxes: list[FoundBox], item: str) -> FoundBox:
    place = None if item.startswith(ID_PREFIX) else _PLACE.fullmatch(item)
    if place:
        path, line = find_file(session, place[1]), int(place[2]) - 1
        found = [box for box in boxes if (box.path, box.line) == (path, line)]
        hint = "it is no checkbox of an ordinary note"
    else:
        found = [box for box in boxes if box.id == ID_PREFIX + item.removeprefix(ID_PREFIX)]
        hint = "its line has changed or gone; `tasks` lists the ids as they are now"
        if not item.startswith(ID_PREFIX):
            hint = f"give an id that starts with {ID_PREFIX}, or FILE:LINE; for a task in memory, use `task done`"
    if len(found) > 1:
        raise UsageError(f"{item} fits {' and '.join(f'{box.path}:{box.line + 1}' for box in found)}; give the place")
    if not found:
        raise NotFoundError(f"{shorten(item)} was not found: {hint}")
    return found[0]


def _all_boxes(session: Session) -> list[FoundBox]:
    """An id is made of the note, the words, and which of how many lines with those words it is.

    So it finds a line that has moved, and nothing once the line was edited or a twin of it has come or gone.
    """
    boxes = list(_in_nodes(session))
    keys = [(found.path, found.box.without("completion").content) for found in boxes]
    totals, seen = Counter(keys), Counter[tuple[str, str]]()
    for index, key in enumerate(keys):
        seen[key] += 1
        digest = xxh32_hexdigest(f"{key[0]}\n{key[1]}\n{seen[key]}/{totals[key]}".encode(errors="replace"))
        boxes[index] = boxes[index]._replace(id=ID_PREFIX + digest)
    return boxes


def _in_nodes(session: Session) -> Iterator[FoundBox]:
    store = session.store
    nodes = store.nodes.by_keys(store.episodes.nodes_with_checkboxes()).values()
    commented = set(store.episodes.files_with_comments({node.file_id for node in nodes}))
    view = View(session.workspace)
    for node in session.screen.nodes(sorted(nodes, key=lambda node: (node.path, node.line))):
        if (
            node.role
            or subfolder_of(node.path) == CHANGES
            or store.episodes.between(node.file_id, node.line, node.end_line)
        ):
            continue
        text = node.shown_content
        hidden = opaque_ranges(text) if re.search(r"```|~~~|<!--", text) else []
        for found in CHECKBOX.finditer(text):
            line = node.line + text.count("\n", 0, found.start())
            if any(start <= found.start(2) < end for start, end in hidden):
                continue
            if not (node.file_id in commented and _is_in_comment(view, node.path, line)):
                yield FoundBox(node.path, line, node.id, Box(found[1], found[2], found[3].rstrip()))


def _is_in_comment(view: View, path: str, line: int) -> bool:
    """A `%%` comment can span blocks, so only the whole note tells."""
    note = view.note(path)
    at = note.offset_at(Point(line)) if note else None
    return bool(note and at and note.enclosed("%%", *at))
