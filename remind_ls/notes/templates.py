"""Where a new note goes, and what it starts with."""

import os
import posixpath
import re
from collections.abc import Callable
from datetime import date
from operator import attrgetter
from pathlib import Path
from urllib.parse import unquote

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.periodic import ADJECTIVES, PERIODS, PeriodicNotes
from remind_ls.notes.template_variables import VARIABLE, Variables
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note
from remind_ls.syntax.markdown.destinations import Destination, wiki_destination
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.names import fold, is_network_path
from remind_ls.text.encoding import decode
from remind_ls.text.lines import Text
from remind_ls.text.moment import unsure_tokens
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import join
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.settings import obsidian, values
from remind_ls.workspace.settings.schema import DEFINITIONS
from remind_ls.workspace.workspace import Workspace

_PLAIN = "# {{title}}\n"
_TEMPLATE_FOLDERS = (".remindb/templates/", ".foam/templates/")
_FOAM_HEADER = re.compile(r"\A---\nfoam_template:\n(?:[ \t].*\n)*---\n+|^foam_template:\n(?:[ \t].*\n)*", re.MULTILINE)
_MOST_NAMED = 20


def periodic_text(workspace: Workspace, notes: PeriodicNotes, day: date) -> str:
    path, adjective = notes.path(day), ADJECTIVES[notes.period]
    if unsure := unsure_tokens(notes.format, notes.locale):
        message = f"Obsidian may spell {', '.join(unsure)} otherwise in this language; check that it finds {path}"
        workspace.report_once("warning", [message])
    template = _usual_template(workspace, f"{adjective}.template", notes.template, f"{adjective}-note", path)
    variables = _variables(workspace, path)._replace(
        moment=notes.moment(day), weeks=notes.weeks, name_format=notes.format
    )
    if notes.is_from_plugin:  # There `{{date}}` is written as the note's name is.
        variables = variables._replace(date_format=notes.format)
    return variables.fill(template)


def note_text(workspace: Workspace, path: str, template: str | None = None) -> str:
    """What a new note starts with. A `template` that is asked for by name must exist, and be fit to use."""
    if template is None:
        text = _usual_template(workspace, "notes.template", workspace.settings.notes.template, "new-note", path)
    else:
        text = _named_template(workspace, template, path)
    return _variables(workspace, path).fill(text)


def new_note(workspace: Workspace, link: Destination, origin: str) -> tuple[str, str]:
    """The path and text of the note that a pending link is waiting for."""
    name = (link.source or link.name) if link.wiki else unquote(link.name)
    if not is_note(name):
        name += NOTE_SUFFIX
    is_by_name = link.wiki and not is_explicit(name)
    if not is_by_name:
        path = join(posixpath.dirname(origin), name)
    else:
        path = name if "/" in name else posixpath.join(folder_for_new_notes(workspace, origin), name)
    for notes in (PeriodicNotes(workspace, period) for period in PERIODS):
        day = notes.day_named(name if is_by_name else path) if notes.is_set_up else None
        if day and (notes.path(day) == path or is_by_name):
            return notes.path(day), periodic_text(workspace, notes, day)
    return path, note_text(workspace, path)


def template_names(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys(path.removesuffix(NOTE_SUFFIX) for _, path in _in_template_folders(workspace)))


def template_test(workspace: Workspace) -> Callable[[str], bool]:
    """A test of whether a path is that of a template."""
    folders = tuple(_template_folders(workspace))
    named = [workspace.settings.notes.template, *(PeriodicNotes(workspace, period).template for period in PERIODS)]
    paths = {name + suffix for name in named if name for suffix in ("", NOTE_SUFFIX)}
    return lambda path: path in paths or path.startswith(folders)


def folder_for_new_notes(workspace: Workspace, origin: str) -> str:
    if workspace.settings.notes.folder is not None:
        return workspace.settings.notes.folder
    theirs = obsidian.read_settings(workspace, "app")
    location = theirs.get("newFileLocation", "root" if obsidian.is_vault(workspace.root.path) else "current")
    if location == "current" and not origin.startswith("untitled:"):
        return posixpath.dirname(origin)
    return theirs.path("newFileFolderPath") if location == "folder" else ""


def _variables(workspace: Workspace, path: str) -> Variables:
    theirs, days = obsidian.read_settings(workspace, "templates"), PeriodicNotes(workspace)
    date_format, time_format = theirs.text("dateFormat") or "YYYY-MM-DD", theirs.text("timeFormat") or "HH:mm"
    return Variables(stem_of(path), days.now, days.locale, days.weeks, date_format, time_format, days.format)


