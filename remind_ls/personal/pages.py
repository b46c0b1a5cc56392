"""A personal note as lines, of which some are entries. Headings, code, comments and front matter are not."""

import re
import unicodedata
from typing import NamedTuple

from remind_ls.personal.files import front_matter_lines
from remind_ls.text.lines import well_formed
from remind_ls.verbs.edits import Edit, Source

_MARKER = re.compile(r"[ \t]*(?:>[ \t]*)*(?:(?:[-+*]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?)?")
_BULLET = re.compile(r"[-+*][ \t]+")
_STRUCTURE = re.compile(r" {0,3}(?:#{1,6}(?:\s|$)|(?:[-*_=+][ \t]*){3,}$|[-+*]\s*$|\||\[[^\]]+\]: *\S+$)")
_OPENING = re.compile(r"\s*(`{3,}(?!.*`)|~{3,}|<!--|%%)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})\s*$")
_LINE_BREAKS = re.compile("[\r\n\x0b\x0c\x85\u2028\u2029]")


class PageEntry(NamedTuple):
    line: int
    marker: str
    """Its indentation and bullet."""
    text: str
    end: int
    """The line after it. A bullet that was wrapped has several."""


def entries_in(lines: list[str]) -> list[PageEntry]:
    entries, at = [], front_matter_lines(lines)
    while at < len(lines):
        line = lines[at]
        marker = found[0] if (found := _MARKER.match(line)) else ""
        if (end := _end_of_span(lines, at)) is not None:
            at = end
        elif not marker and line.strip() and _UNDERLINE.match("".join(lines[at + 1 : at + 2])):
            at += 1
        elif (text := line[len(marker) :].strip()) and not _STRUCTURE.match(line):
            first = at
            while marker.strip(" \t>") and _continues("".join(lines[at + 1 : at + 2]), marker):
                at += 1
                text += " " + lines[at].strip()
            entries.append(PageEntry(first, marker, well_formed(text), at + 1))
        at += 1
    return entries


def comparable(text: str) -> str:
    """Without the differences that nobody can see: how accents are encoded, and which space it is."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def lines_of(content: str) -> list[str]:
    return [line.strip(" \t") for line in _LINE_BREAKS.split(content) if line.strip()]


def as_entry(line: str) -> str:
    """A line of a caller's content in a form that reads back as this one entry, wherever it is put."""
    text = (line[found.end() :] if (found := _BULLET.match(line)) else line).strip()
    if numbered := re.match(r"\d{1,9}(?=[.)][ \t])", text):
        return f"{numbered[0]}\\{text[numbered.end() :]}"
    has_marker = bool((found := _MARKER.match(f"- {text}")) and found.end() > 2) or text.startswith(">")
    is_markup = has_marker or any(one.match(text) for one in (_STRUCTURE, _OPENING, _UNDERLINE, _BULLET))
    return "\\" + text if is_markup else text


class Page:
    """Lines that it does not touch keep their bytes."""

    def __init__(self, source: Source, if_blank: str) -> None:
        self.source = source
        self._if_blank = if_blank
        text = source.text()
        self.lines, self._ends, self._newline = list(text.lines), [*text.ends, ""][: len(text.lines)], text.newline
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
        """After the last line that has anything, and as a bullet if that line is one."""
        if not any(map(str.strip, self.lines)):
            self._splice(0, len(self.lines) - 1, self._if_blank.split("\n")[:-1])
        if self.lines[-1]:
            self._ends[-1:] = [self._newline, ""]
            self.lines.append("")
        self._entries = None
        end = max(at for at, line in enumerate(self.lines) if line.strip()) + 1
        last = self.entries[-1] if self.entries and self.entries[-1].end == end and not apart else None
        outer = next((one for one in reversed(self.entries) if not one.marker[:1].isspace()), last) if last else None
        if outer and (not outer.marker or _BULLET.match(outer.marker)):
            self._splice(end, end, [outer.marker[:1] + " " * bool(outer.marker) + text])
        else:
            self._splice(end, min(end + 1, len(self.lines) - 1), ["", text])

    def replace(self, entry: PageEntry, texts: list[str]) -> None:
        self._splice(entry.line, entry.end, [entry.marker + text for text in texts])

    def remove(self, entry: PageEntry) -> None:
        at, end = entry.line, entry.end
        stood_alone = at and not self.lines[at - 1].strip() and end + 1 < len(self.lines) and not self.lines[end]
        self._splice(at, end + bool(stood_alone), [])

    def size_of(self, entry: PageEntry) -> int:
        return sum(len(line) + 1 for line in self.lines[entry.line : entry.end])

    def has_children(self, entry: PageEntry) -> bool:
        below = next((line for line in self.lines[entry.end :] if line.strip()), "")
        return len(below) - len(below.lstrip()) > len(entry.marker) - len(entry.marker.lstrip())

    def heading_over(self, entry: PageEntry) -> str:
        """The nearest one below the title."""
        headings = (re.match(r"#{2,6} +(.+)", line) for line in reversed(self.lines[: entry.line]))
        return next((well_formed(found[1]).strip() for found in headings if found), "")

    def edit(self) -> Edit:
        return Edit(self.source, self.source.encode("".join(map(str.__add__, self.lines, self._ends))))

    def _splice(self, first: int, last: int, lines: list[str]) -> None:
        self.lines[first:last], self._ends[first:last] = lines, [self._newline] * len(lines)
        if self._ends[-1:] != [""]:
            self.lines.append("")
            self._ends.append("")
        self._entries = None


def _continues(line: str, marker: str) -> bool:
    """Whether a line is more of the bullet above. Taken apart, "Never push" could outlive its "unless I ask"."""
    text = line.lstrip(" \t")
    is_markup = _STRUCTURE.match(text) or _OPENING.match(text) or ((found := _MARKER.match(text)) and found[0])
    return bool(text.strip()) and not is_markup and len(line) - len(text) > len(marker) - len(marker.lstrip())


def _end_of_span(lines: list[str], first: int) -> int | None:
    """The last line of the code or comment that starts here. One that is never closed is not one."""
    if not (opening := _OPENING.match(lines[first])):
        return None
    closing = "-->" if opening[1] == "<!--" else opening[1]
    rest = [lines[first][opening.end() :], *lines[first + 1 :]]
    return next((first + at for at, line in enumerate(rest) if closing in line), None)
