"""What `doctor` says about the agents: which are connected, and what keeps one from working."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from remind_ls.admin.agents.clients import CLIENTS, CODEX, AgentClient, user_location
from remind_ls.admin.agents.entries import FoundHook, OurCall, our_hooks, our_server, plain_path
from remind_ls.admin.agents.settings_file import AgentSettings, mentions_us
from remind_ls.admin.agents.setup import has_plugin
from remind_ls.errors import RemindError


def describe_agents(project: Path) -> tuple[str, list[str]]:
    """A line that names the connected agents, and their faults."""
    connected, faults = [], []
    for client in CLIENTS.values():
        try:
            servers = _servers(client, project)
            hooks = [hook for file in _ours(user_location(client.hooks_file)) for hook in our_hooks(file.data)]
            is_plugin = has_plugin(client)
            found = list(_faults_of_plugin(client, hooks) if is_plugin else _faults(client, servers, hooks))
            if is_plugin:
                connected.append(f"{client.name} (plugin)")
            elif servers:
                connected.append(client.name if hooks else f"{client.name} (no hooks)")
            elif hooks:
                connected.append(f"{client.name} (hooks only)")
        except RemindError as error:
            found = [str(error)]
        faults += [f"{client.name}: {fault}" for fault in found]
    return ", ".join(connected) or "none is connected; `remind setup AGENT` does that", faults


def _ours(*paths: Path) -> list[AgentSettings]:
    return [AgentSettings(path) for path in paths if mentions_us(path)]


def _servers(client: AgentClient, project: Path) -> list[OurCall]:
    files = _ours(project / client.project_file, *([user_location(client.user_file)] if client.user_file else []))
    sections = [(client.section,), ("projects", project.as_posix(), client.section)]
    found = (
        our_server(entry) for file in files for keys in sections for entry in (file.get(keys, dict) or {}).values()
    )
    return [call for call in found if call]


def _faults_of_plugin(client: AgentClient, hooks: list[FoundHook]) -> Iterator[str]:
    if hooks:
        yield f"the plugin and the settings both have our hooks; run `remind setup {client.name} --remove`"
    if not shutil.which("remind-ls"):
        yield "the plugin needs remind-ls on the PATH"


def _faults(client: AgentClient, servers: list[OurCall], hooks: list[FoundHook]) -> Iterator[str]:
    again = f"run `remind setup {client.name}`"
    for program in dict.fromkeys(call.program for call in (*servers, *(hook.call for hook in hooks))):
        if os.path.isabs(program) and not shutil.which(program):
            yield f"the program {program} is gone; {again}"
    for call in servers:
        source = plain_path(call.flag("--source", "--root") or "")
        if os.path.isabs(source) and not os.path.isdir(source):
            yield f"the server's folder {source} is gone; {again}"
    if not hooks:
        return
    present = {(hook.place[1], tuple(hook.call.arguments[:2])) for hook in hooks}
    missing = [
        point.event for point in client.hooks if any((point.event, each) not in present for each in point.commands)
    ]
    if missing:
        yield f"there is no hook for {', '.join(missing)}; {again}"
    elif AgentSettings(user_location(client.hooks_file)).data.get("disableAllHooks") is True:
        yield "disableAllHooks turns the hooks off"
    elif client is CODEX and not _codex_trusts_any(hooks):
        yield "the hooks do not run until you trust them in /hooks"


def _codex_trusts_any(hooks: list[FoundHook]) -> bool:
    """It keeps a hash for each trusted hook, under `FILE:session_start:0:0` and the like."""
    state = AgentSettings(user_location(CODEX.user_file or "")).get(("hooks", "state"), dict) or {}
    trusted = {key.rpartition("hooks.json:")[2].replace("_", "") for key in state}
    return any(f"{hook.place[1]}:{hook.place[2]}:{hook.place[-1]}".lower() in trusted for hook in hooks)
