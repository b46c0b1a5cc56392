"""Work out what connecting or disconnecting an agent changes in its settings. Nothing is written before `apply`."""

import os
from pathlib import Path

from remind_ls.admin.agents import entries
from remind_ls.admin.agents.clients import CLAUDE_CODE, CODEX, CURSOR, AgentClient, user_location
from remind_ls.admin.agents.entries import SERVER_NAME, FoundHook, OurCall, our_hooks, our_server, plain_path
from remind_ls.admin.agents.json_text import Keys
from remind_ls.admin.agents.settings_file import AgentSettings, mentions_us
from remind_ls.errors import ConflictError, UsageError
from remind_ls.verbs.session import Json
from remind_ls.workspace.locations import Root, is_inside

PLUGIN = "remind@remind-ls"
_CURSORS_VERSION = {"version": 1}


class AgentSetup:
    def __init__(self, client: AgentClient, project: Root) -> None:
        self.notes: list[str] = []
        """What was left alone although it bears on the result."""
        self._client = client
        self._project = project
        self._files: dict[str, AgentSettings] = {}

    @property
    def changed(self) -> list[AgentSettings]:
        return [file for file in self._files.values() if file.changes]

    def connect(self) -> None:
        client = self._client
        if has_plugin(client):
            raise ConflictError(f"the plugin {PLUGIN} already connects {client.name}; to use setup, uninstall it first")
        if client.user_file is None and self._project.shallow:
            raise UsageError(f"{client.name} is set up for one project at a time, so run this in the project's folder")
        servers = self._servers_file()
        self._put_server(servers)
        self._drop_older_servers(servers, (client.section,), but=SERVER_NAME)
        self._drop_servers_of_project()
        self._put_hooks(self._file(user_location(client.hooks_file)))

    def disconnect(self) -> None:
        client = self._client
        servers = self._servers_file()
        keys = (client.section, SERVER_NAME)
        call = our_server(servers.get(keys))
        if call:
            servers.delete(keys)
            servers.changes.append(f"- server {SERVER_NAME}: {_line(call)}")
        file = self._file(user_location(client.hooks_file))
        _drop_hooks(file, list(our_hooks(file.data)))
        if client is CURSOR and file.changes and file.data == _CURSORS_VERSION:
            file.delete(("version",))
        if has_plugin(client):
            self.notes.append(f"the plugin {PLUGIN} still connects {client.name}; uninstall it there")

    def apply(self) -> None:
        for file in self.changed:
            file.require_writable()
        for file in self.changed:
            file.save()

    def _file(self, path: Path, *, is_private: bool = True) -> AgentSettings:
        real = os.path.realpath(path)
        if real not in self._files:
            self._files[real] = AgentSettings(path, is_private=is_private)
        return self._files[real]

    def _servers_file(self) -> AgentSettings:
        if self._client.user_file:
            return self._file(user_location(self._client.user_file))
        path = self._project.path / self._client.project_file
        if not is_inside(path, self._project.path):  # A cloned repository could have us write anywhere.
            raise UsageError(f"{path} leads outside the project, through a symlink")
        return self._file(path, is_private=False)

    def _put_server(self, file: AgentSettings) -> None:
        """An earlier entry of ours keeps what the user added to it, such as variables, a timeout or flags."""
        client = self._client
        keys = (client.section, SERVER_NAME)
        old = file.get(keys, dict)
        call = our_server(old)
        if old is not None and call is None:
            raise ConflictError(f"{file.path} has another program's server named {SERVER_NAME}; rename or remove it")
        arguments = ["serve", "--tools", _tools_for(call)]
        if client is CURSOR:  # It starts the user's servers in the home folder.
            arguments += ["--around", "${workspaceFolder}"]
        if call:
            is_redundant = self._names_gone_folder(call) or (client.user_file is None and self._serves_project(call))
            replaced = ("--tools", "--around", *(("--source", "--root") if is_redundant else ()))
            arguments += _without_flags(call.arguments[1:], replaced)
            if not is_redundant and _names_workspace(call):
                self.notes.append(f"the server keeps the workspace that you named for it in {file.path}")
        new = entries.server(client, arguments)
        if old is None:
            file.put(keys, new)
        else:
            _merge(file, keys, new)
        now = our_server(file.get(keys))
        if now and file.get(keys) != old:
            file.changes += [f"- server {SERVER_NAME}: {_line(call)}"] if call else []
            file.changes.append(f"+ server {SERVER_NAME}: {_line(now)}")

    def _drop_older_servers(self, file: AgentSettings, section: Keys, *, but: str) -> None:
        """Those beside ours that do the same under another name."""
        for name, entry in (file.get(section, dict) or {}).items():
            call = our_server(entry)
            is_same = call and (
                self._serves_project(call) if self._client.user_file is None else not _names_workspace(call)
            )
            if call and is_same and name != but:
                file.delete((*section, name))
                file.changes.append(f"- server {name}: {_line(call)}")

    def _drop_servers_of_project(self) -> None:
        """A project's entry outranks the user's. One with no path of this machine may be a team's, and stays."""
        client, root = self._client, self._project.path
        path = root / client.project_file
        if client.user_file is None or self._project.shallow:
            return
        places: list[tuple[AgentSettings, Keys]] = []
        if mentions_us(path) and is_inside(path, root) and os.path.realpath(path) not in self._files:
            places.append((self._file(path), (client.section,)))
        if client is CLAUDE_CODE:  # Where `claude mcp add` puts a server.
            places.append((self._servers_file(), ("projects", root.as_posix(), client.section)))
        for file, section in places:
            is_own = section[0] == "projects"
            for name, entry in (file.get(section, dict) or {}).items():
                call = our_server(entry)
                if call and self._serves_project(call) and (is_own or os.path.isabs(_source(call) or "")):
                    # Claude Code refuses a project's file that has lost its section.
                    is_all = not is_own and file.data == {client.section: {name: entry}}
                    file.delete((*section, name), keeping=0 if is_all else len(section))
                    file.changes.append(f"- server {name}: {_line(call)}")
                elif name == SERVER_NAME:
                    self.notes.append(f"in this project the server {name} of {file.path} is used instead")

    def _serves_project(self, call: OurCall) -> bool:
        source = _source(call)
        if call.flag("--db"):
            return False
        if source is None or self._names_gone_folder(call):
            return True
        return os.path.realpath(self._project.path / os.path.expanduser(source)) == str(self._project.path)

    def _names_gone_folder(self, call: OurCall) -> bool:
        source = _source(call) or ""
        return os.path.isabs(source) and not os.path.isdir(source) and not call.flag("--db")

    def _put_hooks(self, file: AgentSettings) -> None:
        """An item that is all ours is changed where it stands, since Codex keeps its trust in hooks by position."""
        if self._client is CURSOR and "version" not in file.data:
            _merge(file, (), _CURSORS_VERSION)
        wanted = entries.hooks(self._client)
        _drop_hooks(file, [hook for hook in our_hooks(file.data) if hook.place[1] not in wanted])
        for event, (item,) in wanted.items():
            items = file.get(("hooks", event), list) or []
            found = [hook for hook in our_hooks(file.data) if hook.place[1] == event]
            indexes = [hook.place[2] for hook in found]
            whole = (at for at, each in enumerate(items) if at in indexes and indexes.count(at) == _hook_count(each))
            index = next(whole, len(items))
            if items[index : index + 1] != [item]:
                file.changes += [_hook_line("-", hook) for hook in found if hook.place[2] == index]
                file.put(("hooks", event, index), item)
                file.changes += [_hook_line("+", hook) for hook in our_hooks({"hooks": {event: [item]}})]
            _drop_hooks(file, [hook for hook in found if hook.place[2] != index])


