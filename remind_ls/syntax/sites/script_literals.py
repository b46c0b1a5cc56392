"""The plain values in a JavaScript, TypeScript or Python file. Nothing in it is run."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)
    |(?P<string>'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\]|\\.)*+`)
    |(?<=[=(,:])\s*+/(?![/*])(?:[^/\\\n\[]|\\.|\[[^\]\n]*+\])++/
    |(?P<word>[\w$]++)|(?P<mark>\S)""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = {"true": True, "false": False}
_DEEPEST = 100


class Written(str):
    """A string of a file, which knows where it stands there, with its quotes if it has any."""

    start = 0
    end = 0

    @classmethod
    def at(cls, value: str, start: int, end: int) -> Self:
        written = cls(value)
        written.start, written.end = start, end
        return written


class _Computed:
    def __repr__(self) -> str:
        return "COMPUTED"


COMPUTED = _Computed()
"""A value that only running the file would give."""


class _Group:
    """What stands between two brackets, while it is being read."""

    def __init__(self, opener: str) -> None:
        self.opener = opener
        self.members: dict[object, Any] = {}
        self.parts: list[Any] = []
        """The tokens and inner groups since the last comma."""

    def end_member(self) -> None:
        parts = self.parts
        self.parts = []
        key: object = len(self.members)
        if self.opener == "{" and len(parts) > 2 and parts[1] == ":" and isinstance(parts[0], str):
            key, parts = str(parts[0]), parts[2:]
        if len(parts) > 1 and type(parts[1]) is str and parts[1] in ("as", "satisfies"):
            parts = parts[:1]
        if parts[:3] == ["require", ".", "resolve"] and len(parts) == 4 and isinstance(parts[3], list):
            parts = parts[3]  # It stands for the path that it is given.
        if len(parts) == 1 and type(parts[0]) is not str:
            self.members[key] = parts[0]
        elif parts:
            self.members[key] = _WORDS.get(parts[0], COMPUTED) if len(parts) == 1 else COMPUTED
            # Objects in an expression, such as the argument of `defineConfig(…)`, are kept under numbers.
            for part in parts:
                if isinstance(part, dict | list):
                    self.members[len(self.members)] = part

    def value(self) -> dict[object, Any] | list[Any]:
        self.end_member()
        return self.members if self.opener == "{" else list(self.members.values())


def javascript_values(text: str) -> list[Any]:
    """The objects and arrays of a script, with its strings as `Written`. A call's arguments count as an array."""
    groups = [_Group("[")]
    for token in _TOKEN.finditer(text):
        string, mark = token["string"], token["mark"]
        if string and "${" not in string:
            groups[-1].parts.append(Written.at(re.sub(r"\\(.)", r"\1", string[1:-1]), *token.span()))
        elif mark in ("{", "[", "("):
            if len(groups) > _DEEPEST:
                return []
            groups.append(_Group(mark))
        elif mark in ("}", "]", ")") and len(groups) > 1:
            value = groups.pop().value()
            groups[-1].parts.append(value)
        elif mark in (",", ";"):
            groups[-1].end_member()
        elif not token[0].startswith(("//", "/*")):
            groups[-1].parts.append(token[0])
    return list(groups[0].value())


def objects_in(value: object) -> Iterator[dict[Any, Any]]:
    """Each object in a value, the outermost first."""
    level = [value]
    while level:
        yield from (item for item in level if isinstance(item, dict))
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [member for members in inner for member in members]


def python_values(text: str) -> dict[str, Any]:
    """What a module assigns to names at its top level."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    values: dict[str, Any] = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                values[name] = COMPUTED
                with suppress(ValueError, TypeError, RecursionError):
                    values[name] = ast.literal_eval(value)
    return values
