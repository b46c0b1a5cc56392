"""The verb that renames a property."""

from typing import TypedDict

from remind_ls.errors import RemindError
from remind_ls.notes.refactor.properties import plan_property_rename
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View


class RenamePropertyResult(TypedDict):
    snapshot_id: int
    files: list[str]
    """The notes that changed."""
    unchecked: list[str]
    """The bases and settings that still have the old name, and the notes that could not be read."""
    unsaved: list[str]
    """The notes that were changed only in an editor's buffer."""
    dry_run: bool


@verb(group="notes", effect=Effect.WRITES_FILES)
def rename_property(session: Session, old: str, new: str, *, dry_run: bool = False) -> RenamePropertyResult:
    """Rename a property in the front matter of every note."""
    if session.screen.guarded:  # It is by its name that a password is known to be one.
        raise RemindError("agents cannot rename a property; ask the user to")
    view = View(session.workspace)
    changes = plan_property_rename(view, old, new)
    is_due = changes.edits and not dry_run
    unsaved = carry_out(session, view, changes, f"rename property {old} to {new}") if is_due else []
    return {
        "snapshot_id": session.store.history.head_id(),
        "files": sorted(changes.edits),
        "unchecked": changes.unchecked,
        "unsaved": unsaved,
        "dry_run": dry_run,
    }
