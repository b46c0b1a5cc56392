"""An immutable text, split where editors split it: at LF, CRLF and CR, and nowhere else."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from functools import cached_property

from remind_ls.text.positions import Encoding, Point, column_at

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINE_END = re.compile(r"(\r\n|\n|\r)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def printable(text: str) -> str:
    """With each character spelled out that could steer a terminal."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither UTF-8 nor SQLite can hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@dataclass(frozen=True)
class Text:
    lines: list[str]
    """Without their ends. The last one is empty when the text ends in a newline."""
    ends: list[str]
    """One per line. The last is always empty."""

    @classmethod
    def of(cls, text: str) -> "Text":
        if "\r" not in text:
            lines = text.split("\n")
            return cls(lines, ["\n"] * (len(lines) - 1) + [""])
        parts = _LINE_END.split(text)
        return cls(parts[::2], [*parts[1::2], ""])

    def __str__(self) -> str:
        return "".join(self.whole_lines())

    def is_plainly(self, data: bytes) -> bool:
        """Whether the bytes are these lines in UTF-8, all ended alike. That is quicker to tell than their lines."""
        return _digest(data) == self._plain_digest and not data.startswith(BOM_UTF8)

    @cached_property
    def _plain_digest(self) -> bytes:
        return _digest(self.ends[0].join(self.lines).encode(errors="surrogatepass"))

    def whole_lines(self) -> list[str]:
        return list(map(str.__add__, self.lines, self.ends))

    @property
    def newline(self) -> str:
        """The line end that most lines have."""
        return max(("\n", "\r\n", "\r"), key=self.ends.count)

    def point(self, line: int, units: int, encoding: Encoding) -> Point:
        """An editor's position as a point, moved back to the nearest place that exists."""
        if line >= len(self.lines):
            return self.end_of(len(self.lines) - 1)
        line = max(line, 0)
        text = self.lines[line]
        return Point(line).after(text[: column_at(text, units, encoding)])

    def end_of(self, line: int) -> Point:
        return Point(line).after(self.lines[line])

    def replace(self, start: Point, end: Point, new: str) -> "Text":
        start, end = min(start, end), max(start, end)
        first, last = start.line, end.line
        changed = self.lines[first][: start.column] + new + self.lines[last][end.column :] + self.ends[last]
        if first and self.ends[first - 1] == "\r":
            # A CR before the edit and an LF at its start become one line end.
            first -= 1
            changed = self.lines[first] + "\r" + changed
        middle = Text.of(changed)
        keep = -1 if self.ends[last] else None
        lines, ends = self.lines.copy(), self.ends.copy()
        lines[first : last + 1], ends[first : last + 1] = middle.lines[:keep], middle.ends[:keep]
        return Text(lines, ends)


def _digest(data: bytes) -> bytes:
    from xxhash import xxh3_128_digest  # `context` needs only `printable`, and runs on every prompt.

    return xxh3_128_digest(data)
