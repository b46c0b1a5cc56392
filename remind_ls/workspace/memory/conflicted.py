"""Tell whether git has left a conflict in a file. Such a note is read from where it lies, and is never written."""

import os
import stat
from functools import lru_cache
from pathlib import Path

from remind_ls.errors import ConflictError
from remind_ls.syntax.memory_notes.conflicts import has_conflict

_LARGEST = 16 * 2**20


def conflict_in(path: str) -> ConflictError:
    return ConflictError(f"{path} has a git conflict; nothing was written, so resolve that first", code="git-conflict")


def holds_conflict(data: bytes | None) -> bool:
    return data is not None and b"<<<<<<<" in data and has_conflict(data.decode(errors="replace"))


def is_conflicted(location: Path) -> bool:
    try:
        status = os.lstat(location)
        is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST
        return is_plain and _look(location, status.st_ino, status.st_size, status.st_mtime_ns)
    except OSError:
        return False


@lru_cache(maxsize=2**14)
def _look(location: Path, *_stamp: int) -> bool:
    return holds_conflict(location.read_bytes())
