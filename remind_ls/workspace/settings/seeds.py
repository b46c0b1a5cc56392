"""The heat and pin with which a new node starts: `.remindb/temperatures.json` and `.remindb/pinned`."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.patterns import Patterns

STARTING_HEAT = 0.5
Heats = dict[tuple[str, ...], float]


class Seeds(NamedTuple):
    heats: Heats
    pins: Patterns | None = None

    def heat(self, path: str) -> float | None:
        """The heat of the most specific key that covers a path."""
        parts = tuple(unicodedata.normalize("NFC", path).split("/")) if self.heats else ()
        covering = (self.heats.get(parts[:length]) for length in range(len(parts), -1, -1))
        return next((heat for heat in covering if heat is not None), None)

    def starting_heat(self, path: str) -> float:
        heat = self.heat(path)
        return STARTING_HEAT if heat is None else heat

    def pinned(self, path: str) -> bool:
        return bool(self.pins and self.pins.verdict(path))


def read_heats(document: object) -> Heats:
    if not isinstance(document, dict):
        raise ValueError("it must be an object that maps paths to temperatures")
    heats: Heats = {}
    for parts, value in _entries(document, ()):
        name = "/".join(parts)
        path = parts[:-1] if parts[-1] == "*" else parts
        if path in heats:
            raise ValueError(f"two keys set {name}")
        try:
            heats[path] = values.fraction(value)
        except ValueError as error:
            raise ValueError(f"{name} must be {error}, not {value!r}") from None
    return heats


def _entries(document: dict[str, object], prefix: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in document.items():
        parts = tuple(unicodedata.normalize("NFC", key).removeprefix("./").removesuffix("/").split("/"))
        if "" in parts or ".." in parts:
            raise ValueError(f"the key {key!r} has an empty or `..` segment")
        if isinstance(value, dict):
            yield from _entries(value, prefix + parts)
        else:
            yield prefix + parts, value
