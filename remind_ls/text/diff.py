"""How two sequences of lines differ, and how to carry a difference over to a third."""

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# The exact comparison takes memory in proportion to the product of the two lengths.
_LARGEST_COMPARISON = 400_000_000


class Hunk(NamedTuple):
    """`old[start:end]` became `new[new_start:new_end]`."""

    start: int
    end: int
    new_start: int
    new_end: int


def common_ends(old: Sequence[T], new: Sequence[T]) -> tuple[int, int]:
    """How many items both start with, and how many of the rest both end with."""
    # Halving keeps the comparisons in C.
    shortest = min(len(old), len(new))
    head, limit = 0, shortest
    while head < limit:
        middle = (head + limit + 1) // 2
        head, limit = (middle, limit) if old[head:middle] == new[head:middle] else (head, middle - 1)
    tail, limit = 0, shortest - head
    while tail < limit:
        middle = (tail + limit + 1) // 2
        same = old[len(old) - middle : len(old) - tail] == new[len(new) - middle : len(new) - tail]
        tail, limit = (middle, limit) if same else (tail, middle - 1)
    return head, tail


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    from rapidfuzz.distance import Indel

    head, tail = common_ends(old, new)
    before = old[head : len(old) - tail]
    after = new[head : len(new) - tail]
    if len(before) * len(after) > _LARGEST_COMPARISON:
        return [Hunk(head, len(old) - tail, head, len(new) - tail)]
    numbers: dict[str, int] = {}
    sides = [[numbers.setdefault(line, len(numbers)) for line in side] for side in (before, after)]
    found = []
    at = new_at = 0
    for match in Indel.opcodes(sides[0], sides[1]).as_matching_blocks():
        if match.a > at or match.b > new_at:
            found.append(Hunk(head + at, head + match.a, head + new_at, head + match.b))
        at, new_at = match.a + match.size, match.b + match.size
    return found


def follow_line(line: int, changes: list[Hunk]) -> int:
    """Where the place just above an old line is in the new text."""
    shift = 0
    for hunk in changes:
        if line <= hunk.start:
            break
        if line < hunk.end:
            return hunk.new_end if hunk.new_start == hunk.new_end else hunk.new_start
        shift = hunk.new_end - hunk.end
    return line + shift


def merge(base: list[str], ours: list[str], theirs: list[str]) -> list[str] | None:
    """`base` with the changes of both sides, or None when they touch the same lines."""
    edits = {
        (hunk.start, hunk.end, tuple(side[hunk.new_start : hunk.new_end]))
        for side in (ours, theirs)
        for hunk in hunks(base, side)
    }
    merged: list[str] = []
    done, previous = 0, None
    for start, end, lines in sorted(edits):
        if start < done or (start, end) == previous:
            return None
        merged += [*base[done:start], *lines]
        done, previous = end, (start, end)
    return merged + base[done:]


def unified(old: Iterable[str], new: Iterable[str]) -> str:
    """Unified diff hunks, without the lines that name files."""
    return "\n".join(list(difflib.unified_diff(list(old), list(new), lineterm=""))[2:])
