"""How two sequences of lines differ, and how to carry a difference over to a third."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# The exact comparison takes time and memory in proportion to the product of the two lengths.
_WINDOW = 4000
_CONTEXT = 3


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
    """The fewest changed lines, or for long texts nearly so. Takes time in proportion to their length."""
    head, tail = common_ends(old, new)
    numbers: dict[str, int] = {}
    before, after = (
        [numbers.setdefault(line, len(numbers)) for line in side[head : len(side) - tail]] for side in (old, new)
    )
    pairs = _exact_pairs(before, after) if len(before) * len(after) <= _WINDOW**2 else _anchored_pairs(before, after)
    found = []
    at = new_at = 0
    for line, new_line in (*pairs, (len(before), len(after))):
        if line > at or new_line > new_at:
            found.append(Hunk(head + at, head + line, head + new_at, head + new_line))
        at, new_at = line + 1, new_line + 1
    return found


def _exact_pairs(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Where each line that stays is on both sides."""
    from rapidfuzz.distance import Indel

    blocks = Indel.opcodes(old, new).as_matching_blocks()
    return [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]


def _anchored_pairs(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """As in patience diff, lines that each side has once divide the work. Those of one side alone are left out."""
    shared = set(old) & set(new)
    old_places, new_places = ([at for at, line in enumerate(side) if line in shared] for side in (old, new))
    old, new = [old[at] for at in old_places], [new[at] for at in new_places]
    start = new_start = 0
    for end, new_end in (*_anchors(old, new), (len(old), len(new))):
        for at, new_at in _windowed_pairs(old[start:end], new[new_start:new_end]):
            yield old_places[start + at], new_places[new_start + new_at]
        if end < len(old):
            yield old_places[end], new_places[new_end]
        start, new_start = end + 1, new_end + 1


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Of the lines that each side has once, the most that are in the same order on both."""
    counts = Counter(old + new)
    new_places = {line: at for at, line in enumerate(new)}
    unique = [(at, new_places[line]) for at, line in enumerate(old) if counts[line] == 2]
    lowest_ends: list[int] = []
    lengths = []
    for _, new_at in unique:
        lengths.append(length := bisect_left(lowest_ends, new_at))
        lowest_ends[length : length + 1] = [new_at]
    found: list[tuple[int, int]] = []
    for pair, length in zip(reversed(unique), reversed(lengths), strict=True):
        if length == len(lowest_ends) - len(found) - 1:
            found.append(pair)
    return found[::-1]


def _windowed_pairs(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """Only the first half of each window is trusted, since its end cuts the two sides at unrelated places."""
    if old == new:
        yield from enumerate(range(len(new)))
        return
    start = new_start = 0
    while start < len(old) and new_start < len(new):
        is_last = (len(old) - start) * (len(new) - new_start) <= _WINDOW**2
        size = max(len(old), len(new)) if is_last else _WINDOW
        pairs = _exact_pairs(old[start : start + size], new[new_start : new_start + size])
        if not is_last:
            pairs = [pair for pair in pairs if min(pair) < _WINDOW // 2]
        yield from ((start + at, new_start + new_at) for at, new_at in pairs)
        if is_last:
            return
        at, new_at = pairs[-1] if pairs else (-1, -1)
        idle = max(_WINDOW // 2 - 1 - max(at, new_at), 0)
        start, new_start = start + at + 1 + idle, new_start + new_at + 1 + idle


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


def unified(old: Sequence[str], new: Sequence[str]) -> str:
    """Unified diff hunks, without the lines that name files."""
    groups: list[list[Hunk]] = []
    for hunk in hunks(old, new):
        if not groups or hunk.start - groups[-1][-1].end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(hunk)
    lines = []
    for group in groups:
        first, last = group[0], group[-1]
        above, below = min(first.start, _CONTEXT), min(len(old) - last.end, _CONTEXT)
        done = first.start - above
        lines.append(
            f"@@ -{_range(done, last.end + below)} +{_range(first.new_start - above, last.new_end + below)} @@"
        )
        for hunk in group:
            lines += (f" {line}" for line in old[done : hunk.start])
            lines += (f"-{line}" for line in old[hunk.start : hunk.end])
            lines += (f"+{line}" for line in new[hunk.new_start : hunk.new_end])
            done = hunk.end
        lines += (f" {line}" for line in old[done : done + below])
    return "\n".join(lines)


def _range(start: int, end: int) -> str:
    """No lines are named by the one above them."""
    return str(end) if end - start == 1 else f"{min(start + 1, end)},{end - start}"
