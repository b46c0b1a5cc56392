"""What the server offers: tools, resources and prompts. Nothing here needs the SDK."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.verbs.parameters import checked, parameters_of
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.settings.schema import Settings
from remind_ls.workspace.workspace import Workspace

Effect = Literal["reads", "adds", "sets", "destroys"]
"""`sets` can be repeated to no further effect. `destroys` replaces or removes something."""

_TYPES: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean", dict: "object"}
CONTINUATION = "continuation"
"""Every tool takes this argument, which asks for the next part of a long reply. The verb never sees it."""
_CLIENTS_OWN = ("wait_for_previous",)
"""Gemini CLI adds this to every tool's schema, to order its calls, and then passes it on."""


def always(_settings: Settings) -> bool:
    return True


@dataclass(frozen=True)
class Tool:
    name: str
    group: str
    effect: Effect
    description: str
    """An agent pays for this on every turn."""
    verb: Callable[..., Any]
    """A function of a `Session`, whose signature gives the tool's arguments."""
    wording: Callable[[Any, Json], str]
    """The reply, from the verb's result and the arguments."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """For the arguments whose names do not say enough."""
    withheld: tuple[str, ...] = ()
    """Arguments of the verb that agents do not get."""
    switches: tuple[str, ...] = ()
    """Further true-or-false arguments, which only the wording sees."""
    adapt: Callable[[Json, Settings], Json] | None = None
    """Turns arguments as the original tool took them into the verb's."""
    offered: Callable[[Settings], bool] = always

    def schema(self) -> Json:
        parameters = {name: one for name, one in parameters_of(self.verb).items() if name not in self.withheld}
        defaults = inspect.signature(self.verb).parameters
        properties = {name: _schema(kind) for name, (kind, _) in parameters.items()}
        for name in parameters:
            if (default := defaults[name].default) and isinstance(default, str | int | float):
                properties[name]["default"] = default
        properties |= {name: _schema(bool) for name in self.switches} | {CONTINUATION: _schema(str)}
        for name, meaning in self.meanings.items():
            properties[name]["description"] = meaning
        required = [name for name, (_, needed) in parameters.items() if needed]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def call(self, workspace: Workspace, given: Json, *, postscript: str = "") -> str:
        """Run the verb as an agent. The postscript counts towards a budget."""
        given = {name: value for name, value in given.items() if name not in (CONTINUATION, *_CLIENTS_OWN)}
        given = self.adapt(given, workspace.settings) if self.adapt else given
        takes = self.schema()["properties"]
        if unknown := [name for name in given if name not in takes]:
            raise UsageError(f"unknown argument {shorten(unknown[0])!r}; this takes {', '.join(takes)}")
        switches = {name: given.get(name) or False for name in self.switches}
        if wrong := [name for name, value in switches.items() if not isinstance(value, bool)]:
            raise UsageError(f"{wrong[0]} must be true or false")
        arguments = checked(self.verb, {name: value for name, value in given.items() if name not in switches})

        def wording(result: Json) -> str:
            return self.wording(result, arguments | switches) + postscript

        return wording(self.verb(Session(workspace, for_agent=True, wording=wording), **arguments))


@dataclass(frozen=True)
class Resource:
    uri: str
    """Or a template, whose variables `read` gets by name."""
    description: str
    read: Callable[..., object]
    """A function of a `Session`. What it returns is sent as JSON, unless it is text."""
    mime_type: str = "application/json"
    offered: Callable[[Settings], bool] = always


@dataclass(frozen=True)
class Prompt:
    name: str
    description: str
    read: Callable[[Session], str]
    offered: Callable[[Settings], bool] = always


def _schema(kind: Any) -> Json:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        options = [_schema(part) for part in parts if part is not NoneType]
        return options[0] if len(options) == 1 else {"anyOf": options}
    if origin is Literal:
        return {"type": "string", "enum": list(parts)}
    if origin is list:
        return {"type": "array", "items": _schema(parts[0])}
    return {"type": _TYPES[origin or kind]} if (origin or kind) in _TYPES else {}
