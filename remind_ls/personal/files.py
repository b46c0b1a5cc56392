"""Where the personal notes are, and their text. `context` imports this, so it must import little."""

from pathlib import Path
from typing import Literal

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE, read_limited
from remind_ls.text.encoding import decode

Target = Literal["memory", "user"]
TARGETS: tuple[Target, ...] = ("memory", "user")
NAMES: dict[Target, str] = {"memory": "MEMORY.md", "user": "USER.md"}
HEADERS: dict[Target, str] = {"memory": "# MEMORY", "user": "# USER PROFILE"}
ARCHIVE = "ARCHIVE.md"
_LARGEST_NOTE = 20 * MEGABYTE


def new_text(target: Target) -> str:
    return HEADERS[target] + "\n\n"


def read(path: Path) -> str | None:
    """With `\\n` for every line end. None if there is no such file."""
    try:
        text, _ = decode(read_limited(path, _LARGEST_NOTE))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise RemindError(f"cannot read {path}: {error.strerror}") from error
    except RemindError as error:
        raise RemindError(f"cannot read {path}: {error}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def percent(chars: int, limit: int) -> int:
    """Rounded half up, which `round` does not do."""
    return (200 * chars + limit) // (2 * limit)
