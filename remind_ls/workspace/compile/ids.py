"""The id that a node is born with."""

import string
from collections.abc import Iterable

from xxhash import xxh64_intdigest

from remind_ls.syntax.markdown.note import Note

_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase
_PAIRS = [high + low for high in _DIGITS for low in _DIGITS]
_FEW = 16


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
    return _ids(path, note, salt, enumerate(note.parents))


def birth_ids_at(path: str, note: Note, salt: int, wanted: list[int]) -> list[str]:
    """Those of `birth_ids` at some indexes. They depend only on equal blocks, and on the headings above those."""
    hashes = {note.blocks[index].hash for index in wanted}
    kin = [index for index, block in enumerate(note.blocks) if block.hash in hashes]
    if len(kin) > _FEW:
        return list(map(birth_ids(path, note, salt).__getitem__, wanted))
    parents: dict[int, int | None] = {}
    for index in kin:
        (parent,) = note.parents_in(range(index, index + 1))
        line = [*([] if parent is None else note.open_headings(parent + 1)), index]
        parents.update(zip(line, [None, *line], strict=False))
    order = sorted(parents)
    ids = dict(zip(order, _ids(path, note, salt, ((index, parents[index]) for index in order)), strict=True))
    return [ids[index] for index in wanted]


def _ids(path: str, note: Note, salt: int, with_parents: Iterable[tuple[int, int | None]]) -> list[str]:
    trails: dict[int | None, str] = {None: path}
    seen: dict[str, int] = {}
    ids = []
    for index, parent in with_parents:
        block = note.blocks[index]
        birth = f"{trails[parent]}\0{block.hash}"
        if block.level:
            trails[index] = birth
        seen[birth] = occurrence = seen.get(birth, -1) + 1
        ids.append(base62(xxh64_intdigest(f"{birth}\0{occurrence}".encode(), salt)))
    return ids
