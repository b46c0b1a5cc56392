"""The id that a node is born with."""

import string

from xxhash import xxh64_intdigest

from remind_ls.syntax.markdown.note import Note

_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PAIRS = [high + low for high in _DIGITS for low in _DIGITS]


def base62(number: int) -> str:
    """A 64-bit number as 11 digits."""
    high, low = divmod(number, 62**6)
    head, pairs = divmod(high, 62**4)
    return (
        f"{_DIGITS[head]}{_PAIRS[pairs // 3844]}{_PAIRS[pairs % 3844]}"
        f"{_PAIRS[low // 62**4]}{_PAIRS[low // 3844 % 3844]}{_PAIRS[low % 3844]}"
    )


def birth_ids(path: str, note: Note, salt: int = 0) -> list[str]:
    """An id for each block, from its file, heading path, content and occurrence."""
    trails: dict[int | None, str] = {None: path}
    seen: dict[str, int] = {}
    ids = []
    for index, (block, parent) in enumerate(zip(note.blocks, note.parents, strict=True)):
        birth = f"{trails[parent]}\0{block.hash}"
        if block.level:
            trails[index] = birth
        seen[birth] = occurrence = seen.get(birth, -1) + 1
        ids.append(base62(xxh64_intdigest(f"{birth}\0{occurrence}".encode(), salt)))
    return ids
