"""An Obsidian vault's own settings, which stand in where ours are not set."""

import json
import os
import unicodedata
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.text.encoding import decode
from remind_ls.workspace.settings import values
from remind_ls.workspace.workspace import Workspace


def is_vault(root: Path) -> bool:
    return os.path.isdir(root / ".obsidian")


class VaultSettings:
    """An object in one of the vault's files. A value of the wrong kind counts as not set, with a warning."""

    def __init__(self, workspace: Workspace, name: str, found: object) -> None:
        self._workspace, self._name = workspace, name
        self._values: dict[str, object] = found if isinstance(found, dict) else {}

    def get(self, key: str, default: object = None) -> object:
        return self._values.get(key, default)

    def text(self, key: str) -> str:
        """Composed and with plain spaces, as Obsidian makes each path. Else it and we would make two files."""
        value = self.get(key)
        if value is not None and not isinstance(value, str):
            self.complain(key, "text")
        return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip() if isinstance(value, str) else ""

    def path(self, key: str) -> str:
        try:
            return values.inner_path(self.text(key))
        except ValueError as error:
            self.complain(key, str(error))
            return ""

    def switch(self, key: str, *, default: bool = False) -> bool:
        value = self.get(key)
        if value is not None and not isinstance(value, bool):
            self.complain(key, "true or false")
        return value if isinstance(value, bool) else default

    def items(self, key: str) -> list[object]:
        value = self.get(key)
        if value is not None and not isinstance(value, list):
            self.complain(key, "a list")
        return value if isinstance(value, list) else []

    def part(self, found: object) -> "VaultSettings":
        """For an object within this one."""
        return VaultSettings(self._workspace, self._name, found)

    def complain(self, key: str, wanted: str) -> None:
        self._workspace.report_once(
            "warning", [f".obsidian/{self._name}.json: {key} was not used: it must be {wanted}"]
        )


def read_settings(workspace: Workspace, name: str) -> VaultSettings:
    """A file that is missing counts as empty. So does a broken one, with a warning."""
    return VaultSettings(workspace, name, _read(workspace, name, dict))


def plugin_settings(workspace: Workspace, plugin: str) -> VaultSettings | None:
    """None unless that community plugin is installed and switched on."""
    enabled = _read(workspace, "community-plugins", list)
    # Some vaults keep a plugin's settings in git, and not the list.
    is_installed = os.path.isdir(workspace.root.path / ".obsidian" / "plugins" / plugin)
    is_on = plugin in enabled if isinstance(enabled, list) else is_installed
    return read_settings(workspace, f"plugins/{plugin}/data") if is_on else None


def _read(workspace: Workspace, name: str, kind: type) -> object:
    try:
        text, _ = decode(read_limited(workspace.root.path / ".obsidian" / f"{name}.json", SETTINGS_FILE_LIMIT))
        found = json.loads(text) if text.strip() else None
        if found is not None and not isinstance(found, kind):
            raise ValueError(f"it must hold a JSON {'object' if kind is dict else 'list'}")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError, RemindError) as error:
        workspace.report_once("warning", [f".obsidian/{name}.json was not read: {error}"])
        return None
    return found
