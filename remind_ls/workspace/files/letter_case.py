"""Tell what a path names on a file system that ignores case, as those of macOS and Windows usually do."""

import os
from pathlib import Path

from remind_ls.syntax.names import fold


def is_spelled_so(path: Path) -> bool:
    """Whether a path exists in this very case: after `mv a.md A.md` some systems still find `a.md`."""
    if not os.path.lexists(path):
        return False
    other = path.with_name(path.name.swapcase())
    return other.name == path.name or not os.path.lexists(other) or path.name in os.listdir(path.parent)


def is_same_entry(first: Path, second: Path) -> bool:
    """Whether two paths are spellings of one entry of one folder, so that renaming it replaces nothing.

    Where case matters, `Work` and `work` are two entries, even if one is a link to the other.
    """
    if fold(str(first)) != fold(str(second)):
        return False
    try:
        if not os.path.samestat(first.lstat(), second.lstat()) or not first.parent.samefile(second.parent):
            return False
        return first.name == second.name or not {first.name, second.name} <= set(os.listdir(first.parent))
    except OSError:
        return False
