"""How a setting is declared. A section is a class whose attributes are settings, or other sections."""

from collections.abc import Iterator, Mapping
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
    initial: object
    """The default as `read` gives it."""


def setting(
    default: object, read: values.Reader, meaning: str, scope: Scope = "workspace", *, adds: bool = False
) -> Any:
    return Definition(default, read, meaning, scope, adds, initial=None if default is None else read(default))


class Section:
    """Read-only values. It is no dataclass, because making thirty of those would slow every command by 40 ms."""

    def __init__(self, given: Mapping[str, object] | None = None, prefix: str = "") -> None:
        """`given` holds values that have been read, by dotted key. The other settings get their defaults."""
        given = given or {}
        for name, member in self._members():
            if isinstance(member, Definition):
                self.__dict__[name] = given.get(prefix + name, member.initial)
            else:
                self.__dict__[name] = member(given, f"{prefix}{name}.")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"the setting {name} is read-only")

    @classmethod
    def definitions(cls, prefix: str = "") -> Iterator[tuple[str, Definition]]:
        """Every setting in it and in its sections, by dotted key."""
        for name, member in cls._members():
            if isinstance(member, Definition):
                yield prefix + name, member
            else:
                yield from member.definitions(f"{prefix}{name}.")

    @classmethod
    def _members(cls) -> Iterator[tuple[str, "Definition | type[Section]"]]:
        # A setting is assigned its definition. An inner section is only annotated with its class.
        for section in reversed(cls.__mro__[:-1]):
            for name, annotation in section.__annotations__.items():
                yield name, vars(section).get(name, annotation)
