"""The values in a site's YAML, TOML or JSON settings."""

import json
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml

from remind_ls.syntax.sites.script_literals import Written

_DEEPEST = 100
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "null": None, "~": None, "": None}


def read_settings(name: str, text: str) -> Any:
    """Raises ValueError for a file that is not valid in its format."""
    try:
        if name.endswith(".toml"):
            return tomllib.loads(text)
        if name.endswith(".json"):
            return json.loads(text or "null")
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    return yaml_values(text)


def yaml_values(text: str) -> Any:
    """With each string as `Written`. Built from the parser's events, so no tag runs and no alias is copied."""
    members: list[list[Any]] = [[]]
    opened: list[yaml.CollectionStartEvent] = []
    anchors: dict[str | None, Any] = {}
    value: Any
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            if isinstance(event, yaml.CollectionStartEvent):
                if len(opened) > _DEEPEST:
                    raise ValueError("it is nested too deeply")
                opened.append(event)
                members.append([])
                continue
            if isinstance(event, yaml.AliasEvent):
                members[-1].append(anchors.get(event.anchor))
                continue
            if isinstance(event, yaml.ScalarEvent):
                start, value = event, _scalar(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                items = members.pop()
                start, value = opened.pop(), _map(items) if isinstance(event, yaml.MappingEndEvent) else items  # type: ignore[assignment]
            else:
                continue
            anchors[start.anchor] = {start.tag: value} if start.tag else value
            members[-1].append(anchors[start.anchor])
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    return members[0][0] if members[0] else None


def strings_in(value: object) -> Iterator[tuple[str, Written]]:
    """Each string in a value, once, with the key that it stands under."""
    seen: set[int] = set()
    waiting: list[tuple[str, object]] = [("", value)]
    while waiting:
        key, item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, Written):
            yield key, item
        elif isinstance(item, dict):
            waiting += [(str(name), member) for name, member in reversed(item.items())]
        elif isinstance(item, list):
            waiting += [(key, member) for member in reversed(item)]


def _scalar(event: yaml.ScalarEvent) -> Written | bool | None:
    if not event.style and event.value.lower() in _WORDS:
        return _WORDS[event.value.lower()]
    assert event.start_mark and event.end_mark
    return Written.at(event.value, event.start_mark.index, event.end_mark.index)


def _map(items: list[Any]) -> dict[str, Any]:
    return {str(key): value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str | bool)}
