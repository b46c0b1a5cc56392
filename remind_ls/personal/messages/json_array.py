"""Read the members of a JSON array one at a time. An export is one array, often on one line, of hundreds of MB."""

import json
import re
from collections.abc import Iterator
from typing import IO

from remind_ls.limits import MEGABYTE, LimitError

MEMBER_LIMIT = 64 * MEGABYTE
OPENING = re.compile(r'\ufeff?\s*(\{\s*"conversations"\s*:\s*)?\[')
"""Some exports put their array into an object."""

# Tiny values take over twenty times their size in memory, so their number has a limit too.
_MOST_VALUES = 8_000_000
_SPACE = re.compile(r"\s*")
_LONGEST_TOKEN = 64
"""Other than a string. A fault this near to the end of what has been read may be no fault."""
_DECODER = json.JSONDecoder(strict=False)


class BrokenArrayError(ValueError):
    """The message gives the cause, and the caller adds the file's name."""


class JsonArray:
    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._window = ""
        self._position = 0
        self._lines_passed = 0
        self._has_ended = False

    def members(self) -> Iterator[object]:
        """Raises `BrokenArrayError` or `LimitError`, after the members that came before the fault."""
        self._read_on()
        opening = OPENING.match(self._window)
        if opening is None:
            raise self._fault(0)
        self._position = opening.end()
        while self._next_character() != "]":
            yield self._member()
            separator = self._next_character()
            if separator == ",":
                self._position += 1
            elif separator != "]":
                raise self._fault(self._position)
        self._position += 1
        if opening[1]:
            self._pass_rest_of_object()
        if self._next_character():
            raise self._fault(self._position)

    def _pass_rest_of_object(self) -> None:
        while (separator := self._next_character()) in (",", ":"):
            self._position += 1
            self._next_character()
            self._member()
        if separator != "}":
            raise self._fault(self._position)
        self._position += 1

    def _member(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._position)
            except json.JSONDecodeError as error:
                end = len(self._window) if error.msg.startswith("Unterminated string") else error.pos
                if not self._may_go_on(end):
                    raise self._fault(end) from None
            except (ValueError, RecursionError):  # A number of thousands of digits, or as many levels.
                raise self._fault(self._position) from None
            else:
                if not self._may_go_on(end):
                    self._position = end
                    return value
            self._read_on()

    def _may_go_on(self, position: int) -> bool:
        return not self._has_ended and len(self._window) - position < _LONGEST_TOKEN

    def _next_character(self) -> str:
        """The one after any white space. Empty at the end of the file."""
        while True:
            space = _SPACE.match(self._window, self._position)
            assert space
            self._position = space.end()
            if self._position < len(self._window) or self._has_ended:
                return self._window[self._position : self._position + 1]
            self._read_on()

    def _read_on(self) -> None:
        """Drop what has been used, and double the rest, so that a long member is parsed only a few times."""
        self._lines_passed += self._window.count("\n", 0, self._position)
        rest = self._window[self._position :]
        if len(rest) >= MEMBER_LIMIT:
            raise LimitError(f"one of its conversations is over {MEMBER_LIMIT // MEGABYTE} MB")
        more = self._text.read(min(max(len(rest), MEGABYTE), MEMBER_LIMIT - len(rest)))
        self._window, self._position, self._has_ended = rest + more, 0, not more
        if len(self._window) > _MOST_VALUES and sum(map(self._window.count, ",:[{")) > _MOST_VALUES:
            raise LimitError(f"one of its conversations has over {_MOST_VALUES // 2:,} JSON values")

    def _fault(self, position: int) -> BrokenArrayError:
        if self._has_ended and len(self._window) - position < _LONGEST_TOKEN:
            return BrokenArrayError("it is cut short; download or copy it again")
        line = self._lines_passed + self._window.count("\n", 0, position) + 1
        return BrokenArrayError(f"it is not valid JSON at line {line}; download or copy it again")
