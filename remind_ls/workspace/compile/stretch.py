"""The part of a note that a save changed, so that compiling it costs the change and not the note."""

from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.diff import common_ends

# Repeated text keeps its id by its neighbours, so some unchanged blocks are matched too.
_MARGIN = 16


class Stretch(NamedTuple):
    """Outside it, two notes have the same blocks with the same links and tags."""

    before: Note
    old: range
    new: range
    """Indexes of blocks, in the note before and after."""
    shift: int
    """By how many lines the blocks below it have moved."""


def changed_blocks(old: Sequence[Block], new: Sequence[Block]) -> tuple[range, range]:
    return _with_margin(len(old), len(new), *common_ends(old, new))


def stretch_between(before: Note, note: Note) -> Stretch | None:
    """None if the change may reach the whole note."""
    head, tail = common_ends(before.blocks, note.blocks)
    shift = note.starts[-1] - before.starts[-1] if tail else 0
    head = min(head, common_ends(before.starts, note.starts)[0])
    shifted = [line + shift for line in before.starts[len(before.starts) - tail :]]
    tail = common_ends(shifted[::-1], note.starts[::-1])[0]
    old, new = _with_margin(len(before.blocks), len(note.blocks), head, tail)
    changed = [*before.blocks[head : len(before.blocks) - tail], *note.blocks[head : len(note.blocks) - tail]]
    if len(old) == len(before.blocks) or before.label_first != note.label_first or any(map(_reaches_far, changed)):
        return None
    return Stretch(before, old, new, shift)


def _with_margin(old_count: int, new_count: int, head: int, tail: int) -> tuple[range, range]:
    head, tail = max(head - _MARGIN, 0), max(tail - _MARGIN, 0)
    return range(head, old_count - tail), range(head, new_count - tail)


def _reaches_far(block: Block) -> bool:
    """Whether it can decide what is a link or a tag in other blocks, or where one leads."""
    marks = block.marks
    return any(fence.text == "$$" for fence in marks.fences) or any(link.style == "definition" for link in marks.links)
