"""How a setting is declared. A section is a frozen dataclass, and may hold other sections."""

from collections.abc import Iterator, Mapping
from dataclasses import field, fields
from typing import Any, Literal, NamedTuple

from remind_ls.workspace.settings import values

Scope = Literal["user", "workspace", "editor"]
"""The least trusted place that may set it. A cloned repository's settings are `workspace`."""


class Definition(NamedTuple):
    default: object
    read: values.Reader
    meaning: str
    scope: Scope
    adds: bool
    """Its value is a tuple, to which each file adds, so that none can undo what another says."""


def setting(
    default: object, read: values.Reader, meaning: str, scope: Scope = "workspace", *, adds: bool = False
) -> Any:
    definition = Definition(default, read, meaning, scope, adds)
    return field(default=None if default is None else read(default), metadata={"definition": definition})


def definitions_in(section: Any, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    for one in fields(section):
        if one.metadata:
            yield prefix + one.name, one.metadata["definition"]
        else:
            yield from definitions_in(one.type, f"{prefix}{one.name}.")


def build(section: Any, given: Mapping[str, object], prefix: str = "") -> Any:
    chosen = {}
    for one in fields(section):
        if not one.metadata:
            chosen[one.name] = build(one.type, given, f"{prefix}{one.name}.")
        elif prefix + one.name in given:
            chosen[one.name] = given[prefix + one.name]
    return section(**chosen)
