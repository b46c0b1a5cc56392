"""How a verb is spelled in the shell. Most spellings are made from the signature, and `compat` has the others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.session import Json, Session


class Flag(NamedTuple):
    spellings: str
    """Such as `-n --limit`."""
    argument: str
    """The verb's parameter, whose type it takes. A name that the verb lacks makes it a switch, unless `has_value`."""
    meaning: str
    has_value: bool = False
    alone: str | None = None
    """Its value when it is given without one."""
    opposite: str = ""
    """The spelling that turns a switch off."""


YES = Flag("-y --yes", "yes", "do not ask first")


@dataclass(frozen=True)
class CommandLine:
    name: str
    verb: Verb
    wording: Callable[[Any], str] | None = None
    """The result as text. Without it, `cli/output.py` shows the result."""
    words: str = ""
    """The arguments that are given without a flag, such as `task_id [reason]`."""
    flags: Sequence[Flag] = ()
    fixed: Mapping[str, object] = field(default_factory=dict)
    """Arguments that it passes unless a flag says otherwise."""
    summary: str = ""
    """If it is not the verb's."""
    question: str = ""
    """What to ask before something that is hard to undo. `YES` must be among the flags."""
    adapt: Callable[[Json], Json] | None = None
    """Turns the arguments as typed into the verb's."""
    in_background: Callable[[Session, Json], Sequence[str]] | None = None
    """From the flags, the command that another process is to run instead, if any."""
