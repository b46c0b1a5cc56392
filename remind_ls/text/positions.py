"""Places in a text.

Lines count from 0 and columns are code points. A point also carries its column in UTF-8 and UTF-16
units, so a stored range can be sent to any editor without reading its file again.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Encoding = Literal["utf-8", "utf-16", "utf-32"]


class Point(NamedTuple):
    line: int
    column: int = 0
    utf8: int = 0
    utf16: int = 0

    def units(self, encoding: Encoding) -> int:
        if encoding == "utf-16":
            return self.utf16
        return self.utf8 if encoding == "utf-8" else self.column

    def after(self, text: str) -> "Point":
        """Where a cursor here ends up once `text` is typed."""
        line, column, utf8, utf16 = self
        breaks = text.count("\n")
        if breaks:
            line = line + breaks
            column = 0
            utf8 = 0
            utf16 = 0
            text = text[text.rindex("\n") + 1 :]
        size = len(text)
        if text.isascii():
            return Point(line, column + size, utf8 + size, utf16 + size)
        return Point(line, column + size, utf8 + len(text.encode()), utf16 + len(text.encode("utf-16-le")) // 2)


class Span(NamedTuple):
    start: Point
    end: Point

    def shifted(self, lines: int) -> "Span":
        start, end = self
        return Span(Point(start[0] + lines, *start[1:]), Point(end[0] + lines, *end[1:]))


def span_in(text: str, start: int, end: int, first_line: int = 0) -> Span:
    """The span of `text[start:end]`, where `text` begins on `first_line`."""
    begin = Point(first_line).after(text[:start])
    return Span(begin, begin.after(text[start:end]))


def points_in(text: str, offsets: Iterable[int]) -> dict[int, Point]:
    """The points of many offsets, in one pass over the text."""
    points = {}
    point, previous = Point(0), 0
    for offset in sorted(offsets):
        points[offset] = point = point.after(text[previous:offset])
        previous = offset
    return points


def offset_in(text: str, line: int, column: int) -> int:
    """The offset of a line and column that lie inside `text`."""
    start = 0
    for _ in range(line):
        start = text.index("\n", start) + 1
    return start + column


def column_at(line: str, units: int, encoding: Encoding) -> int:
    """An editor's column as code points. One past the end, or inside a character, moves back."""
    units = max(units, 0)
    if encoding == "utf-32" or line.isascii():
        return min(units, len(line))
    if encoding == "utf-8":
        return len(line.encode()[:units].decode(errors="ignore"))
    return len(line.encode("utf-16-le")[: units * 2].decode("utf-16-le", errors="ignore"))
