"""JSON and JSON Lines. The standard library validates the text, and a pass over its tokens then finds the lines."""

import json
import re

from remind_ls.syntax.formats.document import DEEPEST, TOO_DEEP, MalformedError
from remind_ls.syntax.formats.values import Bare, Value, put, value_of
from remind_ls.text.lines import well_formed

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\n\[\]{}]|[^\s,:\[\]{}]++')
_VALIDATOR = json.JSONDecoder(parse_int=str, parse_float=str)


def read_json(text: str, first_line: int = 0) -> list[Value]:
    """The document, or none if the text is blank."""
    if not text.strip():
        return []
    try:
        _VALIDATOR.decode(text)
    except json.JSONDecodeError as error:
        # What is missing at the end is missing from the last line that has any text.
        line = text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise MalformedError(first_line + line, f"not valid JSON: {_cause(error)}") from None
    except RecursionError:
        pass  # It is valid up to far beyond the depth at which it is refused below.
    return [_located(text, first_line)]


def read_json_lines(text: str) -> list[Value]:
    """One array of the records."""
    if text.lstrip().partition("\n")[0].rstrip() in ("[", "{"):
        line = text.count("\n", 0, len(text) - len(text.lstrip()))
        raise MalformedError(line, "not valid JSON Lines: a record must fit on one line; is this a .json file?")
    records = [record for number, line in enumerate(text.split("\n")) for record in read_json(line, number)]
    return [value_of(records, records[0].line, records[-1].line)] if records else []


def _cause(error: json.JSONDecodeError) -> str:
    text, at = error.doc, error.pos
    if text.startswith(("//", "/*", "#"), at):
        return "it allows no comments"
    if text.startswith("```", at):
        return "this is a Markdown fence"
    if text.startswith(("]", "}"), at) and text[:at].rstrip().endswith(","):
        return "it allows no comma before a closing bracket"
    return error.msg.removesuffix(" at")


def _located(text: str, line: int) -> Value:
    document: list[Value] = []
    inner: list[Value] | dict[str, Value] = document
    key: tuple[str, int] | None = None
    outer: list[tuple[list[Value] | dict[str, Value], tuple[str, int] | None, int]] = []
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token == "\n":
            line += 1
            continue
        if token in "[{":
            if len(outer) == DEEPEST:
                raise MalformedError(line, TOO_DEEP)
            outer.append((inner, key, line))
            inner, key = [] if token == "[" else {}, None
            continue
        data: str | list[Value] | dict[str, Value]
        if token in "]}":
            data, (inner, key, start) = inner, outer.pop()
        else:
            data, start = _scalar(token), line
        if isinstance(inner, list):
            inner.append(value_of(data, start, line))
        elif key is None:
            key = str(data), line
        else:
            put(inner, key[0], value_of(data, key[1], line))
            key = None
    return document[0]


def _scalar(token: str) -> str:
    if token[0] != '"':
        return Bare(token)
    return well_formed(json.loads(token)) if "\\" in token else token[1:-1]
