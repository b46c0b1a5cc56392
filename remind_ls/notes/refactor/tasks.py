"""Tick and untick the tasks of the selected lines."""

import re
from collections.abc import Iterator

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement
from remind_ls.text.positions import Point, Span

_ITEM = re.compile(r"[ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t]+(?:\[(.)\](?=[ \t]|$))?")


def task_toggles(at: Selection) -> Iterator[Action]:
    start, end = at.span
    last = end.line - (end.line > start.line and not end.column)
    items = {
        line: found
        for line in range(start.line, last + 1)
        if (found := _ITEM.match(at.text.lines[line]))
        and (index := at.note.block_at(line)) is not None
        and at.note.blocks[index].type in ("list", "text")
        and at.note.is_prose(Point(line).after(found[0].rstrip()[:-1]))
    }
    boxes = {line: found for line, found in items.items() if found[1]}
    if boxes:
        done = all(found[1] in "xX" for found in boxes.values())
        title = f"Toggle the task{'s' * (len(boxes) > 1)}: mark as {'not done' if done else 'done'}"
        edits = [Replacement(_span(line, found, *found.span(1)), " " if done else "x") for line, found in boxes.items()]
    else:
        title = "Make this a task" if len(items) == 1 else "Make these tasks"
        edits = [Replacement(_span(line, found, found.end(), found.end()), "[ ] ") for line, found in items.items()]
    if edits:
        yield Action(title, "refactor.rewrite", lambda: Changes().add(at.path, edits))


def _span(line: int, found: re.Match[str], start: int, end: int) -> Span:
    return Span(Point(line).after(found.string[:start]), Point(line).after(found.string[:end]))
