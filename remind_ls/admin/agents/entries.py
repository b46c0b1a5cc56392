"""The server and the hooks as an agent's settings spell them, and how ours are known among others."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from remind_ls.admin.agents.clients import CLAUDE_CODE, CODEX, GEMINI, INJECT, RECORD, AgentClient, HookPoint
from remind_ls.admin.agents.environment import fixed_values, key_names, passed_names
from remind_ls.admin.agents.hook_commands import command_words, posix_command, powershell_command
from remind_ls.verbs.session import Json

SERVER_NAME = "remind"
_HOOK_SECONDS = 30
_DOLLAR = re.compile(r"\$(?=[\w{])")
_GEMINIS_DOLLAR = "${REMIND_LS_DOLLAR:-$}"
_OUR_PROGRAM = re.compile(r"(?:.*[\\/])?remind(?:[-_]ls)?(?:\.exe)?", re.IGNORECASE)


class OurCall(NamedTuple):
    """A command line that runs this program."""

    program: str
    """Its first word, which may be a launcher such as `python` or `uvx`."""
    arguments: list[str]
    """Those after our own name."""

    def flag(self, *names: str) -> str | None:
        for word, following in zip(self.arguments, [*self.arguments[1:], ""], strict=True):
            name, sign, value = word.partition("=")
            if name in names:
                return value if sign else following
        return None


class FoundHook(NamedTuple):
    place: tuple[str | int, ...]
    """Its keys in the settings: `hooks`, the event, an index, and within a group `hooks` and another index."""
    call: OurCall


def this_program() -> list[str]:
    """By its full path, since an agent's PATH may not be the shell's."""
    script = shutil.which("remind-ls", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "remind_ls"]


def server(client: AgentClient, arguments: Sequence[str]) -> Json:
    command = [*this_program(), *arguments]
    environment = fixed_values()
    if client is GEMINI:
        command = [_for_gemini(word) for word in command]
        # Gemini CLI fills in a server's variables a second time, where a backslash is the escape.
        environment = {key: _for_gemini(_DOLLAR.sub(r"\\$", value)) for key, value in environment.items()}
        # It withholds whatever looks secret, such as a key or an address with a password, unless it is asked by name.
        addresses = [key for key in passed_names() if "@" in os.environ.get(key, "")]
        environment |= {key: "${" + key + ":-}" for key in (*key_names(), *addresses)}
    entry: Json = {"type": "stdio"} if client.names_type else {}
    entry |= {"command": command[0], "args": command[1:]}
    if environment:
        entry["env"] = environment
    if client is CODEX:  # It passes on little but HOME and PATH.
        entry["env_vars"] = passed_names()
    return entry


def hooks(client: AgentClient) -> dict[str, list[Json]]:
    """By event, the one group or the one hook that we add to its list."""
    events = {}
    for point in client.hooks:
        own = [_hook(client, point, command) for command in point.commands]
        matcher = {"matcher": point.matcher} if point.matcher else {}
        events[point.event] = [{**matcher, "hooks": own}] if client.groups_hooks else own
    return events


def our_server(entry: object) -> OurCall | None:
    if not isinstance(entry, dict) or not isinstance(entry.get("args"), list):
        return None
    words: list[Any] = [entry.get("command"), *entry["args"]]
    if not all(isinstance(word, str) for word in words):
        return None
    return _our_call(words, ("serve",))


def our_hooks(settings: Json) -> Iterator[FoundHook]:
    for event, items in _as(dict, settings.get("hooks")).items():
        for index, item in enumerate(_as(list, items)):
            place = ("hooks", event, index)
            grouped = enumerate(_as(list, _as(dict, item).get("hooks")))
            for where, hook in [(place, item), *(((*place, "hooks", inner), hook) for inner, hook in grouped)]:
                words = command_words(_as(str, _as(dict, hook).get("command")))
                call = _our_call(words, INJECT) or _our_call(words, RECORD)
                if call:
                    yield FoundHook(where, call)


def plain_path(word: str) -> str:
    """A path of a server's entry, without what was done to it for Gemini CLI."""
    return word.replace(_GEMINIS_DOLLAR, "$")


def _our_call(words: list[str], command: tuple[str, ...]) -> OurCall | None:
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        if _OUR_PROGRAM.fullmatch(word) and tuple(rest[: len(command)]) == command:
            return OurCall(plain_path(words[0]), rest)
    return None


def _as(kind: type, value: object) -> Any:
    """The value, or an empty one if the settings have something else there."""
    return value if isinstance(value, kind) else kind()


def _for_gemini(text: str) -> str:
    """Its settings have no escape for `$NAME`, so the sign is given as the default of a variable that nobody sets."""
    return _DOLLAR.sub(_GEMINIS_DOLLAR, plain_path(text))


def _hook(client: AgentClient, point: HookPoint, arguments: tuple[str, ...]) -> Json:
    program, *words = [*this_program(), *arguments]
    if not _is_windows():
        command = posix_command([program, *words], fixed_values(), client.failure_status)
    elif client is CLAUDE_CODE:  # It runs hooks in Git Bash.
        command = posix_command([program.replace("\\", "/"), *words], fixed_values(), client.failure_status)
    else:
        command = powershell_command([program, *words], fixed_values(), client.failure_status)
    hook = {"type": "command", "command": command, "timeout": _HOOK_SECONDS * client.ticks_per_second}
    is_in_background = client is CLAUDE_CODE and arguments == RECORD and INJECT in point.commands
    return hook | {"async": True} if is_in_background else hook


def _is_windows() -> bool:
    return os.name == "nt"
