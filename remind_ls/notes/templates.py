"""Where a new note goes, and what it starts with."""

import os
import posixpath
import re
from datetime import date, datetime
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.notes.link_text import stem_of
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.names import is_network_path
from remind_ls.text.dates import format_date
from remind_ls.text.encoding import decode
from remind_ls.text.lines import Text
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import join
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.settings import obsidian
from remind_ls.workspace.workspace import Workspace

_PLAIN = "# {{title}}\n"
_TEMPLATE_FOLDERS = (".remindb/templates/", ".foam/templates/")
_VARIABLE = re.compile(
    r"\{\{\s*(title|date|time)\s*(?::([^{}]*))?\}\}|\$\{?FOAM_(TITLE|DATE_YEAR|DATE_MONTH|DATE_DATE)\b\}?"
)
_FOAM_HEADER = re.compile(r"\A---\nfoam_template:\n(?:[ \t].*\n)*---\n+|^foam_template:\n(?:[ \t].*\n)*", re.MULTILINE)
_FORMATS = {"date": "YYYY-MM-DD", "time": "HH:mm", "DATE_YEAR": "YYYY", "DATE_MONTH": "MM", "DATE_DATE": "DD"}
_DAYS_RECOGNISED = 400


class DailyNotes:
    def __init__(self, workspace: Workspace) -> None:
        ours = workspace.settings.daily
        theirs = obsidian.read_settings(workspace, "daily-notes")
        self._workspace = workspace
        self._folder = obsidian.path_setting(theirs, "folder") if ours.folder is None else ours.folder
        self._format = ours.format or str(theirs.get("format") or "YYYY-MM-DD")
        self._template = ours.template or obsidian.path_setting(theirs, "template")
        self.segments = self._format.count("/") + 1
        self.now = datetime.fromtimestamp(workspace.clock.now())

    def path(self, day: date) -> str:
        return (
            posixpath.join(self._folder, format_date(datetime.combine(day, self.now.time()), self._format))
            + NOTE_SUFFIX
        )

    def day_named(self, name: str) -> date | None:
        """The nearest day, within about a year from now, whose note a link of this name means."""
        if not re.search(r"\d", name):
            return None
        today = self.now.toordinal()
        for days_away in sorted(range(-_DAYS_RECOGNISED, _DAYS_RECOGNISED), key=abs):
            day = date.fromordinal(today + days_away)
            if f"/{self.path(day)}".endswith(f"/{name}"):
                return day
        return None

    def text(self, day: date) -> str:
        template = _template(self._workspace, "daily.template", self._template, "daily-note", self.path(day))
        return _filled(template, stem_of(self.path(day)), datetime.combine(day, self.now.time()))


def new_note(workspace: Workspace, link: Destination, origin: str) -> tuple[str, str]:
    """The path and text of the note that a pending link is waiting for."""
    name = (link.source or link.name) if link.wiki else unquote(link.name)
    if not is_note(name):
        name += NOTE_SUFFIX
    daily = DailyNotes(workspace)
    if not link.wiki or is_explicit(name):
        path = join(posixpath.dirname(origin), name)
    elif day := daily.day_named(name):
        return daily.path(day), daily.text(day)
    else:
        path = name if "/" in name else posixpath.join(folder_for_new_notes(workspace, origin), name)
    template = _template(workspace, "notes.template", workspace.settings.notes.template, "new-note", path)
    return path, _filled(template, stem_of(path), daily.now)


def folder_for_new_notes(workspace: Workspace, origin: str) -> str:
    if workspace.settings.notes.folder is not None:
        return workspace.settings.notes.folder
    theirs = obsidian.read_settings(workspace, "app")
    location = theirs.get("newFileLocation", "root" if obsidian.is_vault(workspace.root.path) else "current")
    if location == "current" and not origin.startswith("untitled:"):
        return posixpath.dirname(origin)
    return obsidian.path_setting(theirs, "newFileFolderPath") if location == "folder" else ""


def _template(workspace: Workspace, key: str, chosen: str | None, usual_name: str, destination: str) -> str:
    root = workspace.root.path
    names = (
        [chosen, chosen + NOTE_SUFFIX]
        if chosen
        else [folder + usual_name + NOTE_SUFFIX for folder in _TEMPLATE_FOLDERS]
    )
    is_users = workspace.config.is_users(key) and bool(chosen) and chosen == attrgetter(key)(workspace.settings)
    for name in names:
        if is_network_path(name) or not os.path.exists(root / name) or os.path.isdir(root / name):
            continue
        try:
            real = workspace.root.relative(Path(os.path.realpath(root / name)))
            if real is None:
                raise RemindError("it leads outside the workspace")
            text, _ = decode(read_limited(root / real, SETTINGS_FILE_LIMIT))
            template = _FOAM_HEADER.sub("", "\n".join(Text.of(text).lines), count=1)
            is_users_choice = is_users and real == name
            if not is_users_choice and (objection := _objection(workspace, real, template, destination)):
                raise RemindError(f"{objection}; to use it all the same, set {key} to {real} in your own config.json")
        except (OSError, RemindError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            workspace.report_once("warning", [f"the template {name} was not used: {cause}"])
            return _PLAIN
        return template
    if chosen:
        workspace.report_once("warning", [f"the template {chosen} does not exist"])
    return _PLAIN


def _objection(workspace: Workspace, path: str, template: str, destination: str) -> str:
    """Why a cloned repository's settings must not have this file copied into a note that agents and git can see."""
    # A name with a dot is a usual way to keep a template out of the notes, but `.env` has no variable.
    is_hidden_template = "/." in f"/{path}" and _VARIABLE.search(template) is not None
    if not is_hidden_template:
        if not is_note(path):
            return "it is not a Markdown note"
        if not path.startswith(_TEMPLATE_FOLDERS) and not workspace.would_list(path):
            return "it is ignored"
    screen = Screen(workspace)
    stays_private = says_private(template) or screen.is_excluded(destination)
    return "it is private" if screen.is_private(path) and not stays_private else ""


def _filled(template: str, title: str, moment: datetime) -> str:
    def value(found: re.Match[str]) -> str:
        name = found[1] or found[3]
        return title if name.lower() == "title" else format_date(moment, (found[2] or _FORMATS[name]).strip())

    return _VARIABLE.sub(value, template)
