"""An Obsidian vault's own settings, which stand in where ours are not set."""

import os
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.config import read_json
from remind_ls.workspace.workspace import Workspace


def is_vault(root: Path) -> bool:
    return os.path.isdir(root / ".obsidian")


def read_settings(workspace: Workspace, name: str) -> dict[str, object]:
    """A file that is missing counts as empty. So does a broken one, with a warning."""
    try:
        return read_json(workspace.root.path / ".obsidian" / f"{name}.json")
    except (OSError, ValueError, RecursionError, RemindError) as error:
        workspace.report_once("warning", [f".obsidian/{name}.json was not read: {error}"])
        return {}


def path_setting(settings: dict[str, object], key: str) -> str:
    try:
        return values.inner_path(settings.get(key, ""))
    except ValueError:
        return ""
