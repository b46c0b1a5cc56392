"""A personal note as a list of entries: one for each line of running text, or for each bullet if it is wrapped."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from remind_ls.syntax.markdown.prose_lines import Prose, find_prose
from remind_ls.text.lines import well_formed
from remind_ls.verbs.edits import Edit, Source

_MARKER = re.compile(r"[ \t]*(?:>[ \t]*)*(?:(?:[-+*]|\d{1,9}[.)])(?:[ \t]+|$)(?:\[[ xX]\][ \t]+)?)?")
_BULLET = re.compile(r"[-+*][ \t]+")
_LINE_BREAKS = re.compile("[\r\n\x0b\x0c\x85\u2028\u2029]")
_MOST_UNCLOSED_BLOCKS = 10


class PageEntry(NamedTuple):
    line: int
    marker: str
    """Its indentation and bullet."""
    text: str
    end: int
    """The line after it. A bullet that was wrapped has several."""
    heading: str
    """The nearest one above it, other than the title."""


def entries_in(lines: list[str]) -> list[PageEntry]:
    return list(_entries_in(tuple(lines)))


@lru_cache(maxsize=8)
def _entries_in(lines: tuple[str, ...]) -> list[PageEntry]:
    entries: list[PageEntry] = []
    prose, heading = _prose_of(list(lines)), ""
    for number in sorted([*prose.lines, *prose.subheadings]):
        if number in prose.subheadings:
            heading = well_formed(prose.subheadings[number])
            continue
        marker = _marker_of(lines[number])
        text = well_formed(lines[number][len(marker) :].strip())
        if not text:
            continue
        if entries and entries[-1].end == number and _continues(entries[-1], marker):
            entries[-1] = entries[-1]._replace(text=f"{entries[-1].text} {text}", end=number + 1)
        else:
            entries.append(PageEntry(number, marker, text, number + 1, heading))
    return entries


def _prose_of(lines: list[str]) -> Prose:
    """A fence that is never closed is read as text. Otherwise it would swallow every entry that is added after it."""
    prose = find_prose(lines)
    for _ in range(_MOST_UNCLOSED_BLOCKS):
        if prose.unclosed is None:
            break
        lines[prose.unclosed] = "text"
        prose = find_prose(lines)
    return prose


def _continues(entry: PageEntry, next_marker: str) -> bool:
    """Whether the next line is more of a bullet. Taken apart, "Never push" could outlive its "unless I ask"."""
    is_bullet = bool(entry.marker.strip(" \t>"))
    return is_bullet and next_marker.isspace() and len(next_marker) > _indent(entry.marker)


def _marker_of(line: str) -> str:
    found = _MARKER.match(line)
    return found[0] if found else ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def comparable(text: str) -> str:
    """Without the differences that nobody can see: how accents are encoded, and which space it is."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def lines_of(content: str) -> list[str]:
    return [line.strip(" \t") for line in _LINE_BREAKS.split(content) if line.strip()]


def as_entry(line: str) -> str:
    """A line of a caller's content in a form that reads back as this one entry, wherever it is put."""
    bullet = _BULLET.match(line)
    text = line[bullet.end() if bullet else 0 :].strip()
    if not text or text[0].isalpha():
        return text
    number = re.match(r"\d{1,9}(?=[.)](?:[ \t]|$))", text)
    if number:
        return f"{number[0]}\\{text[number.end() :]}"
    # Twice, because an underline or a table's row of dashes is markup only below another line.
    prose = find_prose([text, text])
    has_marker = _marker_of(text) or _marker_of(f"- {text}") != "- "
    if has_marker or prose.lines != [0, 1] or prose.unclosed is not None:
        return "\\" + text
    return text


