"""Edit TOML, keeping its comments, order and layout. It has the methods of `JsonText`."""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.container import Container
from tomlkit.items import InlineTable, Table

from remind_ls.admin.agents.json_text import Keys

_TO_GO = "remind-ls takes this header out"
_HEADER_TO_GO = re.compile(rf"(?:(?<=\n)\n)?^.*# {_TO_GO}\n?", re.MULTILINE)


class TomlText:
    def __init__(self, text: str) -> None:
        """Raises ValueError with the place of a mistake."""
        self._read(text)

    def put(self, keys: Keys, value: object) -> None:
        """A new server's table goes at the end, where it comes between no comment and what that is about."""
        document = tomlkit.parse(self.text)
        if len(keys) == 2 and isinstance(value, dict) and not isinstance(document.get(keys[0]), InlineTable):
            header = tomlkit.key([str(key) for key in keys]).as_string()
            body = tomlkit.dumps({key: _inline(inner) for key, inner in value.items()})
            gap = "" if not self.text else "\n" if self.text.endswith("\n") else "\n\n"
            self._read(f"{self.text}{gap}[{header}]\n{body}")
        else:
            _at(document, keys[:-1])[keys[-1]] = _inline(value)
            self._read(tomlkit.dumps(document))

    def delete(self, keys: Keys) -> None:
        document = tomlkit.parse(self.text)
        _take_out(document, keys)
        self._read(_HEADER_TO_GO.sub("", tomlkit.dumps(document)))

    def _read(self, text: str) -> None:
        self.text = text
        self.data: Any = tomllib.loads(text)


def _at(document: Any, keys: Keys) -> Any:
    for key in keys:
        document = document[key]
    return document


def _inline(value: object) -> object:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table


def _take_out(container: Container, keys: Keys) -> None:
    """What the keys name, or everything if there are none, from each of the pieces that a table may be written in.

    To tomlkit a table holds the comments above the next one, so it is emptied and only its header is dropped.
    """
    for key, item in list(container.body):
        if key is None or (keys and key.key != keys[0]):
            continue
        if isinstance(item, Table):
            _take_out(item.value, keys[1:])
            if len(keys) <= 1 and not item.is_super_table():
                item.comment(_TO_GO)
        elif len(keys) > 1:
            del _at(item, keys[1:-1])[keys[-1]]
        elif key in container:
            container.remove(key)
