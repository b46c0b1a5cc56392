"""The project in which something was said. A clone is one project, with its worktrees, subfolders and other clones."""

import os
from pathlib import Path
from typing import NamedTuple

from remind_ls.syntax.file_formats import is_note
from remind_ls.workspace import git
from remind_ls.workspace.checkouts import checkout_of
from remind_ls.workspace.locations import Root, is_too_wide, personal_folder
from remind_ls.workspace.memory.markers import is_memory_folder
from remind_ls.workspace.memory.mount import find_mount
from remind_ls.workspace.scan.build_folders import has_manifest
from remind_ls.workspace.settings.config import Config

_PROJECT_MARKERS = (".hg", ".svn", ".jj", "src", "CLAUDE.md", "AGENTS.md", "GEMINI.md")
_BESIDE_NOTES = (".txt", ".pdf", ".canvas", ".base", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class MessageProject(NamedTuple):
    key: str
    """The same for all its workspaces. Empty if the folder is gone, so that nobody can tell."""
    name: str
    root: Path | None
    """The workspace whose memory takes what was said. None if it is gone, or is no place to start a memory unasked."""


def project_of(workspace: str, home: Path) -> MessageProject | None:
    """None for a message from no folder, from a home folder, or from a folder that only holds notes."""
    folder = Path(workspace)
    if not workspace or is_too_wide(folder) or folder == personal_folder(home):
        return None
    checkout = checkout_of(folder)
    if checkout and not is_too_wide(checkout.top):
        root = folder if folder.is_dir() else checkout.top  # A worktree below the main checkout may have been removed.
        clone = checkout.common_folder.parent if checkout.common_folder.name == ".git" else checkout.common_folder
        name = clone.name.removesuffix(".git") if root == checkout.top else root.name
        return MessageProject(git.origin_url(root).removesuffix(".git") or str(checkout.common_folder), name, root)
    if not folder.is_dir():
        return MessageProject("", folder.name, None)
    config = Config(folder, home)
    config.reload()
    has_memory = is_memory_folder(folder / find_mount(Root(folder), config.settings.agents.folder).name)
    if has_memory or has_manifest(folder) or any(os.path.exists(folder / marker) for marker in _PROJECT_MARKERS):
        return MessageProject(workspace, folder.name, folder)
    return MessageProject(workspace, folder.name, None) if _may_hold_code(folder) else None


def _may_hold_code(folder: Path) -> bool:
    """Whether it has a file that is neither a note nor what notes embed."""
    try:
        names = [file.name for file in folder.iterdir() if file.is_file() and not file.name.startswith(".")]
    except OSError:
        return True
    return not all(is_note(name) or name.lower().endswith(_BESIDE_NOTES) for name in names)
