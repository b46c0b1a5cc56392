"""Find the project that a transcript of Gemini CLI belongs to. The file has only the SHA-256 of the folder's path."""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from remind_ls.admin.databases import list_workspaces
from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.text.encoding import decode

# A subagent's transcript lies deepest, at `.gemini/tmp/PROJECT/chats/SESSION/FILE`.
_LEVELS_TO_PROJECT = 3
_LEVELS_TO_REGISTRY = 5
_HASH = re.compile(r"[0-9a-f]{64}")


class GeminiProjects:
    def __init__(self, root: Path, home: Path) -> None:
        self._root = root
        self._home = home

    def folder_of(self, project_hash: str, transcript: Path) -> str | None:
        """Only a path with that very hash is given, so a stale or misplaced hint does no harm."""
        for candidate in self._candidates(transcript):
            for spelling in _spellings(candidate):
                if _hash_of(spelling) == project_hash:
                    return spelling
        return None

    def _candidates(self, transcript: Path) -> Iterator[str]:
        folders = transcript.resolve().parents
        for folder in folders[:_LEVELS_TO_PROJECT]:
            yield root_of_project(folder)
        yield str(self._root)
        yield os.getcwd()
        gemini_home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
        for folder in (*folders[:_LEVELS_TO_REGISTRY], gemini_home):
            yield from _keys_of(folder / "projects.json", "projects")
        yield from self._known_workspaces

    @cached_property
    def _known_workspaces(self) -> list[str]:
        with_settings = [os.path.expanduser(folder) for folder in _keys_of(self._home / "config.json", "workspaces")]
        return with_settings + [workspace["root"] for workspace in list_workspaces()["workspaces"]]


def hash_from_place(path: Path) -> str | None:
    """For a file that has no hash of its own, such as a saved chat, but lies in Gemini's folder for a project."""
    for folder in path.resolve().parents[:_LEVELS_TO_PROJECT]:
        if folder.parent.name != "tmp":
            continue
        root = root_of_project(folder)
        if root:
            return _hash_of(root)
        if _HASH.fullmatch(folder.name):  # Earlier versions named the folder so.
            return folder.name
    return None


def root_of_project(folder: Path) -> str:
    """The project that one of Gemini CLI's own folders is for. Empty if it does not say."""
    return _text_of(folder / ".project_root").strip()


def _hash_of(folder: str) -> str:
    return sha256(folder.encode(errors="replace")).hexdigest()


def _spellings(folder: str) -> list[str]:
    """On Windows the hints are in lower case, while the hash is of the path as the shell had it."""
    if not os.path.isabs(folder):
        return []
    try:
        real = os.path.realpath(folder)
    except ValueError:  # No path has such characters.
        return []
    return [folder, real, real[0].lower() + real[1:]]


def _text_of(path: Path) -> str:
    try:
        return decode(read_limited(path, SETTINGS_FILE_LIMIT))[0]
    except (OSError, RemindError):
        return ""


def _keys_of(path: Path, section: str) -> list[str]:
    try:
        document = json.loads(_text_of(path))
    except (ValueError, RecursionError):
        return []
    found = document.get(section) if isinstance(document, dict) else None
    return list(found) if isinstance(found, dict) else []
