"""The id that a node is born with."""

import string
from collections import Counter
from collections.abc import Callable, Iterable

from xxhash import xxh64_intdigest

from remind_ls.syntax.note import Note

_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PAIRS = [high + low for high in _DIGITS for low in _DIGITS]


def base62(number: int) -> str:
    """A 64-bit number as 11 digits."""
    return (
        _DIGITS[number // 62**10]
        + _PAIRS[number // 62**8 % 3844]
        + _PAIRS[number // 62**6 % 3844]
        + _PAIRS[number // 62**4 % 3844]
        + _PAIRS[number // 3844 % 3844]
        + _PAIRS[number % 3844]
    )


def new_ids(path: str, note: Note, wanted: list[int], taken: Callable[[Iterable[str]], set[str]]) -> dict[int, str]:
    """Ids for the blocks at these indexes, from their file, heading path, content and occurrence."""
    trails: dict[int | None, str] = {None: ""}
    seen: Counter[tuple[str, int]] = Counter()
    occurrences = []
    for index, (block, parent) in enumerate(zip(note.blocks, note.parents, strict=True)):
        if block.level:
            trails[index] = f"{trails[parent]}\n{block.label}"
        occurrences.append(seen[trails[parent], block.hash])
        seen[trails[parent], block.hash] += 1

    ids: dict[int, str] = {}
    salt = 0
    while wanted:
        for index in wanted:
            birth = f"{path}\0{trails[note.parents[index]]}\0{note.blocks[index].text}\0{occurrences[index]}"
            ids[index] = base62(xxh64_intdigest(birth.encode(), salt))
        clashes = taken(ids[index] for index in wanted)
        wanted = [index for index in wanted if ids[index] in clashes]
        salt += 1
    return ids
