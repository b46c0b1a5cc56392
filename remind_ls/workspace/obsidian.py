"""An Obsidian vault's own settings, which stand in where ours are not set."""

import os
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.workspace import values
from remind_ls.workspace.config import read_json


def is_vault(root: Path) -> bool:
    return os.path.isdir(root / ".obsidian")


def read_settings(root: Path, name: str) -> dict[str, object]:
    """A file that is missing or broken counts as empty. It is Obsidian's to complain about."""
    try:
        return read_json(root / ".obsidian" / f"{name}.json")
    except (OSError, ValueError, RecursionError, RemindError):
        return {}


def path_setting(settings: dict[str, object], key: str) -> str:
    try:
        return values.inner_path(settings.get(key, ""))
    except ValueError:
        return ""