def _template_folders(workspace: Workspace) -> list[str]:
    """Each ends in a slash."""
    theirs = obsidian.read_settings(workspace, "templates").path("folder")
    return [*([theirs + "/"] if theirs else []), *_TEMPLATE_FOLDERS]


def _in_template_folders(workspace: Workspace) -> list[tuple[str, str]]:
    """Each template's folder, and its path in that."""
    root = workspace.root.path
    return [
        (folder, found.relative_to(root / folder).as_posix())
        for folder in _template_folders(workspace)
        if workspace.root.relative(Path(os.path.realpath(root / folder))) is not None
        for found in sorted((root / folder).rglob("*" + NOTE_SUFFIX))
    ]


def _named_template(workspace: Workspace, name: str, destination: str) -> str:
    """By its path in a folder of templates, or else from the root, or else by its name in any case."""
    try:
        name = values.inner_path(name)
    except ValueError as error:
        raise UsageError(f"template must be a name or {error}") from None
    folders = _template_folders(workspace)
    known = _in_template_folders(workspace)
    names = [folder + name + suffix for folder in (*folders, "") for suffix in (NOTE_SUFFIX, "")]
    names += [folder + path for folder, path in known if fold(stem_of(path)) == fold(name)]
    path = _first_file(workspace, names)
    if path is None:
        listed = ", ".join(template_names(workspace)[:_MOST_NAMED])
        hint = f"there are {listed}" if listed else f"give a note's path, or put one in {folders[0]}"
        raise NotFoundError(f"there is no template {name!r}; {hint}")
    return _read(workspace, path, destination, "notes.template", is_users_choice=False)


def _usual_template(workspace: Workspace, key: str, chosen: str | None, usual_name: str, destination: str) -> str:
    names = (
        [chosen, chosen + NOTE_SUFFIX]
        if chosen
        else [folder + usual_name + NOTE_SUFFIX for folder in _TEMPLATE_FOLDERS]
    )
    path = _first_file(workspace, names)
    if chosen and path is None:  # Obsidian finds it as it would a link's note.
        found = View(workspace).resolve(wiki_destination(chosen), "")
        path = found.path if found and found.rule in ("path", "name") else None
    if path is None:
        if chosen:
            workspace.report_once("warning", [f"the template {chosen} does not exist"])
        return _PLAIN
    is_ours = key in DEFINITIONS and bool(chosen) and chosen == attrgetter(key)(workspace.settings)
    try:
        return _read(workspace, path, destination, key, is_users_choice=is_ours and workspace.config.is_users(key))
    except RemindError as error:
        workspace.report_once("warning", [str(error)])
        return _PLAIN


def _first_file(workspace: Workspace, names: list[str]) -> str | None:
    places = ((name, workspace.root.path / name) for name in names if not is_network_path(name))
    return next((name for name, place in places if os.path.exists(place) and not os.path.isdir(place)), None)


def _read(workspace: Workspace, name: str, destination: str, key: str, *, is_users_choice: bool) -> str:
    root = workspace.root.path
    try:
        real = workspace.root.relative(Path(os.path.realpath(root / name)))
        if real is None:
            raise RemindError("it leads outside the workspace")
        text, _ = decode(read_limited(root / real, SETTINGS_FILE_LIMIT))
        template = _FOAM_HEADER.sub("", "\n".join(Text.of(text).lines), count=1)
        if not (is_users_choice and real == name) and (objection := _objection(workspace, real, template, destination)):
            cure = f"; to use it all the same, set {key} to {real} in your own config.json"
            raise RemindError(objection + (cure if key in DEFINITIONS else ""))
    except (OSError, RemindError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise RemindError(f"the template {name} was not used: {cause}") from None
    if "<%" in template:
        workspace.report_once("warning", [f"{name} has Templater commands (<% %>), which were copied and not run"])
    return template


def _objection(workspace: Workspace, path: str, template: str, destination: str) -> str:
    """Why a cloned repository's settings must not have this file copied into a note that agents and git can see."""
    # A name with a dot is a usual way to keep a template out of the notes, but `.env` has no variable.
    is_hidden_template = "/." in f"/{path}" and VARIABLE.search(template) is not None
    if not is_hidden_template:
        if not is_note(path):
            return "it is not a Markdown note"
        if not path.startswith(_TEMPLATE_FOLDERS) and not workspace.would_list(path):
            return "it is ignored"
    screen = Screen(workspace)
    stays_private = says_private(template) or screen.is_excluded(destination)
    return "it is private" if screen.is_private(path) and not stays_private else ""