class Page:
    """A personal note that is being edited. Lines that it does not touch keep their bytes."""

    def __init__(self, source: Source, if_blank: str) -> None:
        """`if_blank` is put before the first entry of a file that has no text."""
        self.source = source
        self._if_blank = if_blank
        text = source.text()
        self.lines = list(text.lines)
        self._line_ends = [*text.ends, ""][: len(text.lines)]
        self._newline = text.newline
        self._entries: list[PageEntry] | None = None

    @property
    def text(self) -> str:
        return well_formed("\n".join(self.lines))

    @property
    def chars(self) -> int:
        return sum(map(len, self.lines)) + len(self.lines) - 1

    @property
    def entries(self) -> list[PageEntry]:
        if self._entries is None:
            self._entries = entries_in(self.lines)
        return self._entries

    def append(self, text: str, *, apart: bool = False) -> None:
        """Add an entry at the end, continuing a list of bullets. With `apart`, it starts a new paragraph."""
        marker = None if apart else self._marker_to_continue()
        if marker is None:
            self.append_lines([text], apart=True)
        else:
            self.append_lines([marker + text])

    def append_lines(self, lines: list[str], *, apart: bool = False) -> None:
        """Add lines after the last one that has any text. With `apart`, a blank line comes first."""
        if not any(map(str.strip, self.lines)):
            self._splice(0, len(self.lines) - 1, self._if_blank.split("\n")[:-1])
        if self.lines[-1]:
            self._line_ends[-1:] = [self._newline, ""]
            self.lines.append("")
        end = self._end_of_text()
        if apart:
            self._splice(end, min(end + 1, len(self.lines) - 1), ["", *lines])
        else:
            self._splice(end, end, lines)

    def replace(self, entry: PageEntry, texts: list[str]) -> None:
        self._splice(entry.line, entry.end, [entry.marker + text for text in texts])

    def remove(self, entry: PageEntry) -> None:
        """The bullets under it stay. They move to its level if they would otherwise read as indented code."""
        first, end = entry.line, entry.end
        others = len(self.entries) - 1 if self.has_children(entry) else None
        is_blank_above = first > 0 and not self.lines[first - 1].strip()
        is_blank_below = end + 1 < len(self.lines) and not self.lines[end]
        self._splice(first, end + 1 if is_blank_above and is_blank_below else end, [])
        if others is not None and len(self.entries) < others:
            self._outdent(first, _indent(entry.marker))

    def size_of(self, entry: PageEntry) -> int:
        return sum(len(line) + 1 for line in self.lines[entry.line : entry.end])

    def has_children(self, entry: PageEntry) -> bool:
        for line in self.lines[entry.end :]:
            if line.strip():
                return _indent(line) > _indent(entry.marker)
        return False

    def edit(self) -> Edit:
        text = "".join(line + end for line, end in zip(self.lines, self._line_ends, strict=False))
        return Edit(self.source, self.source.encode(text))

    def _end_of_text(self) -> int:
        end = len(self.lines)
        while end and not self.lines[end - 1].strip():
            end -= 1
        return end

    def _marker_to_continue(self) -> str | None:
        """What an entry directly below the last line starts with. None if it needs a paragraph of its own."""
        if not self.entries or self.entries[-1].end != self._end_of_text():
            return None
        outermost = [entry for entry in self.entries if not _indent(entry.marker)]
        marker = (outermost or self.entries)[-1].marker
        if _BULLET.match(marker):
            return marker[0] + " "
        return None if marker else ""

    def _outdent(self, first: int, level: int) -> None:
        """Move the indented lines from `first` on to the left, so that the first of them has this indentation."""
        excess = 0
        for number in range(first, len(self.lines)):
            line = self.lines[number]
            if not line.strip():
                continue
            if _indent(line) <= level:
                break
            excess = excess or _indent(line) - level
            self.lines[number] = line[:level] + line[min(level + excess, _indent(line)) :]
        self._entries = None

    def _splice(self, first: int, last: int, lines: list[str]) -> None:
        self.lines[first:last] = lines
        self._line_ends[first:last] = [self._newline] * len(lines)
        if self._line_ends[-1:] != [""]:
            self.lines.append("")
            self._line_ends.append("")
        self._entries = None