def has_plugin(client: AgentClient) -> bool:
    """Whether the user has installed this repository as the agent's plugin, as far as its settings files say."""
    if client not in (CLAUDE_CODE, CODEX):
        return False
    path = user_location(client.user_file or "" if client is CODEX else client.hooks_file)
    if not mentions_us(path):
        return False
    return (
        AgentSettings(path).get(("plugins", PLUGIN, "enabled") if client is CODEX else ("enabledPlugins", PLUGIN))
        is True
    )


def _merge(file: AgentSettings, keys: Keys, new: Json) -> None:
    for key, value in new.items():
        old = file.get((*keys, key))
        if isinstance(value, dict) and isinstance(old, dict):
            _merge(file, (*keys, key), value)
        elif key == "env_vars" and isinstance(old, list):
            file.put((*keys, key), old + [name for name in value if name not in old])
        else:
            file.put((*keys, key), value)


def _drop_hooks(file: AgentSettings, found: list[FoundHook]) -> None:
    file.changes += [_hook_line("-", hook) for hook in found]
    for hook in reversed(found):
        item = hook.place[:3]
        file.delete(item if _hook_count(file.get(item)) == 1 else hook.place)


def _hook_count(item: Json) -> int:
    return len(item["hooks"]) if isinstance(item.get("hooks"), list) else 1


def _source(call: OurCall) -> str | None:
    source = call.flag("--source", "--root")
    return None if source in (None, "${workspaceFolder}") else plain_path(source or "")


def _tools_for(call: OurCall | None) -> str:
    """The core tools, with any that the user has put beside them."""
    chosen = call.flag("--tools") if call else None
    return chosen if chosen and "core" in chosen.split(",") else "core"


def _names_workspace(call: OurCall) -> bool:
    return bool(_source(call) or call.flag("--db"))


def _without_flags(arguments: list[str], flags: tuple[str, ...]) -> list[str]:
    return [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if word.partition("=")[0] not in flags and before not in flags
    ]


def _line(call: OurCall) -> str:
    return " ".join([call.program, *call.arguments])


def _hook_line(sign: str, hook: FoundHook) -> str:
    return f"{sign} hook {hook.place[1]}: {_line(hook.call)}"
