"""Data to blocks. A map keeps its small values, and each large one becomes a child."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from remind_ls.syntax.formats.document import Document, derived_block
from remind_ls.syntax.formats.parts import parts
from remind_ls.syntax.formats.toon_writer import compact_list, header_of
from remind_ls.syntax.formats.values import Value
from remind_ls.syntax.formats.yaml_writer import entry_text, item_text, scalar_text
from remind_ls.syntax.markdown.block_groups import BLOCK_BYTES
from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.labels import LONGEST, shorten

_ENTRIES_OF_A_CHILD = 5
_Placed = Iterator[tuple[int, Block]]
"""Blocks, each with its first line."""


def data_document(documents: Sequence[Value]) -> Document:
    placed: list[tuple[int, Block]] = []
    for document in documents:
        if not document.is_null:
            placed += _blocks(None, document, 1)
    return Document([block for _, block in placed], [line for line, _ in placed])


def _blocks(key: str | None, value: Value, level: int) -> _Placed:
    data = value.data
    if isinstance(data, dict) and data:
        return _map_blocks(key, value, data, level)
    if isinstance(data, list):
        return _list_blocks(key, value, data, level)
    text = "{}" if isinstance(data, dict) else scalar_text(data)
    return iter([(value.line, derived_block("kv", text, text, value.last_line - value.line + 1, level=level))])


def _map_blocks(key: str | None, value: Value, entries: dict[str, Value], level: int) -> _Placed:
    names = list(entries)
    members = list(entries.values())
    small = {name: entry_text(name, item) for name, item in entries.items() if not _is_large(item)}
    sizes = [len(small.get(name, name)) + 1 for name in names]
    for part in parts(names, sizes, len(key or "")):
        own = sorted(name for name in names[part] if name in small)
        text = "\n".join(small[name] for name in own)
        if not own:  # It must say something, so it names its children.
            own = sorted(names[part])
            text = "\n".join(f"{scalar_text(name)}:" for name in own)
        if key is not None:
            text = f"{scalar_text(key)}:\n{indent(text, '  ', lambda line: line != chr(10))}"
        line, height = _extent(value, members, part)
        label = ", ".join(own[:3]) if key is None else key
        yield line, derived_block("kv", text, label.strip() or text, height, level=level)
        for name in names[part]:
            if name not in small:
                yield from _blocks(name, entries[name], level + 1)


def _list_blocks(key: str | None, value: Value, items: list[Value], level: int) -> _Placed:
    head = [] if key is None else [f"{scalar_text(key)}:"]
    texts = [item_text(item, 2 * len(head)) for item in items]
    for part in parts(texts, repeated=len(key or "")):
        plain = "\n".join([*head, *texts[part]]) or "[]"
        line, height = _extent(value, items, part)
        toon = compact_list(key, items[part], plain)
        if toon:
            yield line, derived_block("list", toon, header_of(toon), height, level=level, text_format="toon")
        else:
            first = texts[part][0].lstrip(" ")[2:].partition("\n")[0] if items else ""
            where = f" (in {shorten(key, 30)})" if key else ""
            label = shorten(f"{len(texts[part])}-item list: {first}", LONGEST - len(where)) + where
            yield line, derived_block("list", plain, label, height, level=level)


def _is_large(value: Value) -> bool:
    return not isinstance(value.data, str) and (len(value.data) >= _ENTRIES_OF_A_CHILD or value.size > BLOCK_BYTES)


def _extent(whole: Value, members: Sequence[Value], part: slice) -> tuple[int, int]:
    """The first line and the height of some members, with the key and brackets if they are the first or last."""
    line = members[part.start].line if part.start else whole.line
    last_line = whole.last_line if part.stop == len(members) else members[part.stop - 1].last_line
    return line, last_line - line + 1
