"""Compare a result with the shape that the manual gives for it.

A dict is met by one with at least its keys, since results may gain fields. A list is met item by item, a type by any
value of it, and anything else by an equal value. `$name` in a string stands for what `Keep("name")` met earlier.
"""

import re
from dataclasses import dataclass
from string import Template


@dataclass
class Keep:
    """Any value but null, which later steps can use as `$name`."""

    name: str


@dataclass
class Some:
    """A list in which at least one item has this shape."""

    shape: object


@dataclass
class Text:
    """A string in which this pattern is found. Its named groups are kept."""

    pattern: str


def fields(names, **shapes):
    """A dict with these fields, whatever their values, and with the others in the given shapes."""
    return dict.fromkeys(names.split(), object) | shapes


def filled(value, kept):
    """The value with each `$name` replaced. A name that stands alone keeps its value's type."""
    if isinstance(value, dict):
        return {key: filled(item, kept) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item, kept) for item in value]
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"\$\w+", value):
        return kept[value[1:]]
    return Template(value).substitute(kept)


def keeps_something(shape):
    if isinstance(shape, dict):
        return keeps_something(list(shape.values()))
    if isinstance(shape, list):
        return any(map(keeps_something, shape))
    return isinstance(shape, Keep)


def check(value, shape, kept=None, where="result"):
    kept = {} if kept is None else kept
    problem = f"{where} is {value!r}, but the manual has {shape!r}"
    if isinstance(shape, dict):
        assert isinstance(value, dict), problem
        for key, inner in shape.items():
            assert key in value, f"{where} lacks {key!r}: {value!r}"
            check(value[key], inner, kept, f"{where}.{key}")
    elif isinstance(shape, list):
        assert isinstance(value, list) and len(value) == len(shape), problem
        for index, inner in enumerate(shape):
            check(value[index], inner, kept, f"{where}[{index}]")
    elif isinstance(shape, Some):
        assert isinstance(value, list) and any(_fits(item, shape.shape, kept) for item in value), problem
    elif isinstance(shape, Text):
        assert isinstance(value, str), problem
        found = re.search(Template(shape.pattern).safe_substitute(kept), value, re.DOTALL)
        assert found, problem
        kept.update(found.groupdict())
    elif isinstance(shape, Keep):
        assert value is not None, problem
        kept[shape.name] = value
    elif isinstance(shape, type):
        assert isinstance(value, shape), problem
    else:
        assert value == filled(shape, kept), problem


def _fits(value, shape, kept):
    try:
        check(value, shape, kept)
    except AssertionError:
        return False
    return True
