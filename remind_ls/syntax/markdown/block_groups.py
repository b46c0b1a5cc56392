"""Decide which segments make one block.

A run of list items or table rows is one block up to `BLOCK_BYTES`. A longer run is cut in front of its
lowest-ranked member, and so on in both parts until each fits. Whether a member gets a cut therefore
depends only on what lies within `BLOCK_BYTES` of it, and an edit elsewhere moves no boundary.
"""

from collections.abc import Sequence

from remind_ls.syntax.markdown.segments import Kind, Segment

# About 500 tokens. Bytes, because boundaries must not move when the tokenizer's vocabulary arrives.
BLOCK_BYTES = 2000


def starts_block(segments: Sequence[Segment], index: int) -> bool:
    segment = segments[index]
    if segment.kind is Kind.INDENTED and index and segments[index - 1].kind is Kind.FOOTNOTE:
        return False  # A footnote's later paragraphs, which the grammar takes for code.
    if not _continues_run(segments, index):
        return True
    # The size of the stretch in which this member has the lowest rank.
    size = segment.size
    at = index
    while size <= BLOCK_BYTES:
        at -= 1
        size += segments[at].size
        if not _continues_run(segments, at) or segments[at].rank <= segment.rank:
            break
    at = index + 1
    while size <= BLOCK_BYTES and _continues_run(segments, at) and segments[at].rank >= segment.rank:
        size += segments[at].size
        at += 1
    return size > BLOCK_BYTES


def affected(segments: Sequence[Segment], first: int, last: int) -> tuple[int, int]:
    """The segments to group again after `segments[first:last]` changed, as whole blocks."""
    size = 0
    first = max(first - 1, 0)
    while first > 0 and ((size <= BLOCK_BYTES and segments[first].run) or not starts_block(segments, first)):
        size += segments[first].size
        first -= 1
    size = 0
    last = min(last + 1, len(segments))
    while last < len(segments) and ((size <= BLOCK_BYTES and segments[last].run) or not starts_block(segments, last)):
        size += segments[last].size
        last += 1
    return first, last


def _continues_run(segments: Sequence[Segment], index: int) -> bool:
    if not 0 < index < len(segments):
        return False
    segment = segments[index]
    return bool(segment.run) and segment.run == segments[index - 1].run and segment.kind is not Kind.TABLE_HEAD
