"""`@verb`, which declares a function to every front end.

A verb takes a `Session` and then its arguments, and returns a `TypedDict`. The first sentence of its docstring is its
line in the help, and a line `name: meaning` there explains an argument. After adding or changing a verb, run
`python scripts/generate.py`.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Group = Literal[
    "find", "notes", "nodes", "history", "episodes", "tasks", "concepts", "entities", "deletion", "personal", "admin"
]
GROUP_TITLES: dict[str, str] = {
    "find": "Find and read",
    "notes": "Look after notes",
    "nodes": "Change what memory shows",
    "history": "History",
    "episodes": "Episodes",
    "tasks": "Tasks",
    "concepts": "Concepts",
    "entities": "Entities",
    "deletion": "Delete and restore episodes and concepts",
    "personal": "Personal memory",
    "admin": "The workspace",
}
"""The headings under which the help and the reference list the verbs."""
Wrapper = Callable[[Callable[..., Any]], Callable[..., Any]]
VIEW_PREFIX = "editor."


class Effect(Enum):
    READS = "reads"
    """It changes nothing, not even heat."""
    WARMS = "warms"
    """It reads, and counts as a use of what it finds."""
    WRITES_STORE = "writes the database"
    WRITES_FILES = "writes files"


@dataclass(frozen=True)
class Verb:
    name: str
    """In snake case, as the Python method and the MCP tool have it."""
    function: Callable[..., Any]
    group: Group | Literal["editor"]
    effect: Effect
    for_agents: bool = False
    catches_up: bool = True
    locks_itself: bool = False
    slow: bool = False
    personal: bool = False
    screens_input: bool = False
    wrapper: Wrapper | None = None

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        """The first sentence of the description, without its full stop."""
        return re.split(r"\.\s|\.$", self.description)[0].replace("\n", " ")

    @property
    def repeatable(self) -> bool:
        """Whether a call that failed halfway can be made again. Compiling only brings the index up to date."""
        return self.effect in (Effect.READS, Effect.WARMS) or self.name == "compile"


DECLARED: dict[str, Verb] = {}
"""The verbs of the modules that have been imported so far. `registry` knows them all."""


def verb(
    *,
    group: Group,
    effect: Effect,
    name: str | None = None,
    for_agents: bool = False,
    catches_up: bool = True,
    locks_itself: bool = False,
    slow: bool = False,
    personal: bool = False,
    screens_input: bool = False,
    wrapper: Wrapper | None = None,
) -> Callable[[Function], Function]:
    """Declare a verb. The function is returned as it is, so other code can call it directly.

    name: if it is not the function's.
    for_agents: offer it as an MCP tool.
    catches_up: compile changed files first. Turn it off if the verb needs no index, or compiles by itself.
    locks_itself: a verb that writes files runs under the workspace's lock, unless it has this or is `slow`.
    slow: it can take minutes, so a server runs it on another thread and goes on answering.
    personal: it works on the user's personal memory, and needs nothing from this workspace's database.
    screens_input: it reads only what the screen shows. The gate then looks for secrets in its result, but not for
        private notes' words. Any verb that can be made to say a text of the caller's choice needs this, since
        withholding that text would confirm a guess.
    wrapper: a decorator that applies when a front end calls the verb, and not when other code does.
    """

    def declare(function: Function) -> Function:
        _add(
            Verb(
                name or function.__name__,
                function,
                group,
                effect,
                for_agents=for_agents,
                catches_up=catches_up and not personal,
                locks_itself=locks_itself or slow or personal,
                slow=slow,
                personal=personal,
                screens_input=screens_input,
                wrapper=wrapper,
            )
        )
        return function

    return declare


def editor_view(
    *, effect: Effect = Effect.READS, name: str | None = None, wrapper: Wrapper | None = None
) -> Callable[[Function], Function]:
    """Declare a `remind.editor.*` command. It is called as a verb is, but only our editor plugins may rely on it."""

    def declare(function: Function) -> Function:
        full_name = VIEW_PREFIX + (name or function.__name__)
        _add(Verb(full_name, function, "editor", effect, locks_itself=True, wrapper=wrapper))
        return function

    return declare


def _add(declared: Verb) -> None:
    if declared.name in DECLARED:
        raise ValueError(f"{declared.name} is already a verb, in {DECLARED[declared.name].function.__module__}")
    DECLARED[declared.name] = declared
