"""Files of gitignore patterns."""

import os
from pathlib import Path
from typing import Any

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.text.encoding import read_text


class Patterns:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.bad_lines: list[int] = []
        self.is_empty = all(line.startswith("#") or not line.strip() for line in lines)
        if self.is_empty:  # As the settings' defaults and a new `info/exclude` are, which every command loads.
            return
        from pathspec import GitIgnoreSpec

        patterns: list[Any] = []
        for number, line in enumerate(lines, 1):
            try:
                parsed = GitIgnoreSpec.from_lines([line], backend="simple").patterns
            except Exception:  # pathspec raises its own errors, and lets those of `re` through.
                self.bad_lines.append(number)
                continue
            if line.strip() and not line.startswith("#") and all(pattern.include is None for pattern in parsed):
                self.bad_lines.append(number)
            patterns += parsed
        self._spec = GitIgnoreSpec(patterns, backend="simple")

    def verdict(self, path: str) -> bool | None:
        """True if the last pattern that matches includes the path, False if it negates, else None."""
        return None if self.is_empty else self._spec.check_file(path).include


def read_patterns(path: Path) -> Patterns | None:
    try:
        if os.path.exists(path) and os.path.samefile(path, os.devnull):  # The usual way to turn git's off.
            return None
        return Patterns(read_text(read_limited(path, SETTINGS_FILE_LIMIT)).lines)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise RemindError(str(error.strerror)) from error
