"""Notice changes to files. Editors cannot be relied on for this: Neovim on Linux sends none."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from remind_ls.workspace.memory.mount import Mount
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

# inotify needs a watch for each folder, so there only the indexed ones get one, not `.git` or
# `node_modules`. The other systems watch a whole tree at no such cost.
_BY_FOLDER = sys.platform == "linux"
_RETRY_SECONDS = 60
_INOTIFY_ADVICE = ". Raising fs.inotify.max_user_watches or fs.inotify.max_user_instances may help"


class Watcher:
    def __init__(self, workspace: Workspace, report: Callable[[set[str]], None]) -> None:
        """`report` is called, on the watcher's thread, with paths from the root; '' is the root."""
        self._workspace, self._report = workspace, report
        self._watched: set[str] = set()
        self._followed: set[str] | None = None
        self._mount: Mount | None = None
        self._restart = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self.failed = False
        """Whether changes go unnoticed just now, so that the owner has to scan for them."""
        self._failures = 0
        self._has_warned = False

    def follow_folders(self) -> None:
        """Start, or take in the folders that have appeared."""
        folders, before = self._workspace.scan.folders, self._followed
        self._followed = folders
        if before is None:
            self._thread.start()
        elif self._mount not in (None, self._workspace.mount) or self._has_new_folders(folders, before):
            self._restart.set()

    def _has_new_folders(self, folders: set[str], before: set[str]) -> bool:
        return _BY_FOLDER and folders is not before and folders != before

    def renew(self, paths: set[str]) -> None:
        """A folder that was removed and made again has lost its watch."""
        if _BY_FOLDER and any(path + "/" in self._watched for path in paths):
            self._restart.set()

    def close(self) -> None:
        self._restart.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        workspace = self._workspace
        while True:
            self._restart.clear()
            if workspace.background.stopping.is_set():
                return
            try:
                self._watch()
            except (OSError, RuntimeError) as error:
                workspace.background.stopping.wait(self._after_failure(error))

    def _after_failure(self, error: Exception) -> float:
        """Leave the work to scans until a watch is in place again. Returns the seconds to wait before trying."""
        self.failed = True
        self._failures += 1
        root = self._workspace.root.path
        if isinstance(error, FileNotFoundError):  # A folder went while the watches were being set.
            return 0.1 if root.is_dir() else 2
        if self._failures == 1:  # It may pass, as when an event names a file that is not in UTF-8.
            logger.info("Restarting the watcher: %s", error)
            return 1
        if not self._has_warned:
            self._has_warned = True
            advice = _INOTIFY_ADVICE if _BY_FOLDER else ""
            warning = f"cannot watch {root} ({error}); scanning it for changes instead{advice}"
            self._workspace.report_once("warning", [warning])
        return _RETRY_SECONDS

    def _watch(self) -> None:
        """Report changes until a restart is asked for."""
        from watchfiles import Change, watch

        workspace = self._workspace
        mount = self._mount = workspace.mount
        root = str(workspace.root.path)
        self._watched = set(workspace.scan.folders) if _BY_FOLDER else {"", mount.name + "/"}
        folders = [str(place) for folder in self._watched for place in mount.layers(folder)]
        readable = [folder for folder in folders if os.path.isdir(folder) and os.access(folder, os.R_OK)]
        changes = watch(
            *(readable or [root]),
            watch_filter=None,
            debounce=max(int(workspace.settings.rescan.settle * 1000), 1),
            step=60,
            stop_event=self._restart,
            rust_timeout=240,
            yield_on_timeout=True,
            recursive=not _BY_FOLDER and not workspace.root.shallow,
            # This option ignores every failure to add a watch, even that inotify has none left.
            ignore_permission_denied=not _BY_FOLDER,
        )
        for count, batch in enumerate(changes):
            paths = {_path_of(mount, location) for _, location in batch}
            if "." in paths and any(change == Change.deleted for change, _ in batch):
                self._restart.set()  # The root itself may be another folder now.
            if not count:
                self.failed, self._failures = False, 0
                paths.add("")  # Whatever changed before the watches were in place.
            if paths:
                self._report({"" if path == "." else path for path in paths})


def _path_of(mount: Mount, location: str) -> str:
    if mount.source is not None and Path(location).is_relative_to(mount.source):
        return mount.relative(Path(location)) or mount.name
    return os.path.relpath(location, mount.root.path).replace(os.sep, "/")
