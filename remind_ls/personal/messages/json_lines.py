"""Read a file of JSON lines, or of one JSON value, in bounded memory."""

import io
import json
import stat
from collections.abc import Iterator
from pathlib import Path

import webencodings

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE

FILE_LIMIT = 1024 * MEGABYTE
MOST_LINES = 1_000_000
VALUE_LIMIT = 20 * MEGABYTE
"""For a line, and for a value that is laid out over many."""

_LONGEST_CHARACTER = 4


class UnreadableError(RemindError):
    """The message names the file and the cause."""


class JsonLines:
    def __init__(self, path: Path) -> None:
        """Looks through the file, so that one which must be refused is refused before any of it is used."""
        self.path = path
        try:
            status = path.stat()
        except OSError as error:
            raise self._refusal(error.strerror) from error
        if not stat.S_ISREG(status.st_mode):
            raise self._refusal("it is not a regular file")
        if status.st_size > FILE_LIMIT:
            raise self._refusal(f"it is over {FILE_LIMIT // MEGABYTE:,} MB")
        self.modified = status.st_mtime
        self.size = status.st_size
        self.long_lines = 0
        for number, line in enumerate(self._lines(), 1):
            if number > MOST_LINES:
                raise self._refusal(f"it has over {MOST_LINES:,} lines; split it")
            if line is None:
                self.long_lines += 1

    def values(self) -> Iterator[object]:
        """None stands for a line that is not JSON, or is too long."""
        if self.size <= VALUE_LIMIT:
            whole = _parsed("".join(filter(None, self._lines())))
            if whole is not None:
                yield whole
                return
        for line in self._lines():
            if line is None:
                yield None
            elif line.strip():
                yield _parsed(line.rstrip().removesuffix(","))

    def _lines(self) -> Iterator[str | None]:
        """None stands for a line that is too long."""
        try:
            with open(self.path, "rb") as file:
                _, encoding = webencodings.decode(file.peek()[:_LONGEST_CHARACTER], webencodings.UTF8)
                with io.TextIOWrapper(file, encoding.name) as text:
                    while line := text.readline(VALUE_LIMIT + 1):
                        if len(line) <= VALUE_LIMIT:
                            yield line.lstrip("\ufeff")
                            continue
                        while line and not line.endswith("\n"):
                            line = text.readline(MEGABYTE)
                        yield None
        except UnicodeDecodeError as error:
            # Less than a character is left over where the writer was stopped in the middle of its last line.
            if len(error.object) >= _LONGEST_CHARACTER:
                raise self._refusal(f"it is not valid {error.encoding.upper()}; save it as UTF-8") from None
        except OSError as error:
            raise self._refusal(error.strerror) from error

    def _refusal(self, cause: str | None) -> UnreadableError:
        return UnreadableError(f"cannot read {self.path}: {cause}")


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
