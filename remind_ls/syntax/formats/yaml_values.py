"""YAML, built from the parser's events: no tag runs, and what aliases add is counted before it is copied."""

import re
from bisect import bisect_left
from typing import Any, NamedTuple

from remind_ls.syntax.formats.document import DEEPEST, TOO_DEEP, MalformedError
from remind_ls.syntax.formats.values import NULL, Bare, Value, put, value_of
from remind_ls.syntax.formats.yaml_writer import YAML_BARE, one_line
from remind_ls.text.lines import well_formed

_MOST_FROM_ALIASES = 2**19
_STANDARD_TAG = "tag:yaml.org,2002:"
_MERGE = Bare("<<")
_YAML_BREAK = re.compile("[\n\x85\u2028\u2029]")


def read_yaml(text: str) -> list[Value]:
    """One value for each document."""
    import yaml

    text = text.removesuffix("\n") + "\n"  # Or a last block scalar would depend on how the file was saved.
    builder = _ValueBuilder(text)
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.ScalarEvent):
                builder.scalar(event)
            elif isinstance(event, yaml.CollectionStartEvent):
                builder.open(event, is_map=isinstance(event, yaml.MappingStartEvent))
            elif isinstance(event, yaml.CollectionEndEvent):
                builder.close(event)
            elif isinstance(event, yaml.AliasEvent):
                builder.alias(event)
    except yaml.MarkedYAMLError as error:
        # The scanner notices an open quote or a missing colon only on a later line.
        at_start = isinstance(error, yaml.scanner.ScannerError) and re.search("':'|end of stream", error.problem or "")
        mark = (error.context_mark if at_start else None) or error.problem_mark
        # libyaml reads ahead, and so may meet a limit of its own first.
        fault = TOO_DEEP if "nesting depth" in str(error.problem) else f"not valid YAML: {error.problem}"
        if "cannot start any token" in fault:
            fault = "not valid YAML: a tab cannot indent, and @, ` and % cannot start a value"
        raise MalformedError(builder.line_of(mark), fault) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(max(error.character, 0))), 0))
        raise MalformedError(line, f"not valid YAML: {error.reason}") from None
    return builder.documents


class _Open(NamedTuple):
    event: Any
    is_map: bool
    members: list[Value]
    """A map's keys and values in turn."""


class _ValueBuilder:
    def __init__(self, text: str) -> None:
        self.documents: list[Value] = []
        self._open: list[_Open] = []
        self._depth = 0
        self._last_line = text.rstrip().count("\n")
        self._anchors: dict[str, Value] = {}
        self._allowance = _MOST_FROM_ALIASES
        # YAML also ends a line at three characters that no editor does.
        self._false_breaks = [number for number, end in enumerate(_YAML_BREAK.findall(text)) if end != "\n"]

    def line_of(self, mark: Any, back: int = 0) -> int:
        return min(int(mark.line) - back - bisect_left(self._false_breaks, mark.line), self._last_line)

    def scalar(self, event: Any) -> None:
        text = well_formed(event.value)
        if not event.style and event.tag not in ("!", _STANDARD_TAG + "str"):
            if text in ("", "~", "null", "Null", "NULL"):
                text = NULL
            elif YAML_BARE.fullmatch(text):
                text = Bare(text.lower() if text.isalpha() else text)
        line = self.line_of(event.start_mark)
        # A block scalar ends at the start of the next line.
        end = self.line_of(event.end_mark, event.end_mark.column == 0)
        self._finish(event, value_of(text, line, max(end, line)))

    def open(self, event: Any, *, is_map: bool) -> None:
        self._depth += 1 + _has_own_tag(event)
        if self._depth > DEEPEST:
            raise MalformedError(self.line_of(event.start_mark), TOO_DEEP)
        self._anchors.pop(event.anchor, None)
        self._open.append(_Open(event, is_map, []))

    def close(self, end: Any) -> None:
        event, is_map, members = self._open.pop()
        self._depth -= 1 + _has_own_tag(event)
        last_line = self.line_of(end.start_mark) if event.flow_style or not members else members[-1].last_line
        self._finish(
            event, value_of(self._map(members) if is_map else members, self.line_of(event.start_mark), last_line)
        )

    def alias(self, event: Any) -> None:
        line = self.line_of(event.start_mark)
        value = self._anchors.get(event.anchor)
        if value is None:
            raise MalformedError(line, "not valid YAML: an alias names no anchor that ends before it")
        self._allowance -= value.size
        if self._allowance < 0:
            raise MalformedError(line, f"its aliases expand to more than {_MOST_FROM_ALIASES // 1024} KB")
        self._add(_copy(value, line, self._depth))

    def _finish(self, event: Any, value: Value) -> None:
        if _has_own_tag(event):
            if len(event.tag) > 200:  # A directive can make each use of a short tag a long one.
                raise MalformedError(value.line, "a tag is longer than 200 characters")
            value = value_of({event.tag: value}, value.line, value.last_line)
        if event.anchor:
            self._anchors[event.anchor] = value
        self._add(value)

    def _add(self, value: Value) -> None:
        (self._open[-1].members if self._open else self.documents).append(value)

    def _map(self, members: list[Value]) -> dict[str, Value]:
        entries: dict[str, Value] = {}
        for key, value in zip(members[::2], members[1::2], strict=True):
            sources = value.data if isinstance(value.data, list) else [value]
            if (
                isinstance(key.data, Bare)
                and key.data == _MERGE
                and all(type(source.data) is dict for source in sources)
            ):
                for source in sources:
                    assert isinstance(source.data, dict)
                    entries |= {name: item for name, item in source.data.items() if name not in entries}
            else:
                put(entries, self._name(key), value._replace(line=key.line, last_line=max(value.last_line, key.line)))
        return entries

    def _name(self, key: Value) -> str:
        if isinstance(key.data, str):
            return str(key.data)
        if key.size > 1024:  # Each level of keys within keys doubles the escapes.
            raise MalformedError(key.line, "a map or a list that serves as a key is over 1 KB")
        return one_line(key)


def _has_own_tag(event: Any) -> bool:
    """A program's own tag, such as `!Ref`, is part of what a value says, and becomes the key of a map around it."""
    return bool(event.tag) and event.tag != "!" and not event.tag.startswith(_STANDARD_TAG)


def _copy(value: Value, line: int, depth: int) -> Value:
    """An anchor's value as it stands on the line of an alias."""
    data = value.data
    if depth >= DEEPEST and not isinstance(data, str):
        raise MalformedError(line, TOO_DEEP)
    if isinstance(data, list):
        data = [_copy(item, line, depth + 1) for item in data]
    elif isinstance(data, dict):
        data = {key: _copy(item, line, depth + 1) for key, item in data.items()}
    return Value(data, line, line, value.size)
