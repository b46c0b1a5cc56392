"""Read a site's settings. They may come from a stranger's repository, so nothing is run and nothing outside is read."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.text.encoding import decode
from remind_ls.workspace.scan.build_folders import ALWAYS_GENERATED
from remind_ls.workspace.scan.stamps import stamp_at

_URL_PATH = re.compile(r"(?:(?:\w+:)?//[^/]*)?([^?#]*)")


class SiteFiles:
    """The files around one folder. A name counts from `home`, and a path from the workspace's root."""

    def __init__(self, root: Path, home: str) -> None:
        self.root = root
        self.home = home
        self.stamps: dict[str, str | None] = {}
        """Of each path that was asked about. When one differs, the site must be read again."""
        self.page_stamps: dict[str, str | None] = {}
        """Likewise of the pages that are no notes, which may be thousands."""
        self.is_chosen = False
        """The setting `links.sites` names the generator, so no further sign of it is needed."""
        self.problems: dict[str, str] = {}
        """Why each file was not read, by its path."""
        self._texts_by_suffix: dict[tuple[str, str], dict[str, str]] = {}

    def path(self, name: str) -> str | None:
        """None if it lies outside the workspace."""
        path = posixpath.normpath(posixpath.join(self.home, name.replace("\\", "/")))
        is_outside = path.startswith("/") or path.split("/")[0] == ".." or ":" in path or "\0" in path
        return None if is_outside else "" if path == "." else path

    def folder(self, name: object, default: str = "") -> str | None:
        """The folder that a setting names, as a path with a final slash."""
        path = self.path(name if isinstance(name, str) else default)
        return path + "/" if path else path

    def has(self, name: str) -> bool:
        path = self.path(name)
        if path is None:
            return False
        self.stamps[path] = state_of(self.root / path)
        return self.stamps[path] is not None

    def is_file(self, name: str) -> bool:
        return self.has(name) and self.stamps[self.path(name) or ""] != "folder"

    def first(self, *names: str) -> str:
        """The first of these that is there, or else ''."""
        return next((name for name in names if self.has(name)), "")

    def paths(self, *names: str) -> tuple[str, ...]:
        return tuple(path for name in names if name and self.has(name) and (path := self.path(name)))

    def names_in(self, folder: str) -> list[str]:
        """What a folder holds."""
        path = self.path(folder)
        location = self.root / (path or "")
        if path is None or not self.has(folder) or not location.is_dir() or not self._is_plain(path):
            return []
        self.stamps[path + "/"] = stamp_at(location, settled_only=False)
        return sorted(os.listdir(location)) if os.access(location, os.R_OK) else []

    def text(self, name: str) -> str:
        """Empty if the file is missing, or cannot be read."""
        path = self.path(name)
        return self._read(path) if name and path and self.has(name) else ""

    def settings(self, name: str) -> dict[str, Any]:
        """A YAML, TOML or JSON file's top-level map. In YAML, a value with a tag is given as `{tag: value}`."""
        from remind_ls.syntax.sites.settings_files import read_settings

        try:
            values = read_settings(name, self.text(name))
        except ValueError as error:
            self.problems[self.path(name) or name] = str(error)
            return {}
        return values if isinstance(values, dict) else {}

    def texts(self, folder: str, suffix: str) -> dict[str, str]:
        """Each file with this suffix under a folder, by path. Read once, for the pages of a site that are no notes."""
        if (folder, suffix) not in self._texts_by_suffix:
            paths = list(self.walk(folder, suffix))
            self.page_stamps |= {path: state_of(self.root / path) for path in paths}
            self._texts_by_suffix[folder, suffix] = {path: self._read(path) for path in paths}
        return self._texts_by_suffix[folder, suffix]

    def walk(self, folder: str, suffix: str) -> Iterator[str]:
        """The paths with this suffix under a folder, but for what a build or a package manager has made."""
        for location, folders, names in os.walk(self.root / folder) if self._is_plain(folder) else ():
            folders[:] = sorted(name for name in folders if not _is_generated(name))
            prefix = Path(location).relative_to(self.root)
            yield from ((prefix / name).as_posix() for name in sorted(names) if name.endswith(suffix))

    def _read(self, path: str) -> str:
        try:
            if not self._is_plain(path):
                raise RemindError("it is a symlink")
            return decode(read_limited(self.root / path, SETTINGS_FILE_LIMIT))[0]
        except (OSError, RemindError) as error:
            self.problems[path] = getattr(error, "strerror", None) or str(error)
            return ""

    def _is_plain(self, path: str) -> bool:
        return is_plain_path(self.root, path)


def is_plain_path(root: Path, path: str) -> bool:
    """Whether no symlink lies on the way to it."""
    return os.path.realpath(root / path) == str(root / path)


def state_of(location: Path) -> str | None:
    """For a folder, only that it is there."""
    return "folder" if os.path.isdir(location) else stamp_at(location, settled_only=False)


def value_at(settings: object, *keys: str) -> Any:
    """A nested setting, or None. Keys are compared without case, as Hugo does."""
    for key in keys:
        members = settings.items() if isinstance(settings, dict) else ()
        settings = next((value for name, value in members if str(name).lower() == key.lower()), None)
    return settings


def text_at(settings: object, *keys: str) -> str:
    value = value_at(settings, *keys)
    return str(value) if isinstance(value, str) else ""


def texts_at(settings: object, *keys: str) -> list[str]:
    """A list of strings, or one string."""
    value = value_at(settings, *keys)
    return [str(item) for item in (value if isinstance(value, list | tuple) else [value]) if isinstance(item, str)]


def map_at(settings: object, *keys: str) -> dict[Any, Any]:
    value = value_at(settings, *keys)
    return value if isinstance(value, dict) else {}


def maps_at(settings: object, *keys: str) -> list[dict[Any, Any]]:
    value = value_at(settings, *keys)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def base_of(url: str) -> str:
    """The path of a site's address, with a slash at both ends."""
    found = _URL_PATH.match(url)
    path = found[1].strip("/") if found else ""
    return f"/{path}/" if path else "/"


def _is_generated(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in (*ALWAYS_GENERATED, "_site", "_build", "vendor", "venv")
