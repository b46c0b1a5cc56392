"""Readers for the values of settings. Each raises ValueError saying what it expected."""

import math
import re
from collections.abc import Callable

from remind_ls.text.patterns import lazy_regex

_DURATION = lazy_regex(r"(\d+(?:\.\d*)?|\.\d+)(ms|s|m|h)")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_SIZE = lazy_regex(r"(\d+(?:\.\d+)?) ?(?:([KMGT])(?:I?B)?|B)?", re.IGNORECASE)

Reader = Callable[[object], object]


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


def rate(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e300:
        raise ValueError("a number that is 0 or more")
    return float(value)


def fraction(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError("a number from 0 to 1")
    return float(value)


def count(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 < value < 2**62:
        raise ValueError("a whole number above 0")
    return value


def duration(value: object) -> float:
    """In seconds."""
    if not isinstance(value, str) or not value or (_DURATION.sub("", value) and value != "0"):
        raise ValueError('a duration such as "500ms", "5m" or "1h30m"')
    return math.fsum(float(number) * _SECONDS[unit] for number, unit in _DURATION.findall(value))


def interval(value: object) -> float:
    seconds = duration(value)
    if not seconds:
        raise ValueError("a duration above 0")
    return seconds


def size(value: object) -> int:
    """In bytes."""
    found = _SIZE.fullmatch(value.strip()) if isinstance(value, str) else None
    if not found or not float(found[1]):
        raise ValueError('a size such as "500KB" or "20MB"')
    return int(float(found[1]) * 1024 ** " KMGT".index((found[2] or " ").upper()))


def folder_name(value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w .-]*", value):
        raise ValueError("the name of one folder")
    return value


def inner_path(value: object) -> str:
    parts = value.replace("\\", "/").split("/") if isinstance(value, str) else [".."]
    if ".." in parts or ":" in parts[0] or any("\0" in part for part in parts):
        raise ValueError("a path inside the root")
    return "/".join(part for part in parts if part not in ("", "."))


def one_of(*choices: str) -> Reader:
    def read(value: object) -> object:
        if value not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return value

    return read
