"""Tell whether a move would change what agents can see, which is for the user to decide."""

import os

from remind_ls.memory.session import Session
from remind_ls.syntax.names import format_of, is_note


def changes_what_is_seen(session: Session, old: str, new: str) -> bool:
    workspace, screen, files = session.workspace, session.screen, session.store.files.under(old)
    if any(screen.hides(path) or screen.hides(new + path[len(old) :]) for path in files):
        return True
    if old in files:  # `keys.txt` would be read as `keys.md`.
        return files[old].hash is None and _is_readable(new)
    # A rule that ignores something in a folder may not match under the folder's new name.
    top = workspace.root.path / old
    for folder, folders, names in os.walk(top):
        inner = folder[len(str(top)) :].replace(os.sep, "/")
        folders[:] = [name for name in folders if workspace.would_list(f"{new}{inner}/{name}", is_folder=True)]
        unlisted = (name for name in names if _is_readable(name) and f"{old}{inner}/{name}" not in files)
        if any(workspace.would_list(f"{new}{inner}/{name}") for name in unlisted):
            return True
    return False


def _is_readable(path: str) -> bool:
    return is_note(path) or format_of(path) is not None
