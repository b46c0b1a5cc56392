"""Which git checkout a folder is in, read from `.git` as gitrepository-layout(5) describes it.

This is asked before every verb and by `context`, so it starts no process and imports little.
"""

import os
from pathlib import Path
from typing import NamedTuple

_LONGEST_POINTER = 8192


class Checkout(NamedTuple):
    top: Path
    git_folder: Path
    """This checkout's own, with its HEAD. It is gone if the main checkout was moved, until git is told."""
    common_folder: Path
    """The one that all worktrees of the clone share."""

    @property
    def is_linked(self) -> bool:
        """Whether `git worktree add` made it."""
        return self.git_folder != self.common_folder


def work_tree(folder: Path) -> Path | None:
    """The top of the checkout that a folder is in."""
    candidate = str(folder)
    while True:
        dot_git = os.path.join(candidate, ".git")
        if os.path.isfile(os.path.join(dot_git, "HEAD")) or os.path.isfile(dot_git):
            return Path(candidate)
        parent = os.path.dirname(candidate)
        if parent == candidate:
            return None
        candidate = parent


def checkout_of(folder: Path) -> Checkout | None:
    top = work_tree(folder)
    if top is None:
        return None
    dot_git = top / ".git"
    if os.path.isdir(dot_git):
        git_folder = Path(os.path.realpath(dot_git)) if os.path.islink(dot_git) else dot_git
        return Checkout(top, git_folder, git_folder)

    pointer = first_line(dot_git)
    if not pointer.startswith("gitdir: ") or "\0" in pointer:
        return None
    git_folder = Path(os.path.realpath(top / pointer.removeprefix("gitdir: ")))
    if git_folder.parent.name == "worktrees":
        return Checkout(top, git_folder, git_folder.parent.parent)
    if os.path.isfile(git_folder / "HEAD"):  # A submodule, or a clone made with --separate-git-dir.
        return Checkout(top, git_folder, git_folder)
    return None


def in_main_checkout(folder: Path) -> Path | None:
    """For a folder of a linked worktree, the same folder of the main checkout. A bare repository has none."""
    checkout = checkout_of(folder)
    if checkout is None or not checkout.is_linked or checkout.common_folder.name != ".git":
        return None
    return checkout.common_folder.parent / folder.relative_to(checkout.top)


def first_line(file: Path) -> str:
    """Of one of git's small files. Empty if it cannot be read."""
    if not os.path.isfile(file):  # Opening a pipe would wait for ever.
        return ""
    try:
        with open(file, "rb") as opened:
            line = opened.readline(_LONGEST_POINTER)
    except OSError:
        return ""
    return line.rstrip(b"\r\n").decode(errors="surrogateescape")
