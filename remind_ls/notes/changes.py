"""A planned change to notes. Planning writes nothing: an editor or a verb carries it out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from remind_ls.errors import ConflictError, RemindError
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.diff import hunks
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View


class Replacement(NamedTuple):
    span: Span
    text: str
    """With LF for line ends, whatever the note has."""


@dataclass
class Changes:
    """Carried out in this order: new files, edits, moves, removals."""

    created: dict[str, str] = field(default_factory=dict)
    edits: dict[str, list[Replacement]] = field(default_factory=dict)
    moves: list[tuple[str, str]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Files whose links may now be broken: notes that could not be read, and what `outside_links.py` finds."""
    unchecked_what: str = "Links"
    """What it is in them that was not mended."""

    def add(self, path: str, replacements: Iterable[Replacement]) -> "Changes":
        edits = sorted({*self.edits.get(path, ()), *replacements})
        if edits:
            self.edits[path] = edits
        return self


def editing(path: str, span: Span, text: str) -> Changes:
    return Changes().add(path, [Replacement(span, text)])


def differences(old: Text, new: Text) -> Iterator[Replacement]:
    """Only the lines that change, so that the others keep their ends and an editor its marks."""
    before, after = ([f"{line}\n" for line in text.lines[:-1]] + text.lines[-1:] for text in (old, new))
    end = old.end_of(len(before) - 1)
    for first, last, new_first, new_last in hunks(before, after):
        span = Span(*(Point(line) if line < len(before) else end for line in (first, last)))
        yield Replacement(span, "".join(after[new_first:new_last]))


def insertion(point: Point, text: str) -> Replacement:
    return Replacement(Span(point, point), text)


def appended(text: Text, block: str, *, tight: bool = False) -> Replacement:
    """A block added at the end of a note, after a blank line unless `tight`."""
    last = len(text.lines) - 1
    while last >= 0 and not text.lines[last].strip():
        last -= 1
    if last < 0:
        return insertion(Point(0), block + "\n")
    before = "\n" if tight else "\n\n"
    after = "\n" if last == len(text.lines) - 1 else ""
    return insertion(text.end_of(last), before + block + after)


def require_closed_end(path: str, text: Text) -> None:
    """Raises if what is added at the end of a note would vanish into a code block, a formula or a comment."""
    note = parse([*text.lines, "", "x", "", "%%", "", "$$"])
    added = len(text.lines) + 1
    index = note.block_at(added)
    assert index is not None
    if note.starts[index] < added:
        opening = index
    elif fence := next((fence for fence in ("%%", "$$") if note.enclosed(fence, index, 0)), None):
        opening = max(at for at in range(index) if any(one.text == fence for one in note.blocks[at].marks.fences))
    else:
        return
    place = f"{path}:{note.starts[opening] + 1}"
    raise ConflictError(f"a code block, formula or comment is left open at {place}; close it, and try again")


def applied(text: Text, replacements: Iterable[Replacement]) -> Text:
    lines, newline = text.whole_lines(), text.newline
    parts: list[str] = []
    line = column = 0
    for (start, end), new in sorted(replacements):
        kept = "".join(lines[line : start.line]) + lines[start.line][: start.column]
        parts += [kept[column:], new.replace("\n", newline)]
        line, column = end.line, end.column
    return Text.of("".join(parts) + "".join(lines[line:])[column:])


def source(view: View, path: str) -> tuple[Note, Text]:
    note, text = view.note(path), view.text(path)
    if note is None or text is None:
        raise RemindError(f"{path} cannot be read")
    return note, text


def reparsed(view: View, path: str, text: Text) -> Note:
    """The note at `path` as it would be with this text."""
    return parse(text.lines, view.workspace.flavour_of(path))


def within(span: Span, outer: Span) -> bool:
    return outer.start <= span.start and span.end <= outer.end
