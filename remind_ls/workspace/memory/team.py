"""Which notes of the memory the team has, and which of those may still be written.

Git merges without a conflict if no two commits change one file. So a note for the team is named after a *sitting*: one
clone on one branch, from one move of HEAD or one `share` to the next. Only that sitting writes it.
"""

import os
import secrets
from functools import cached_property
from pathlib import Path

from xxhash import xxh32_hexdigest

from remind_ls.workspace.checkouts import checkout_of, first_line
from remind_ls.workspace.memory import sharing
from remind_ls.workspace.memory.markers import is_shared
from remind_ls.workspace.memory.mount import Mount
from remind_ls.workspace.memory.origin import origin_of

_ALL, _CHOSEN = "all", "chosen"


class Team:
    """Make one for each write."""

    def __init__(self, mount: Mount, writer: str) -> None:
        self._mount, self._writer = mount, writer
        self._folder = mount.root.path / mount.name

    @property
    def gets_everything(self) -> bool:
        """Whether what is remembered here goes to the team unasked."""
        mount = self._mount
        return is_shared(self._folder) if mount.source is None else mount.in_work_tree and not is_choosing(mount)

    def has(self, path: str) -> bool:
        mount = self._mount
        return is_shared(self._folder) if mount.source is None else sharing.is_out(mount, path)

    def is_sealed(self, path: str) -> bool:
        """Whether a commit may hold the note, so that a change to it has to go into another."""
        return self.has(path) and self.sitting not in path

    def give(self, path: str) -> None:
        """Have a note copied to the work tree whenever it is written."""
        if self._mount.source is not None:
            sharing.let_out(self._mount, path)

    @cached_property
    def sitting(self) -> str:
        """The part of a note's name that stands for it."""
        folder = Path(os.path.realpath(self._folder))  # It may be a repository of its own.
        checkout = checkout_of(folder)
        moves = [_stamp(checkout.git_folder / name) for name in ("HEAD", "logs/HEAD")] if checkout else []
        parts = [self._writer, origin_of(folder).commit, *moves, _choice(self._mount)]
        return "s" + xxh32_hexdigest(os.fsencode(" ".join(parts)))


def is_choosing(mount: Mount) -> bool:
    """Whether the person has shared single items, so that others stay until they are named too."""
    return _choice(mount).startswith(_CHOSEN)


def record_sharing(mount: Mount, *, choosing: bool) -> None:
    """This ends the sitting of every worktree, since this one is about to copy their notes."""
    if mount.source is not None:
        file = _choice_file(mount.source)
        data = f"{_CHOSEN if choosing else _ALL} {secrets.token_hex(4)}\n".encode()
        sharing.put(file, file.read_bytes() if file.exists() else None, data)


def _choice(mount: Mount) -> str:
    return first_line(_choice_file(mount.source)) if mount.source is not None else ""


def _choice_file(source: Path) -> Path:
    return source.with_name("sharing")


def _stamp(file: Path) -> str:
    try:
        status = file.stat()
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"
