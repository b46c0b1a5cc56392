"""From where an item is seen."""

from typing import Literal

from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder

Scope = Literal["workspace", "repository", "user"]


def scope_of(session: Session, path: str) -> Scope:
    """From where a file is seen: this folder, every worktree of its repository, or everywhere."""
    workspace = session.workspace
    if workspace.mount.covers(path):
        return "repository"
    is_personal = workspace.cache.get(
        "is personal", None, lambda: workspace.root.path == personal_folder(workspace.home)
    )
    return "user" if is_personal else "workspace"
