"""TOON. The library decodes the text, and its indentation then tells the lines."""

from typing import Any

from remind_ls.syntax.formats.document import DEEPEST, TOO_DEEP, MalformedError
from remind_ls.syntax.formats.values import NULL, Bare, Value, value_of

# A table's header is repeated for each row, so a small file can stand for a huge value.
_MOST_GROWTH = 20


class _IndentedLine:
    """With the lines that are indented under it."""

    __slots__ = ("indent", "last", "number", "text", "under")

    def __init__(self, number: int, indent: int, text: str) -> None:
        self.number = self.last = number
        self.indent, self.text = indent, text
        self.under: list[_IndentedLine] = []


def read_toon(text: str) -> list[Value]:
    """The document, or none if the text is blank."""
    import toon_format

    top, step = _nested_lines(text)
    if not top.under:
        return []
    try:
        data = toon_format.loads(text, indent_size=step, parse_int=Bare, parse_float=Bare)
    except toon_format.ToonDecodeError as error:
        raise MalformedError((error.line or 1) - 1, f"not valid TOON: {error.msg}") from None
    first = top.under[0]
    has_header = first.text.startswith("[")
    return [_located(data, first.number, top.last, first.under if has_header else top.under, 0)]


def _nested_lines(text: str) -> tuple[_IndentedLine, int]:
    """A line that holds all the others, and the width of one level."""
    above = [_IndentedLine(0, -1, "")]
    step = 0
    allowance = 2**20 + _MOST_GROWTH * len(text)
    for number, source in enumerate(text.split("\n")):
        content = source.lstrip(" ")
        if not content or content.startswith("#"):
            continue
        line = _IndentedLine(number, len(source) - len(content), content.rstrip(" "))
        while above[-1].indent >= line.indent:
            above.pop()
        if len(above) > DEEPEST + 1:
            raise MalformedError(number, TOO_DEEP)
        header = above[-1]
        if header.text.endswith("}:"):
            allowance -= len(header.text) + 8 * header.text.count("{")
            if allowance < 0:
                raise MalformedError(header.number, f"its tables expand to more than {_MOST_GROWTH} times its size")
        header.under.append(line)
        for outer in above:
            outer.last = number
        above.append(line)
        step = step or line.indent
    return above[0], step or 2


def _located(data: Any, number: int, last: int, lines: list[_IndentedLine], depth: int) -> Value:
    if data is None:
        return value_of(NULL, number, last)
    if not isinstance(data, list | dict):
        scalar = data if isinstance(data, str) else Bare(str(data).lower())
        return value_of(scalar, number, last)
    if depth == DEEPEST:
        raise MalformedError(number, TOO_DEEP)
    # Members that have no lines of their own, such as the cells of a row, are on that of their container.
    places = [(line.number, line.last, line.under) for line in lines] if len(lines) == len(data) else []
    places = places or [(number, number, [])] * len(data)
    if isinstance(data, list):
        return value_of([_located(item, *at, depth + 1) for item, at in zip(data, places, strict=True)], number, last)
    entries = {key: _located(item, *at, depth + 1) for (key, item), at in zip(data.items(), places, strict=True)}
    return value_of(entries, number, last)
