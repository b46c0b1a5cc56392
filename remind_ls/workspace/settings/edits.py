"""Add to `agents.exclude` in the settings file where the person would look for it."""

import json
import os
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.workspace.files.atomic import write_atomically
from remind_ls.workspace.locations import is_inside
from remind_ls.workspace.settings.config import Config, folder_named
from remind_ls.workspace.settings.files import Document, guards_in, read_document, read_settings_file


def add_exclusions(config: Config, patterns: list[str]) -> Path:
    """Returns the file: the workspace's own if that has such a list, and else the user's."""
    path = config.root / ".remindb" / "config.json"
    try:
        document = section = read_document(path) or {}
        if "agents" not in guards_in(document) or not is_inside(path, config.root):
            path = config.user_file
            document = read_settings_file(path, config.home).document
            by_root = document.setdefault("workspaces", {})
            names = (name for name in by_root if folder_named(name) == config.root)
            section = by_root.setdefault(next(names, str(config.root)), {})
        _extend(section, patterns)
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
        write_atomically(Path(os.path.realpath(path)), text.encode())
    except (OSError, ValueError) as error:
        raise RemindError(f"{path} was not written: {getattr(error, 'strerror', None) or error}") from error
    return path


def _extend(section: Document, patterns: list[str]) -> None:
    if "agents.exclude" in section:
        section["agents.exclude"] = [*(section["agents.exclude"] or ()), *patterns]
    else:
        agents = section["agents"] = section.get("agents") or {}
        agents["exclude"] = [*(agents.get("exclude") or ()), *patterns]
