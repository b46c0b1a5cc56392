"""Plan the moving of files and folders, with their links mended in both directions."""

import os
import re
from collections.abc import Sequence

from remind_ls.errors import ConflictError, NotFoundError, UsageError
from remind_ls.notes.changes import Changes
from remind_ls.notes.refactor.relink import moved_path, plan_changes
from remind_ls.syntax.names import fits_windows, fold, name_key
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.files.letter_case import is_same_entry

_NOT_IN_A_PATH = re.compile(r"[\x00-\x1f\x7f-\x9f\\]")
_IS_WINDOWS = os.name == "nt"
_LONGEST_NAME = 255


def plan_move(view: View, moves: Sequence[tuple[str, str]]) -> Changes:
    """For moves that somebody else has decided on, as an editor does."""
    known = [path for old, _ in moves for path in view.store.files.under(old)]
    files = {path: new for path in (*known, *view.drafts) if (new := moved_path(moves, path)) != path}
    return plan_changes(view, Changes(moves=list(moves)), files)


def plan_checked_move(view: View, old: str, new: str) -> Changes:
    if old in ("", ".") or not os.path.lexists(view.workspace.locate(old)):
        raise NotFoundError(f"{old} is not a saved file or a folder inside the workspace")
    if old == new:
        return Changes()
    if new.startswith(old + "/"):
        raise UsageError(f"{old} cannot move into itself")
    check_new_path(view, new, instead_of=old, is_folder=view.workspace.locate(old).is_dir())
    return plan_move(view, [(old, new)])


def check_new_path(view: View, path: str, *, instead_of: str = "", is_folder: bool = False) -> None:
    """Refuse a path that is taken, in any case, or that the workspace would not see."""
    workspace = view.workspace
    parts = path.split("/")
    if _NOT_IN_A_PATH.search(path) or any(len(part.encode()) > _LONGEST_NAME or part in ("", "..") for part in parts):
        raise UsageError(f"{path!r} is not a usable path inside the workspace")
    if _IS_WINDOWS and (unfit := [part for part in parts if not fits_windows(part)]):
        raise UsageError(f"Windows does not allow the name {unfit[0]!r}")
    if not workspace.would_list(path, is_folder=is_folder):
        raise UsageError(f"{path} is ignored or outside the workspace, so links to it would break")
    for _, _, other in view.named(name_key(path), ["file"]):
        if other != instead_of and fold(other) == fold(path):
            raise ConflictError(f"{other} already exists")
    location = workspace.locate(path)
    if os.path.lexists(location) and not is_same_entry(location, workspace.locate(instead_of)):
        raise ConflictError(f"{path} already exists")
    for depth in range(1, len(parts)):
        folder = "/".join(parts[:depth])
        if os.path.isfile(workspace.locate(folder)):
            raise ConflictError(f"{folder} is a file, not a folder")
