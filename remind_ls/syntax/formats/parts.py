"""Cut a long run of items into parts of about the size of a Markdown block.

Each cut is made in front of the lowest-ranked item within reach, and a rank is a hash of the item. So after
an edit the cuts soon fall where they fell before, and the parts further on keep their text.
"""

from collections.abc import Iterator, Sequence

from xxhash import xxh32_intdigest

from remind_ls.syntax.markdown.block_groups import BLOCK_BYTES


def parts(items: Sequence[str], sizes: Sequence[int] = (), repeated: int = 0) -> Iterator[slice]:
    """`repeated` is the size of what every part will start with, which must never outweigh the items."""
    sizes = sizes or [len(item) + 1 for item in items]
    most = BLOCK_BYTES + 4 * repeated
    start, left = 0, sum(sizes)
    while left > most and start < len(items) - 1:
        choices: list[tuple[int, int, int]] = []
        size = 0
        for index in range(start + 1, len(items)):
            size += sizes[index - 1]
            if size > most and choices:
                break
            if size >= most // 4 or index == len(items) - 1:
                choices.append((xxh32_intdigest(items[index].encode()), -index, size))
        _, negated, size = min(choices)  # Among equal items, the furthest.
        yield slice(start, -negated)
        start, left = -negated, left - size
    yield slice(start, len(items))
