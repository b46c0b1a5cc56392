"""The verbs that start a note: a new one from a template, and that of a day or a longer period."""

import os
import posixpath
import re
from datetime import date as Date  # noqa: N812 - `date` is an argument.
from typing import NotRequired, TypedDict

from remind_ls.errors import UsageError
from remind_ls.notes.changes import Changes, Replacement, appended, applied, require_closed_end, source
from remind_ls.notes.opening import with_room
from remind_ls.notes.periodic import Period, PeriodicNotes
from remind_ls.notes.refactor.move import check_new_path
from remind_ls.notes.templates import folder_for_new_notes, note_text, periodic_text, template_names
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.dates import parse_day
from remind_ls.text.lines import Text
from remind_ls.verbs.declaration import Effect, editor_view, verb
from remind_ls.verbs.edits import source_of
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View

_ITEM = re.compile(r"([-+*]|\d{1,9}[.)])(?: |$)")
_BREAKS_LINKS = re.compile(r"[#^|\[\]]")
_STEPS = {"last": -1, "this": 0, "next": 1}
_YEARS = range(2, 9999)


class DailyResult(TypedDict):
    file: str
    date: str
    """As YYYY-MM-DD. For a longer period, its first day."""
    created: bool
    line: NotRequired[int]
    """With `add`, where that is."""
    unsaved: NotRequired[list[str]]
    """With `add`, the note if it was changed only in an editor's buffer."""


class TemplateList(TypedDict):
    templates: list[str]


class NewResult(TypedDict):
    file: str


@verb(group="notes", effect=Effect.WRITES_FILES)
def daily(session: Session, date: str = "today", *, period: Period = "day", add: str | None = None) -> DailyResult:
    """The note for a day, such as `tomorrow`, `last friday` or `2026-05-03`. It is made if need be.

    period: the note of that day's week, month, quarter or year instead
    add: a line to put at the end of the note, as a list item; start it with [ ] for a task
    """
    workspace = session.workspace
    notes = PeriodicNotes(workspace, period)
    day = _day(notes, date or "today")
    path = notes.find(day)
    if add is not None and not add.strip():
        raise UsageError("add is empty")
    with workspace.exclusive():
        is_new = not os.path.lexists(workspace.locate(path)) and path not in workspace.buffers.drafts
        result: DailyResult = {"file": path, "date": day.isoformat(), "created": is_new}
        view = View(workspace)
        if is_new:
            check_new_path(view, path)
        if add is not None:
            session.require_edit_notes("adding to a note")
            text = Text.of(periodic_text(workspace, notes, day)) if is_new else _text_of(session, view, path)
            require_closed_end(path, text)
            edit = _captured(text, add)
            changes = Changes(created={path: str(applied(text, [edit]))}) if is_new else Changes().add(path, [edit])
            result["unsaved"] = carry_out(session, view, changes, f"daily {day}: add a line")
            result["line"] = edit.span.start.line + len(edit.text) - len(edit.text.lstrip("\n")) + 1
        elif is_new:
            _create(session, view, path, periodic_text(workspace, notes, day), f"daily {day}")
    return result


@verb(group="notes", effect=Effect.WRITES_FILES)
def new(session: Session, name: str, *, template: str | None = None) -> NewResult:
    """Make a note, in the folder for new notes unless its name has a slash.

    template: the name of one in the folder of templates, or a note's path
    """
    session.require_edit_notes("making a note")
    workspace, name = session.workspace, name.strip()
    file_name = posixpath.basename(name)
    if not file_name.removesuffix(NOTE_SUFFIX):
        raise UsageError("the note needs a name")
    if found := _BREAKS_LINKS.search(file_name):
        raise UsageError(f"no wiki link could lead to a note with {found[0]} in its name")
    name = name if is_note(name) else name + NOTE_SUFFIX
    path = session.path_of(name if "/" in name else posixpath.join(folder_for_new_notes(workspace, ""), name))
    view = View(workspace)
    check_new_path(view, path)
    _create(session, view, path, note_text(workspace, path, template), f"new {path}")
    return {"file": path}


@editor_view()
def templates(session: Session) -> TemplateList:
    """The names that `new` takes as its template."""
    return {"templates": template_names(session.workspace)}


def _create(session: Session, view: View, path: str, text: str, message: str) -> None:
    if session.editor and session.editor.hides_last_line:
        text = with_room(text)
    carry_out(session, view, Changes(created={path: text}), message)


def _day(notes: PeriodicNotes, phrase: str) -> Date:
    """The start of the period that a phrase means. `last`, `next` and a bare `-1` count in periods."""
    today, words = notes.now.date(), " ".join(phrase.lower().split())
    step = words.removesuffix(f" {notes.period}")
    day: Date | None
    try:
        if step in _STEPS or re.fullmatch(r"[+-]\d{1,4}", step):
            day = notes.later(today, _STEPS[step] if step in _STEPS else int(step))
        else:
            day = notes.day_named(phrase.strip() + NOTE_SUFFIX) if notes.period != "day" else None
            first = {"month": f"{words}-01", "year": f"{words}-01-01"}.get(notes.period, "")
            day = day or parse_day(words, today) or parse_day(first, today)
    except (ValueError, OverflowError):
        day = None
    if day is None or day.year not in _YEARS:
        raise UsageError(
            f"{shorten(phrase)!r} is not a day; try today, tomorrow, next friday, in 3 days, -1 or 2026-05-03"
        )
    return notes.start(day)


def _text_of(session: Session, view: View, path: str) -> Text:
    source_of(session, path).text()  # This names the cause, if the file is not UTF-8.
    return source(view, path)[1]


def _captured(text: Text, words: str) -> Replacement:
    """One list item at the end, which goes on with the list that is there."""
    words = " ".join(line.strip() for line in words.strip().splitlines() if line.strip())
    filled = [line for line in text.lines if line.strip()]
    unindented = next((line for line in reversed(filled) if not line[0].isspace()), "")
    last = _ITEM.match(unindented)
    bullet = last[1] if last and len(last[1]) == 1 else None
    return appended(text, words if _ITEM.match(words) else f"{bullet or '-'} {words}", tight=bullet is not None)
