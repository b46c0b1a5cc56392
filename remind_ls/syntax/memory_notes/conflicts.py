"""The markers that git leaves in a file when it cannot merge two changes, as git-merge(1) describes them."""

from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.text.patterns import lazy_regex

_MARKER = lazy_regex(r"(<{7,}|>{7,}|\|{7,})(?: (.*))?|={7,}")
_LINE_END = lazy_regex(r"[\r\n]")


class ConflictSide(NamedTuple):
    label: str
    """What the markers call it, such as `HEAD`."""
    numbers: list[int]
    """The lines that the file would have if this side were taken."""


def has_conflict(text: str) -> bool:
    """Markers in a block of code are an example."""
    if "<<<<<<<" not in text:
        return False
    awaited, fence = "<=>", ""
    for line in _LINE_END.split(text.removeprefix("\ufeff")):
        if line.startswith(fence or ("```", "~~~")):
            fence = "" if fence else line[:3]
        elif not fence and line.startswith(awaited[0]) and _MARKER.fullmatch(line.rstrip()):
            awaited = awaited[1:]
            if not awaited:
                return True
    return False


def sides_of(lines: Sequence[str]) -> tuple[ConflictSide, ConflictSide]:
    """Ours and theirs. The common ancestor's lines, which the style diff3 adds, are in neither."""
    labels = {"<": "ours", ">": "theirs"}
    ours, theirs = [], []
    after = ">"  # The first character of the last marker.
    for number, line in enumerate(lines):
        marker = _MARKER.fullmatch(line.rstrip())
        if marker and (line[0] == "<" or after != ">"):
            after = line[0]
            labels[after] = marker[2] or labels.get(after, "")
            continue
        if after in "><":
            ours.append(number)
        if after in ">=":
            theirs.append(number)
    return ConflictSide(labels["<"], ours), ConflictSide(labels[">"], theirs)


def with_both_sides(text: str) -> str:
    """The text without its markers."""
    if not has_conflict(text):
        return text
    lines = text.split("\n")
    ours, theirs = sides_of(lines)
    return "\n".join(lines[number] for number in sorted({*ours.numbers, *theirs.numbers}))
