"""The data that JSON, YAML and TOON have in common, with the lines that it came from."""

from typing import NamedTuple


class Bare(str):
    """A number, a boolean or null, as it was written. It is never converted, so no digit is lost."""

    __slots__ = ()


NULL = Bare("null")


class Value(NamedTuple):
    data: "str | list[Value] | dict[str, Value]"
    """A map's entries are in the order of their lines."""
    line: int
    """In a map, that of its key."""
    last_line: int
    size: int
    """Roughly, in characters."""

    @property
    def is_null(self) -> bool:
        return isinstance(self.data, Bare) and self.data == NULL


def value_of(data: str | list[Value] | dict[str, Value], line: int, last_line: int) -> Value:
    if isinstance(data, str):
        size = len(data)
    elif isinstance(data, list):
        size = sum(item.size for item in data)
    else:
        size = sum(len(key) + item.size for key, item in data.items())
    return Value(data, line, last_line, size + 4)


def put(entries: dict[str, Value], key: str, value: Value) -> None:
    """Of two entries with one key the last counts, and it stands where it was written."""
    entries.pop(key, None)
    entries[key] = value
