"""Decide which HTML and data files are compiled. The others are known by name, like any attachment."""

import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path

from remind_ls.syntax.file_formats import JSON, derived_format
from remind_ls.text.patterns import lazy_regex
from remind_ls.workspace.checkouts import in_main_checkout
from remind_ls.workspace.memory.mount import Mount
from remind_ls.workspace.scan.stamps import ONLINE_ONLY, stamp_of
from remind_ls.workspace.settings.sections.formats import Formats

_LOCK_FILE = lazy_regex(r"(?:[.-]lock|^npm-shrinkwrap)\.(?:json|ya?ml)$", re.IGNORECASE)
_MINIFIED_NAME = lazy_regex(r"\.min\.\w+$", re.IGNORECASE)
_MINIFIED_SAMPLE = 32 * 1024


class FormatFilter:
    """For one look at the disk."""

    def __init__(self, mount: Mount, settings: Formats) -> None:
        self._mount = mount
        self._root = mount.root
        self._settings = settings
        self._is_worktree = mount.checkout is not None and mount.checkout.is_linked
        self._in_repository: dict[str, bool] = {}

    def objection_to_path(self, path: str) -> str:
        """Why a file is not compiled, whatever it holds. Empty if there is no reason."""
        settings = self._settings
        name = posixpath.basename(path)
        file_format = derived_format(name)
        kind = file_format.name if file_format else None
        if settings.enabled is not None and kind not in settings.enabled:
            return f"formats.enabled lacks {kind}"
        if any(patterns.verdict(path) for patterns in settings.exclude):
            return "formats.exclude names it"
        if settings.include:
            return "" if settings.include[0].verdict(path) else "formats.include does not name it"
        if self._root.shallow:
            return "its folder is not a workspace; give it as the root"
        if settings.enabled is None and self._is_code(posixpath.dirname(path)):
            return "a git repository without .remindb/ indexes Markdown only, unless formats.enabled says otherwise"
        if _LOCK_FILE.search(name):
            return "it is a lock file"
        return "it is minified" if _MINIFIED_NAME.search(name) else ""

    def objection_to_file(self, path: str, status: os.stat_result) -> str:
        limit = self._settings.max_file_size
        if status.st_size > limit:
            return f"it is over {limit / 2**20:.3g} MB (formats.max_file_size)"
        if status.st_size < _MINIFIED_SAMPLE or derived_format(path) != JSON or self._settings.include:
            return ""
        stamp = stamp_of(status, settled_only=False)
        is_minified = stamp != ONLINE_ONLY and _is_minified(str(self._mount.locate(path)), stamp)
        return "it is minified" if is_minified else ""

    def _is_code(self, folder: str) -> bool:
        """Whether the nearest marked folder at or above this one, up to the root, is marked by git alone."""
        unknown = []
        while folder not in self._in_repository:
            unknown.append(folder)
            location = os.path.join(self._root.path, folder)
            main = in_main_checkout(Path(location)) if self._is_worktree else None
            is_memory = any(os.path.isdir(os.path.join(place, ".remindb")) for place in (location, main) if place)
            is_repository = not is_memory and os.path.exists(os.path.join(location, ".git"))
            if is_memory or is_repository or not folder:
                self._in_repository[folder] = is_repository
            else:
                folder = posixpath.dirname(folder)
        verdict = self._in_repository[folder]
        self._in_repository.update(dict.fromkeys(unknown, verdict))
        return verdict


@lru_cache(maxsize=4096)
def _is_minified(location: str, _stamp: str) -> bool:
    """Whether JSON starts with a long stretch that has no line break, and no space after its keys."""
    try:
        with open(location, "rb") as file:
            sample = file.read(_MINIFIED_SAMPLE)
    except OSError:
        return False  # Reading it will say what is wrong.
    return b"\n" not in sample and b"\r" not in sample and sample.count(b'":') > 2 * sample.count(b'": ')
