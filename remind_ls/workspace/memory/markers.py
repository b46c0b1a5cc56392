"""Tell our memory folder from a `memory/` of the user's own."""

import os
import re
from pathlib import Path

from remind_ls.workspace.checkouts import first_line

MEMORY_MARKER = ".remind-memory"
ATTRIBUTES = ".gitattributes"
UNION_MERGES = ("/concepts/*.md merge=union\n", "/notes/*.md merge=union\n")
_HIDING_COMMENT = "# `remind-ls share` removes this file."

SHARED_DOT_FILES = {
    MEMORY_MARKER: "remind-ls keeps what it is told to remember in this folder.\n",
    ATTRIBUTES: "".join(["# Two branches may add to one of these.\n", *UNION_MERGES]),
}
HIDDEN_DOT_FILES = {".gitignore": f"{_HIDING_COMMENT}\n*\n", **SHARED_DOT_FILES}

# A note of episodes is named after its day and its writer, as no person would name one.
_EPISODES_NOTE = re.compile(r"\d{4}-\d\d-\d\d-[0-9a-f]{8}(-private|-s[0-9a-f]{8})?(-\d+)?\.md")


def is_memory_folder(folder: Path) -> bool:
    """It is known without its dot files too, since a copy may skip them and history does not hold them."""
    if os.path.exists(folder / MEMORY_MARKER):
        return True
    if not os.path.isdir(folder):
        return False
    if first_line(folder / ".gitignore") == _HIDING_COMMENT:
        return True
    try:
        return any(_EPISODES_NOTE.fullmatch(name) for name in os.listdir(folder / "episodes"))
    except OSError:
        return False


def is_shared(folder: Path) -> bool:
    """Whether `share` has shown a memory folder to git. A copy that has lost all its dot files is not shared."""
    return os.path.exists(folder / MEMORY_MARKER) and not os.path.lexists(folder / ".gitignore")
