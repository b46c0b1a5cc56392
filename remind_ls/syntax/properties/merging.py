"""Join the front matter of two notes. What cannot be joined is handed back, so that nothing is lost."""

import re
from typing import NamedTuple

from remind_ls.syntax.markdown.front_matter import Entry, indent_of, read_entries
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.rows import property_rows
from remind_ls.syntax.properties.spelling import written_value
from remind_ls.syntax.properties.values import Value, is_json, read_properties

_NAMING_A_NOTE = frozenset({"title", "id", "slug", "permalink", "url"})
"""With one of these, the note that stays would get another name or address."""
_ITEM = re.compile(r"^[ \t]*-[ \t]+(?=\S)", re.MULTILINE)
_IN_BRACKETS = re.compile(r"\s*\[(?!\[)[^#]*?[^\s,\[](?=\s*,?\s*\]\s*(?:#.*\s*)?$)", re.DOTALL)
_QUOTED_OR_COMMENT = re.compile(r"""(?<!\w)(?:"(?:\\.|[^"\\])*+"|'[^'\n]*+')|(?<!\S)(#.*)""")
_ANCHOR_OR_ALIAS = re.compile(r"(?:^|[\[{,]|[-:]\s)\s*+[&*][\w-]++(?![^\s,\]}])")


class Joined(NamedTuple):
    front_matter: str
    """With its fences, or empty."""
    left_over: str
    """The lines of the other note's front matter that found no place in it."""


def join_front_matter(kept: str, other: str) -> Joined:
    """`kept` gains the properties that it lacks, and its lists the items that they lack."""
    if not other:
        return Joined(kept, "")
    first, last = other.index("\n") + 1, other.rindex("\n") + 1
    if is_json(other) or (kept and not _are_written_alike(kept, other)):
        return Joined(kept, other[first:last].strip("\n"))
    joined = kept or other[:first] + other[last:]
    left_over, at = "", first
    for entry in read_entries(other):
        start, end = other.rfind("\n", 0, entry.start) + 1, entry.start + len(entry.source)
        grown = _with_entry(joined, entry, other[start:end])
        left_over += other[at : start if grown else end]
        if grown:
            comments = _comments(joined) + _comments(entry.source)
            left_over += "".join(f"{comment}\n" for comment in comments if comment not in grown)
        joined, at = grown or joined, end
    is_empty = not kept and not read_entries(joined)
    return Joined("" if is_empty else joined, (left_over + other[at:last]).strip("\n"))


def _are_written_alike(kept: str, other: str) -> bool:
    """Whether the lines of one mean the same among those of the other."""
    return not is_json(kept) and kept[0] == other[0] and indent_of(kept) == indent_of(other)


def _comments(source: str) -> list[str]:
    return [comment.rstrip() for comment in _QUOTED_OR_COMMENT.findall(source) if comment]


def _with_entry(front_matter: str, new: Entry, lines: str) -> str | None:
    """None if the two notes disagree, or if the value has a YAML anchor or alias, which belongs to its own note."""
    key = fold(new.key)
    entries = read_entries(front_matter)
    old = next((entry for entry in reversed(entries) if fold(entry.key) == key), None)
    if any(_ANCHOR_OR_ALIAS.search(entry.source) for entry in (old, new) if entry):
        return None
    if old is None:
        # In TOML, what follows a table's heading would belong to the table.
        end = entries[-1].start + len(entries[-1].source) if entries else front_matter.index("\n") + 1
        return None if key in _NAMING_A_NOTE else front_matter[:end] + lines + front_matter[end:]
    old_value, new_value = _value(old), _value(new)
    if new_value is None or (old_value == new_value and type(old_value) is type(new_value)):
        return front_matter
    if old_value is None:
        source = None if key in _NAMING_A_NOTE else new.source
    else:
        source = _with_items(old, new) if isinstance(old_value, list) or isinstance(new_value, list) else None
    return source and front_matter[: old.start] + source + front_matter[old.start + len(old.source) :]


def _with_items(old: Entry, new: Entry) -> str | None:
    """The source of a list with the items of both, in the style that the old one has."""
    own, others = _items(old), _items(new)
    if own is None or others is None:
        return None
    added = [item for item in others if fold(item) not in map(fold, own)]
    if not added:
        return old.source
    if not old.is_toml and (markers := _ITEM.findall(old.source)):
        return old.source.rstrip("\n") + "".join(f"\n{markers[0]}{item}" for item in added) + "\n"
    if inside := _IN_BRACKETS.match(old.source):
        return f"{inside[0]}, {', '.join(added)}{old.source[inside.end() :]}"
    return f" [{', '.join([*own, *added])}]\n"


def _items(entry: Entry) -> list[str] | None:
    """Each as it is written in a list. None if some are lists or maps themselves."""
    value = _value(entry)
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, list | dict) for item in items):
        return None
    if isinstance(entry.value(), str) and isinstance(value, list):  # As in `tags: a, b`.
        return [written_value("text", str(item), is_toml=entry.is_toml) for item in items]
    rows = property_rows(_alone(entry))
    return [written_value(row.type, row.value, is_toml=entry.is_toml) for row in rows if row.value]


def _value(entry: Entry) -> Value:
    return next(iter(read_properties(_alone(entry)).values()), None)


def _alone(entry: Entry) -> str:
    name = entry.key if entry.key.isalpha() and entry.key.isascii() else "key"
    return f"+++\n{name} ={entry.source}+++" if entry.is_toml else f"---\n{name}:{entry.source}---"
