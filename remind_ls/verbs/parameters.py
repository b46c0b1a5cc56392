"""Check a verb's arguments against its signature, so that every front end refuses the same things."""

import inspect
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, get_type_hints

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.lines import well_formed
from remind_ls.verbs.shapes import Shape, shape_of

MISSING_ARGUMENT = "missing-argument"
_EXPECTED = {
    "string": "a string",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a JSON object",
}
_MOST_ITEMS = 10_000
_LARGEST_NUMBER = 2**62
_LONGEST_PHRASE = 100_000
_PHRASES = ("query", "context", "entity", "target_label", "target_source", "message")
"""Arguments that are a few words. Those that hold a note's text have their verbs' own limits."""
_MEANING = re.compile(r"^(\w+): (.+)", re.MULTILINE)


class Parameter(NamedTuple):
    name: str
    shape: Shape
    required: bool
    default: Any
    positional: bool
    meaning: str
    """From a line `name: meaning` in the function's docstring, if there is one."""


@cache
def parameters_of(function: Callable[..., object]) -> dict[str, Parameter]:
    """Those after the session."""
    hints = get_type_hints(function)
    meanings = dict(_MEANING.findall(inspect.getdoc(function) or ""))
    _session, *declared = inspect.signature(function).parameters.values()
    parameters = {}
    for parameter in declared:
        name, required = parameter.name, parameter.default is parameter.empty
        parameters[name] = Parameter(
            name,
            shape_of(hints[name]),
            required,
            default=None if required else parameter.default,
            positional=parameter.kind is not parameter.KEYWORD_ONLY,
            meaning=meanings.get(name, ""),
        )
    return parameters


def checked(function: Callable[..., object], given: Mapping[str, object]) -> dict[str, Any]:
    """The arguments, ready for the call. None stands for an argument that was left out."""
    parameters = parameters_of(function)
    for name in given:
        if name not in parameters:
            takes = ", ".join(parameters) or "no arguments"
            raise UsageError(f"unknown argument {shorten(name)!r}; this takes {takes}")
    arguments = {}
    for name, parameter in parameters.items():
        if given.get(name) is not None:
            arguments[name] = _checked_value(name, given[name], parameter.shape)
        elif parameter.required:
            raise UsageError(f"the argument {name} is missing", code=MISSING_ARGUMENT)
    return arguments


def parse_json(name: str, text: str | None) -> Any:
    """For the front ends in which an object travels as a string."""
    try:
        return json.loads(text) if text and text.strip() else None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name} is not valid JSON: {error}") from None


def bounded(value: int | None, default: int, most: int) -> int:
    """Zero or less means the default, and too much means the most."""
    return default if value is None or value <= 0 else min(value, most)


def check_temperature(temperature: float | None) -> None:
    if temperature is not None and not 0 <= temperature <= 1:
        raise UsageError(f"temperature must be from 0 to 1, not {temperature}")


def _checked_value(name: str, value: object, shape: Shape) -> object:
    match shape.kind, value:
        case "string", str(text):
            if name in _PHRASES and len(text) > _LONGEST_PHRASE:
                raise UsageError(f"{name} has {len(text)} characters, and the most is {_LONGEST_PHRASE}")
            return well_formed(text)
        case "array", [*items]:
            if len(items) > _MOST_ITEMS:
                raise UsageError(f"{name} has {len(items)} items, and the most is {_MOST_ITEMS}")
            return [_checked_value(f"each of {name}", item, shape.parts[0]) for item in items]
        case ("boolean", bool()) | ("object", dict()):
            return value
        case "union", _:
            for part in shape.parts:
                with suppress(UsageError):
                    return _checked_value(name, value, part)
        case "choice", _ if value in shape.choices:
            return value
        case _, bool():
            pass  # To Python it is a number too.
        case "number", int(number) | float(number) if abs(number) < _LARGEST_NUMBER:
            return float(number)
        case "integer", int(number) | float(number) if abs(number) < _LARGEST_NUMBER and number == int(number):
            return int(number)
    raise UsageError(f"{name} must be {_expected(shape)}, not {shorten(repr(value))}")


def _expected(shape: Shape) -> str:
    if shape.kind == "union":
        return " or ".join(map(_expected, shape.parts))
    return f"one of {', '.join(shape.choices)}" if shape.kind == "choice" else _EXPECTED[shape.kind]
