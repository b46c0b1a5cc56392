"""Text that a caller hands over, on standard input or in a file that they name. Either may be endless."""

import os
import sys
from typing import BinaryIO

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE, LimitError
from remind_ls.text.encoding import decode

TEXT_LIMIT = 4 * MEGABYTE
"""A verb takes 1 MB of UTF-8, and says so itself. The same text can be four times as large in another encoding."""


def read_standard_input(limit: int = TEXT_LIMIT) -> str:
    if sys.stdin is None:
        raise RemindError("cannot read standard input: it is closed")
    if sys.stdin.isatty():
        print("Type the text, and end it with Ctrl-D.", file=sys.stderr)
    return _read_text("standard input", sys.stdin.buffer, limit)


def read_named_file(path: str | os.PathLike[str], limit: int = TEXT_LIMIT) -> str:
    """Unlike `read_limited` this reads a pipe too, since the caller chose it, as in `import <(zcat export.gz)`."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            return _read_text(os.fspath(path), file, limit)
    except OSError as error:
        raise RemindError(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def _read_text(name: str, stream: BinaryIO, limit: int) -> str:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"cannot read {name}: it is over the limit of {limit // MEGABYTE} MB")
    try:
        return decode(data)[0]
    except RemindError as error:
        raise RemindError(f"cannot read {name}: {error}", code=error.code) from None
