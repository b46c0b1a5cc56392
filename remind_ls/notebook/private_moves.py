"""A move must not change what agents can see, which is for the user to decide."""

import json
import os
from collections.abc import Iterator, Sequence

from remind_ls.errors import RemindError
from remind_ls.syntax.file_formats import NOTE_SUFFIX, derived_format, is_note
from remind_ls.syntax.secrets.credential_files import holds_credentials
from remind_ls.verbs.session import Session
from remind_ls.workspace.privacy.exclusions import Exclusions, pattern_for
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.settings.edits import add_exclusions
from remind_ls.workspace.workspace import Workspace


def keep_excluded(workspace: Workspace, moves: Sequence[tuple[str, str]]) -> list[str]:
    """Add to `agents.exclude` what a person moves out of its reach, as a link is mended. Returns the new patterns.

    History would keep those notes hidden too, but only for this database. Call it before the move or after.
    """
    workspace.reload_settings()
    exclusions = Screen(workspace).exclusions
    kept = sorted({path for old, new in moves for path in _leaving(workspace, exclusions, old, new)})
    if not kept:
        return []
    patterns = [pattern_for(path) for path in kept]
    names = ", ".join(kept[:3]) + (" and others" if len(kept) > 3 else "")
    try:
        if workspace.config.privacy_errors:
            raise RemindError(workspace.config.privacy_errors[0])
        file = add_exclusions(workspace.config, patterns)
    except RemindError as error:
        advice = f"add {json.dumps(patterns, ensure_ascii=False)} to agents.exclude yourself ({error})"
        workspace.listener.message("warning", f"{names} stays hidden from agents only by this database; {advice}")
        return []
    workspace.listener.message(
        "warning",
        f"{names} stays hidden from agents: it was added to agents.exclude in {file}. "
        "To show it, put ! in front of its pattern there.",
    )
    return patterns


def _leaving(workspace: Workspace, exclusions: Exclusions, old: str, new: str) -> Iterator[str]:
    """The new path of each outermost folder or file that is excluded only under its old one."""
    # The settings of a workspace inside the folder move along with it.
    lasting = Exclusions(tuple(rule for rule in exclusions.rules if not rule.folder.startswith(old + "/")))
    for path in workspace.store.files.under(old, present_only=False) if lasting.rules else ():
        tail = path[len(old) :]
        is_there = os.path.lexists(workspace.locate(path)) or os.path.lexists(workspace.locate(new + tail))
        if not is_there or not lasting.covers(path):
            continue
        if not lasting.names(new + tail) and not lasting.releases(new + tail, path):
            folders = (tail[: at + 1] for at, character in enumerate(tail) if character == "/")
            yield new + next((part for part in folders if _is_wholly_excluded(lasting, old + part)), tail)


def _is_wholly_excluded(exclusions: Exclusions, folder: str) -> bool:
    """By `journal/` or by `journal/*`: a note of any name would be."""
    return exclusions.covers(folder + "\0" + NOTE_SUFFIX)


def changes_what_is_seen(session: Session, old: str, new: str) -> bool:
    workspace = session.workspace
    screen = session.screen
    files = session.store.files.under(old)
    if any(screen.hides(path) or screen.hides(new + path[len(old) :]) for path in files):
        return True
    if any(path in screen.credential_files() and not holds_credentials(new + path[len(old) :]) for path in files):
        return True
    if old in files:  # `keys.txt` would be read as `keys.md`.
        return files[old].hash is None and _is_readable(new)
    # A rule that ignores something in a folder may not match under the folder's new name.
    top = workspace.locate(old)
    for folder, folders, names in os.walk(top):
        inner = folder[len(str(top)) :].replace(os.sep, "/")
        folders[:] = [name for name in folders if workspace.would_list(f"{new}{inner}/{name}", is_folder=True)]
        unlisted = (name for name in names if _is_readable(name) and f"{old}{inner}/{name}" not in files)
        if any(workspace.would_list(f"{new}{inner}/{name}") for name in unlisted):
            return True
    return False


def _is_readable(path: str) -> bool:
    return is_note(path) or derived_format(path) is not None
