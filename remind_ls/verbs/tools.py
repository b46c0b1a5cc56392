"""How verbs are offered to agents: as tools, resources and prompts. Nothing here needs the MCP SDK."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.verbs import dispatch
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.parameters import checked, parameters_of
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.shapes import json_schema
from remind_ls.workspace.settings.schema import Settings
from remind_ls.workspace.workspace import Workspace

Behaviour = Literal["reads", "adds", "sets", "destroys"]
"""What a client is told of a tool. `sets` can be repeated to no further effect; `destroys` replaces or removes."""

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
    behaviour: Behaviour
    description: str
    """An agent pays for this on every turn."""
    verb: Verb
    """Its signature gives the tool's arguments."""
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

    @classmethod
    def of(cls, verb: Verb) -> "Tool":
        """The tool of a verb that is declared for agents. It answers in JSON."""
        behaviour: Behaviour = "reads" if verb.effect in (Effect.READS, Effect.WARMS) else "destroys"
        meanings = {name: each.meaning for name, each in parameters_of(verb.function).items() if each.meaning}
        return cls(verb.name, verb.group, behaviour, verb.summary + ".", verb, _as_json, meanings)

    def schema(self) -> Json:
        properties, required = {}, []
        for name, parameter in parameters_of(self.verb.function).items():
            if name in self.withheld:
                continue
            properties[name] = json_schema(parameter.shape)
            if parameter.default:
                properties[name]["default"] = parameter.default
            if parameter.required:
                required.append(name)
        for name in self.switches:
            properties[name] = {"type": "boolean"}
        properties[CONTINUATION] = {"type": "string"}
        for name, meaning in self.meanings.items():
            properties[name]["description"] = meaning
        schema: Json = {"type": "object", "properties": properties}
        if required:
            schema["required"] = required
        return schema

    def call(self, workspace: Workspace, given: Json, offered: Collection[str], *, postscript: str = "") -> str:
        """Run the verb as an agent that has the `offered` tools. The postscript counts towards a budget."""
        given = {name: value for name, value in given.items() if name not in (CONTINUATION, *_CLIENTS_OWN)}
        if self.adapt:
            given = self.adapt(given, workspace.settings)
        takes = self.schema()["properties"]
        for name in given:
            if name not in takes:
                raise UsageError(f"unknown argument {shorten(name)!r}; this takes {', '.join(takes)}")
        switches = {name: given.pop(name, None) or False for name in self.switches}
        for name, value in switches.items():
            if not isinstance(value, bool):
                raise UsageError(f"{name} must be true or false")
        arguments = checked(self.verb.function, given)

        def wording(result: Any) -> str:
            return self.wording(result, arguments | switches) + postscript

        session = Session(workspace, for_agent=True, wording=wording, tools=offered)
        return wording(dispatch.call(session, self.verb, arguments))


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


def _as_json(result: object, _arguments: Json) -> str:
    return json.dumps(result, ensure_ascii=False)
