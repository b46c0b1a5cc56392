"""Read a file of JSON lines, a JSON array or one other JSON value, in bounded memory."""

import json
import re
from collections.abc import Iterator

from remind_ls.limits import MEGABYTE, LimitError
from remind_ls.personal.messages.json_array import OPENING, BrokenArrayError, JsonArray
from remind_ls.personal.messages.sources import EXPORT_NAME, ConversationFile

MOST_LINES = 1_000_000
"""And the most members of an array."""
VALUE_LIMIT = 20 * MEGABYTE
"""For a line, and for a value other than an array that is laid out over many."""

_HEAD = 65_536
_KEY_OF_AN_EXPORT = re.compile(r'"(?:mapping"\s*:\s*\{|chat_messages"\s*:\s*\[)')


class JsonLines:
    def __init__(self, source: ConversationFile) -> None:
        """Looks through the file, so that one which must be refused is refused before any of it is used."""
        source.check()
        self.source = source
        self.long_lines = 0
        self._is_array = self._check_array()
        if self._is_array:
            return
        for number, line in enumerate(self._lines(), 1):
            if number > MOST_LINES:
                raise source.refusal(f"it has over {MOST_LINES:,} lines; split it")
            if line is None:
                self.long_lines += 1

    def values(self) -> Iterator[object]:
        """An array's members count as lines. None stands for a line that is not JSON, or is too long."""
        if self._is_array:
            try:
                yield from self._members()
            except (BrokenArrayError, LimitError):
                raise self.source.refusal("it changed while it was read; import it again") from None
            return
        if self.source.size <= VALUE_LIMIT:
            whole = _parsed("".join(filter(None, self._lines())))
            if whole is not None:
                yield whole
                return
        for line in self._lines():
            if line is None:
                yield None
            elif line.strip():
                yield _parsed(line.rstrip().removesuffix(","))

    def _check_array(self) -> bool:
        """Whether the file is one sound array. An export that is not is refused; any other file may be one of lines."""
        with self.source.text() as text:
            head = text.read(_HEAD)
        if not head and EXPORT_NAME.fullmatch(self.source.name):
            raise self.source.refusal("it is empty; download or copy it again")
        if not OPENING.match(head):
            return False
        try:
            for number, _ in enumerate(self._members(), 1):
                if number > MOST_LINES:
                    raise self.source.refusal(f"it has over {MOST_LINES:,} entries; split it")
        except (BrokenArrayError, LimitError) as error:
            if EXPORT_NAME.fullmatch(self.source.name) or _KEY_OF_AN_EXPORT.search(head):
                raise self.source.refusal(str(error)) from None
            return False
        return True

    def _members(self) -> Iterator[object]:
        with self.source.text() as text:
            yield from JsonArray(text).members()

    def _lines(self) -> Iterator[str | None]:
        """None stands for a line that is too long."""
        with self.source.text() as text:
            while line := text.readline(VALUE_LIMIT + 1):
                if len(line) <= VALUE_LIMIT:
                    yield line.lstrip("\ufeff")
                    continue
                while line and not line.endswith("\n"):
                    line = text.readline(MEGABYTE)
                yield None


def _parsed(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
