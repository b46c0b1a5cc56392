"""Tick and untick the tasks of the selected lines."""

import re
from collections.abc import Iterator

from remind_ls.errors import RemindError
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement
from remind_ls.notes.ticking import Ticking
from remind_ls.syntax.markdown.checkboxes import read_box
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.memory.layout import subfolder_of

_ITEM = re.compile(r"[ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t]+(?:\[(.)\](?=[ \t]|$))?")


def task_toggles(at: Selection) -> Iterator[Action]:
    start, end = at.span
    ends_at_line_start = end.line > start.line and not end.column
    items = {}
    for line in range(start.line, end.line if ends_at_line_start else end.line + 1):
        found = _ITEM.match(at.text.lines[line])
        index = at.note.block_at(line)
        if not found or index is None or at.note.blocks[index].type not in ("list", "text"):
            continue
        if at.note.is_prose(Point(line).after(found[0].rstrip()[:-1])):
            items[line] = found
    boxes = {line: found for line, found in items.items() if found[1]}
    if boxes:
        done = all(found[1] in "xX" for found in boxes.values())
        tasks = "tasks" if len(boxes) > 1 else "task"
        title = f"Toggle the {tasks}: mark as {'not done' if done else 'done'}"
        try:
            edits = [_toggled(at, line, found, done=done) for line, found in boxes.items()]
        except RemindError:
            return  # A recurring task whose next time is unknown.
    else:
        title = "Make this a task" if len(items) == 1 else "Make these tasks"
        edits = [Replacement(_span(line, found, found.end(), found.end()), "[ ] ") for line, found in items.items()]
    if edits:
        yield Action(title, "refactor.rewrite", lambda: Changes().add(at.path, edits))


def _toggled(at: Selection, line: int, found: re.Match[str], *, done: bool) -> Replacement:
    box = read_box(found.string)
    if box and subfolder_of(at.path) is None:  # An episode's text is not ours to add a date to.
        ticking = Ticking(at.view.workspace)
        lines = ticking.unticked(box) if done else ticking.ticked(box)
        if [each.content for each in lines] != [box.content]:
            return Replacement(_span(line, found, 0, len(found.string)), "\n".join(map(str, lines)))
    return Replacement(_span(line, found, *found.span(1)), " " if done else "x")


def _span(line: int, found: re.Match[str], start: int, end: int) -> Span:
    return Span(Point(line).after(found.string[:start]), Point(line).after(found.string[:end]))
