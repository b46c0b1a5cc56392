"""The workspaces above and inside a root. What their settings keep from agents holds whichever root an agent has."""

import os
import posixpath
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from remind_ls.workspace.locations import MARKERS, Root, database_path, is_too_wide, personal_folder
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.settings.files import guarded_files

# Looking into every folder takes at most about 2% of the time, so a large tree slows no run of calls.
_REST_PER_LOOK = 50
# A tree with no more folders than this is looked at on every call, however busy the machine is.
_FEW_FOLDERS = 1000


class Neighbours:
    def __init__(self, config: Config) -> None:
        self._own = config
        self._configs: dict[Path, Config] = {}
        self._inner: list[Path] = []
        self._folders: set[str] = set()
        self._next_look = 0.0
        self._lock = threading.Lock()

    def configs(self, folders: set[str]) -> list[Config]:
        """Their settings, freshly read. `folders` are those under the root that hold files, or once did."""
        with self._lock:
            started = time.monotonic()
            if started >= self._next_look or folders != self._folders:
                before = time.thread_time()
                self._inner = _inner_roots(self._own, folders)
                self._folders = folders
                spent = time.thread_time() - before
                self._next_look = started + _REST_PER_LOOK * spent if len(folders) > _FEW_FOLDERS else 0.0
            roots = [*_outer_roots(self._own), *self._inner]
            self._configs = {root: self._configs.get(root) or Config(root, self._own.home) for root in roots}
            for config in self._configs.values():
                config.reload()
            return list(self._configs.values())


def outer_configs(config: Config) -> list[Config]:
    """The settings of the workspaces above a root, for a caller that reads them once."""
    configs = [Config(root, config.home) for root in _outer_roots(config)]
    for outer in configs:
        outer.reload()
    return configs


def _outer_roots(config: Config) -> list[Path]:
    if config.root == personal_folder(config.home):
        return []

    def is_workspace(folder: Path) -> bool:
        markers = MARKERS[:1] if is_too_wide(folder) else MARKERS
        return (
            folder in config.named_roots
            or any(os.path.exists(os.path.join(folder, marker)) for marker in markers)
            or database_path(Root(folder), config.home).exists()
        )

    # A worktree may lie anywhere, and what is above its main checkout counts for it too.
    above = [*config.root.parents, *(config.main_checkout.parents if config.main_checkout else ())]
    return [folder for folder in dict.fromkeys(above) if is_workspace(folder)]


def folders_of(paths: Iterable[str]) -> set[str]:
    """Every folder on the way to these files."""
    folders: set[str] = set()
    for path in paths:
        while (path := posixpath.dirname(path)) and path not in folders:
            folders.add(path)
    return folders


def _inner_roots(config: Config, folders: Iterable[str]) -> list[Path]:
    root = config.root
    # A folder without settings of its own matters only as a place from which the user's patterns are matched.
    markers = MARKERS if config.settings.agents.exclude else MARKERS[:1]
    checkouts = [root, config.main_checkout] if config.main_checkout else [root]
    found = {
        root / folder
        for folder in folders
        if any(os.path.exists(f"{checkout}/{folder}/{marker}") for checkout in checkouts for marker in markers)
    }
    # History still has the notes of a workspace that was deleted along with its settings.
    known = [
        *config.named_roots,
        *(file.parent.parent for file in guarded_files(config.home) if file != config.user_file),
    ]
    for checkout in checkouts:
        # A worktree may itself lie inside its main checkout.
        inside = (folder for folder in known if checkout in folder.parents and folder != root)
        found.update(root / folder.relative_to(checkout) for folder in inside)
    return sorted(found)
