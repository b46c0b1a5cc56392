"""The values of the language, and how they are compared, sorted and written. Every number is a `float`."""

import json
import math
import posixpath
import re
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeAlias

from remind_ls.bases.patterns import Pattern
from remind_ls.bases.times import Duration, Elapsed, moment_of, read_date, roughly
from remind_ls.syntax.file_formats import without_suffix
from remind_ls.syntax.markdown.destinations import is_external
from remind_ls.syntax.names import fold

_NUMBER = re.compile(r"\s*+[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?\s*+")
_DIGITS = re.compile(r"([0-9]{1,30})")
WIKI_LINK = re.compile(r"!?\[\[([^\[\]|]++)(?:\|([^\[\]]*+))?\]\]")


@dataclass(frozen=True, slots=True)
class FileValue:
    path: str

    @property
    def name(self) -> str:
        """As in Obsidian, a note's has no suffix and an attachment's has."""
        return without_suffix(posixpath.basename(self.path))


class This(FileValue):
    """The file that `this` means. Its fields are its properties, as in `this.author`."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class LinkValue:
    target: str
    """As it is written, with any `#fragment`."""
    path: str | None
    """Of the file that it leads to."""
    display: str = ""


class TagValue(str):
    """It equals a text that differs by case or a `#`."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Picture:
    """What Obsidian draws. Here it stays text."""

    kind: str
    text: str


Single = bool | float | str | date | Duration | FileValue | LinkValue | Pattern | Picture
Value: TypeAlias = "Single | list[Value] | dict[str, Value] | None"
_TYPE_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    float: "number",
    str: "string",
    date: "date",
    Duration: "duration",
    FileValue: "file",
    LinkValue: "link",
    Pattern: "regexp",
    list: "list",
    dict: "object",
}


def type_name(value: Value) -> str:
    if isinstance(value, Picture):
        return value.kind
    return next(name for kind, name in _TYPE_NAMES.items() if isinstance(value, kind))


def described(value: Value) -> str:
    """Such as `a string`."""
    name = type_name(value)
    return name if value is None else f"an {name}" if name[0] in "aeiou" or name == "html" else f"a {name}"


def is_truthy(value: Value) -> bool:
    if isinstance(value, Duration):
        return value.length != 0
    return bool(value) and not (isinstance(value, float) and math.isnan(value))


def is_empty(value: Value) -> bool:
    return value is None or (isinstance(value, str | list | dict) and not value)


def read_number(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) else None


def tag_key(name: str) -> str:
    return fold(name.removeprefix("#"))


def text_of(value: Value) -> str:
    match value:
        case str():
            return str(value)
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case Elapsed():
            return roughly(value)
        case float():
            return _number_text(value)
        case datetime():
            return value.isoformat(timespec="seconds")
        case date():
            return value.isoformat()
        case Duration():
            return roughly(value.length)
        case FileValue():
            return value.path
        case LinkValue() if is_external(value.target) and "//" in value.target:
            return f"[{value.display}]({value.target})" if value.display else value.target
        case LinkValue():
            return f"[[{value.target}|{value.display}]]" if value.display else f"[[{value.target}]]"
        case Pattern():
            return value.source
        case Picture():
            return value.text
        case list():
            return ", ".join(map(text_of, value))
    return json.dumps(plain(value), ensure_ascii=False)


def _number_text(number: float) -> str:
    """As JavaScript writes it."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number and not 1e-6 <= abs(number) < 1e21:
        return re.sub(r"(?<=e[-+])0", "", repr(number))
    return format(Decimal(repr(number + 0.0)), "f").removesuffix(".0")


def plain(value: Value, *, objects_as_text: bool = False) -> Any:
    """As JSON can carry it."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() and abs(value) < 1e21 else float(value)
    if isinstance(value, list):
        return [plain(item, objects_as_text=objects_as_text) for item in value]
    if isinstance(value, dict) and not objects_as_text:
        return {key: plain(item) for key, item in value.items()}
    return text_of(value)


def identity(value: Value) -> Hashable:
    """The same for values that are equal without any conversion. A link is the file that it leads to."""
    match value:
        case FileValue() | LinkValue() if value.path:
            return "file", value.path
        case LinkValue():
            return "link", fold(value.target.partition("#")[0])
        case TagValue():
            return "string", tag_key(value)
        case date():
            return "date", moment_of(value)
        case Duration():
            return "duration", value.length
        case list():
            return "list", tuple(map(identity, value))
        case dict():
            return "object", frozenset((key, identity(item)) for key, item in value.items())
    return type_name(value), value


def are_equal(left: Value, right: Value) -> bool:
    if type(left) is str and type(right) is str:
        return left == right
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(are_equal, left, right))
    if isinstance(right, str) and (not isinstance(left, str) or isinstance(right, TagValue)):
        left, right = right, left
    if isinstance(left, TagValue) and isinstance(right, str):
        return tag_key(left) == tag_key(right)
    if isinstance(left, str) and isinstance(right, LinkValue):
        written = WIKI_LINK.fullmatch(left)
        return fold(written[1] if written else left) == fold(right.target)
    pair = _on_one_scale(left, right)
    return pair[0] == pair[1] if pair else identity(left) == identity(right)


def _on_one_scale(left: Value, right: Value) -> tuple[Any, Any] | None:
    """Two dates or two numbers. A text counts as whichever the other is, if it spells one."""
    if isinstance(left, date) or isinstance(right, date):
        first, second = (read_date(side) if isinstance(side, str) else side for side in (left, right))
        if isinstance(first, date) and isinstance(second, date):
            return moment_of(first), moment_of(second)
    elif isinstance(left, float | Duration) or isinstance(right, float | Duration):
        numbers = _magnitude(left), _magnitude(right)
        if None not in numbers:
            return numbers
    return None


def _magnitude(value: Value) -> float | None:
    if isinstance(value, str):
        return read_number(value)
    return value.length if isinstance(value, Duration) else float(value) if isinstance(value, float | bool) else None


def comparable(left: Value, right: Value) -> tuple[Any, Any] | None:
    """The two as `<` can take them, or None if neither comes first."""
    if isinstance(left, str) and isinstance(right, str):
        return left, right
    return _on_one_scale(left, right)


def sort_key(value: Value) -> tuple[Any, ...]:
    """Numbers, then dates, then texts, in which case and accents matter last and `2` is before `10`."""
    match value:
        case list():  # It stands among single values by its first item.
            keys = [sort_key(item) for item in value]
            return (*keys[0][:2], tuple(keys[1:])) if keys else (3, 0, ())
        case bool() | float() if not math.isnan(value):
            return 0, float(value), ()
        case Duration():
            return 0, value.length, ()
        case date():
            return 1, moment_of(value), ()
        case LinkValue():
            return sort_key(value.display or value.target)
        case None:
            return 3, 0, ()
    text = text_of(value)
    bare = text.lower()
    if not text.isascii():
        bare = "".join(part for part in unicodedata.normalize("NFD", fold(text)) if not unicodedata.combining(part))
    parts = [int(part) if index % 2 else part for index, part in enumerate(_DIGITS.split(bare))]
    return 2, (parts, text.swapcase()), ()
