"""Read a file that somebody else made, which may be huge, a device or a pipe."""

import os
import stat

from remind_ls.errors import RemindError

MEGABYTE = 2**20
SETTINGS_FILE_LIMIT = MEGABYTE
"""For a file of settings or patterns, and for a template."""


class LimitError(RemindError):
    """The input is past a stated limit. The message gives the cause, and the caller adds the file's name."""


def read_limited(path: str | os.PathLike[str], limit: int) -> bytes:
    """The bytes of a regular file of at most `limit` bytes. Raises `LimitError` for any other file, or `OSError`."""
    status = os.stat(path)
    # Checked before opening, since opening a pipe waits for a writer. A folder gets `open`'s own error.
    if not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode):
        raise LimitError("it is not a regular file")
    too_large = LimitError(f"it is over {limit / MEGABYTE:.4g} MB")
    if status.st_size > limit:
        raise too_large
    with open(path, "rb") as file:
        data = file.read(status.st_size + 1)
        if len(data) > status.st_size:  # It has grown since, or it is a file of /proc, whose size is given as 0.
            data += file.read(limit + 1 - len(data))
    if len(data) > limit:
        raise too_large
    return data
