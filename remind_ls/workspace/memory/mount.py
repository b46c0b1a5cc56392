"""The one place that turns a workspace's path into a location on disk, and back.

A path lies under the root, with one exception. Git deletes ignored files from a work tree, and worktrees do not see
each other's. So a repository's memory is kept inside `.git`, and appears in each worktree's workspace as `memory/`.
Once it is shared, the work tree has a `memory/` too. A file is then read from there only if the repository has none,
or while git has a conflict in it.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from remind_ls.workspace.checkouts import Checkout, checkout_of, first_line
from remind_ls.workspace.locations import Root, is_too_wide
from remind_ls.workspace.memory.conflicted import is_conflicted
from remind_ls.workspace.memory.markers import MEMORY_MARKER, is_memory_folder, is_shared

SPARE_NAME = "remind-memory"
_POINTER = ".renamed-from"


@dataclass(frozen=True)
class Mount:
    """How things lay at one moment. When a later one differs, the workspace has to be scanned again."""

    root: Root
    name: str
    """What the workspace calls its memory folder."""
    source: Path | None = None
    """The repository's memory folder, which may not exist yet. None if memory simply stays in the root."""
    checkout: Checkout | None = None
    has_source: bool = False
    in_work_tree: bool = False
    """Whether the work tree has a memory folder besides."""
    is_shared: bool = False

    def covers(self, path: str) -> bool:
        """Whether a path is in the repository's memory, or is that folder."""
        return self.source is not None and path.partition("/")[0] == self.name

    def is_memory(self, top_folder: str) -> bool:
        """Whether a folder directly in the root is a memory folder now."""
        if top_folder == self.name:
            return self.source is not None or is_memory_folder(self.root.path / top_folder)
        return os.path.exists(self.root.path / top_folder / MEMORY_MARKER)

    def locate(self, path: str) -> Path:
        """Where the file or folder is, or where it would be made."""
        if not self.covers(path):
            return self.root.path / path
        kept = self.in_repository(path)
        shared = self.shared_copy(path)
        if shared and os.path.lexists(shared) and (not os.path.lexists(kept) or is_conflicted(shared)):
            return shared
        return kept

    def layers(self, folder: str) -> list[Path]:
        """The places whose entries make up a folder. Of two with one name, that of the later place counts."""
        if not self.covers(folder):
            return [self.root.path / folder]
        places = (self.shared_copy(folder), self.in_repository(folder))
        return [place for place in places if place and os.path.isdir(place)]

    def in_repository(self, path: str) -> Path:
        assert self.source is not None
        return self.source / path.partition("/")[2]

    def shared_copy(self, path: str) -> Path | None:
        """A covered path's place in the work tree. None if it has none, or if a clone has put a symlink on the way."""
        if not self.in_work_tree:
            return None
        location = self.root.path / path
        return location if os.path.realpath(location) == str(location) else None

    def relative(self, location: Path) -> str | None:
        """A real location as the workspace names it, or None if it lies outside."""
        if self.source is not None and location.is_relative_to(self.source):
            return (self.name / location.relative_to(self.source)).as_posix()
        return self.root.relative(location)

    def contains(self, real: Path) -> bool:
        return real.is_relative_to(self.root.path) or (self.source is not None and real.is_relative_to(self.source))


def find_mount(root: Root, wanted_name: str) -> Mount:
    """Look at the disk, and write nothing. This runs before every verb."""
    checkout = None if root.shallow else checkout_of(root.path)
    if checkout and is_too_wide(checkout.top):
        checkout = None  # A repository of dot files in the home folder is not that of each project below it.
    name, is_ours = _choose_name(root.path, wanted_name, in_git=checkout is not None)
    folder = root.path / name
    if checkout is None or not _can_be_mounted_over(folder, is_ours):
        return Mount(root, name)
    if not os.path.isdir(checkout.git_folder):
        return Mount(root, name, checkout=checkout)
    source = source_for(checkout, root.path)
    return Mount(root, name, source, checkout, os.path.isdir(source), is_ours, is_ours and is_shared(folder))


def source_for(checkout: Checkout, root: Path) -> Path:
    """A root below the top is a project of its own, with its own privacy settings. So it has its own memory."""
    ours = checkout.common_folder / "remind"
    if root == checkout.top:
        return ours / "memory"
    source = ours / "folders" / root.relative_to(checkout.top) / "memory"
    pointed_to = Path(os.path.normpath(source / first_line(source.with_name(_POINTER))))
    return pointed_to if pointed_to.is_relative_to(ours) else source


def point_to(source: Path, other: Path) -> None:
    """Have a renamed folder go on using the memory that it had under its old name."""
    source.parent.mkdir(parents=True, exist_ok=True)
    source.with_name(_POINTER).write_bytes(os.fsencode(Path(os.path.relpath(other, source)).as_posix()))


def _choose_name(root: Path, wanted: str, *, in_git: bool) -> tuple[str, bool]:
    """The name, and whether a memory folder is there. Where the user has a `memory/`, ours gets another name."""
    for name in (wanted, SPARE_NAME):
        if is_memory_folder(root / name):
            return name, True
    is_free = _holds_no_file(root / wanted) if in_git else not os.path.lexists(root / wanted)
    return wanted if is_free else SPARE_NAME, False


def _can_be_mounted_over(folder: Path, is_ours: bool) -> bool:
    """One that the user has linked elsewhere, or keeps in a repository of its own, stays where it is."""
    if not is_ours:
        return _holds_no_file(folder)
    return not os.path.islink(folder) and not os.path.lexists(folder / ".git")


def _holds_no_file(folder: Path) -> bool:
    """Git leaves empty folders behind, and they are nobody's."""
    if not os.path.lexists(folder):
        return True
    if os.path.islink(folder) or not os.path.isdir(folder):
        return False
    return not any(files for _, _, files in os.walk(folder))
