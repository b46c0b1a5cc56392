"""Check a verb's arguments against its signature, so that every front end refuses the same things."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.lines import well_formed

_NAMES: dict[object, str] = {str: "a string", int: "a whole number", float: "a number", bool: "true or false"}
_MOST_ITEMS = 10_000
_LONGEST_PHRASE = 100_000
_PHRASES = ("query", "context", "entity", "target_label", "target_source", "message")
"""Arguments that are a few words. Those that hold a note's text have their verbs' own limits."""


def checked(verb: Callable[..., object], given: Mapping[str, object]) -> dict[str, object]:
    """The arguments, ready for the call. None stands for an argument that was left out."""
    parameters = parameters_of(verb)
    if unknown := [name for name in given if name not in parameters]:
        takes = ", ".join(parameters) or "no arguments"
        raise UsageError(f"unknown argument {shorten(unknown[0])!r}; this takes {takes}")
    arguments = {}
    for name, (kind, required) in parameters.items():
        if given.get(name) is not None:
            arguments[name] = _read(name, given[name], kind)
        elif required:
            raise UsageError(f"the argument {name} is missing")
    return arguments


def parameter_names(verb: Callable[..., object]) -> list[str]:
    return list(parameters_of(verb))


def bounded(value: int | None, default: int, most: int) -> int:
    """Zero or less means the default, and too much means the most."""
    return default if value is None or value <= 0 else min(value, most)


def check_temperature(temperature: float | None) -> None:
    if temperature is not None and not 0 <= temperature <= 1:
        raise UsageError(f"temperature must be from 0 to 1, not {temperature}")


@cache
def parameters_of(verb: Callable[..., object]) -> dict[str, tuple[Any, bool]]:
    """Each one's type, and whether it is required."""
    hints = get_type_hints(verb)
    _session, *parameters = inspect.signature(verb).parameters.values()
    return {one.name: (hints[one.name], one.default is one.empty) for one in parameters}


def _read(name: str, value: object, kind: Any) -> object:
    if get_origin(kind) in (Union, UnionType):
        (kind,) = (option for option in get_args(kind) if option is not NoneType)
    if get_origin(kind) is Literal:
        if value in get_args(kind):
            return value
        expected = f"one of {', '.join(get_args(kind))}"
    elif get_origin(kind) is list:
        if isinstance(value, list | tuple):
            if len(value) > _MOST_ITEMS:
                raise UsageError(f"{name} has {len(value)} items, and the most is {_MOST_ITEMS}")
            return [_read(f"each of {name}", item, get_args(kind)[0]) for item in value]
        expected = "a list"
    elif get_origin(kind) is dict:
        if isinstance(value, dict):
            return value
        expected = "a JSON object"
    elif kind is str and isinstance(value, str):
        if name in _PHRASES and len(value) > _LONGEST_PHRASE:
            raise UsageError(f"{name} has {len(value)} characters, and the most is {_LONGEST_PHRASE}")
        return well_formed(value)
    elif kind is bool and isinstance(value, bool):
        return value
    elif (
        kind in (int, float)
        and isinstance(value, int | float)
        and not isinstance(value, bool)
        and abs(value) < 2**62
        and (kind is float or value == int(value))
    ):
        return kind(value)
    else:
        expected = _NAMES[kind]
    raise UsageError(f"{name} must be {expected}, not {shorten(repr(value))}")
