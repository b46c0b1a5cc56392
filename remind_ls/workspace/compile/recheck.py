"""Catch up again and again, in a process with no watcher, for little more than a `stat` of each note.

A full scan also applies the ignore rules to every path and compares it with its row, which takes several times as long.
"""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.memory.layout import EPISODES
from remind_ls.workspace.scan.scanner import IGNORE_FILES
from remind_ls.workspace.workspace import Workspace

_Stamp = tuple[int, ...] | None
"""A file's size and times. Empty if only its name matters, and None if it is too fresh for its times to tell."""
_Stamps = dict[tuple[str, Path], dict[str, _Stamp]]
"""For each folder of the workspace and its place on disk, the stamp of each name in it."""
_COARSEST_CLOCK_NS = 2_000_000_000
_MOST_PATHS = 200
_LARGEST_COMPARED = 100_000


def recheck(workspace: Workspace) -> None:
    """Compile the files that were added, changed or removed since the last call. The first calls scan everything.

    So does a change to the settings or to an ignore file in the workspace. One to git's own excludes is not noticed.
    """
    with workspace.compiling():
        if not workspace.scan.listed.is_set():  # No folder is known yet, and a shell command makes no second call.
            catch_up(workspace)
            return
        rules = (workspace.settings, workspace.config.ignore, workspace.mount)
        before: _Stamps = workspace.cache.get("stamps at the last recheck", rules, dict)
        now = _stamps(workspace)  # Before compiling, so that what is written meanwhile counts as changed next time.
        changed = _changed_paths(before, now)
        if not before or len(changed) > _MOST_PATHS or any(os.path.basename(path)[0] == "." for path in changed):
            catch_up(workspace)
        elif behind := [path for path in changed if not _is_compiled_episodes(workspace, path)]:
            catch_up(workspace, behind)
        before.clear()
        before.update(now)


def _stamps(workspace: Workspace) -> _Stamps:
    mount = workspace.mount
    folders = {*workspace.scan.folders, mount.name + "/"}
    return {(folder, location): _stamps_in(location) for folder in folders for location in mount.layers(folder)}


def _stamps_in(location: Path) -> dict[str, _Stamp]:
    """Not with `stamp_of`, whose strings would double the cost."""
    stamps: dict[str, _Stamp] = {}
    fresh_after = time.time_ns() - _COARSEST_CLOCK_NS
    with suppress(OSError), os.scandir(location) as entries:
        for entry in entries:
            name = entry.name
            if not (is_note(name) or derived_format(name) or name in IGNORE_FILES):
                stamps[name] = ()
                continue
            try:
                status = entry.stat()
            except OSError:
                stamps[name] = ()
                continue
            is_fresh = status.st_mtime_ns > fresh_after
            stamps[name] = None if is_fresh else (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return stamps


def _is_compiled_episodes(workspace: Workspace, path: str) -> bool:
    """Whether the store has this note of episodes as it is. One that we have just written has no stamp to tell by."""
    folder = f"{workspace.mount.name}/{EPISODES}/"
    file = workspace.store.files.get(path) if path.startswith(folder) else None
    if file is None or not file.present:
        return False
    copies = [layer / path.removeprefix(folder) for layer in workspace.mount.layers(folder)]
    return bool(copies) and all(_has_hash(copy, file.hash) for copy in copies)


def _has_hash(location: Path, expected: int | None) -> bool:
    try:
        status = location.lstat()
        is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_COMPARED
        return is_plain and content_hash(location.read_bytes()) == expected
    except OSError:
        return False


def _changed_paths(before: _Stamps, now: _Stamps) -> set[str]:
    changed = set()
    for folder, location in before.keys() | now.keys():
        old = before.get((folder, location), {})
        new = now.get((folder, location), {})
        if old != new or None in new.values():
            changed |= {folder + name for name in old.keys() - new.keys()}
            changed |= {folder + name for name, stamp in new.items() if stamp is None or stamp != old.get(name)}
    return changed
