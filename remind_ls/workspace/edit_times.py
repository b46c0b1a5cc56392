"""Find out when notes were last edited. The time of a compile does not say, as a note may be years old by then."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from remind_ls.syntax.file_formats import is_note
from remind_ls.workspace import git
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.workspace import Workspace

# Archives and package stores put 1970 or 1980 on files whose time they do not keep.
_EARLIEST_TRUE_TIME = 347_155_200  # 1981
_FIRST_COMMITS_READ = 250
_SECONDS_FOR_GIT = 3


def date_notes(workspace: Workspace, wanted: Callable[[str], bool] | None = None) -> None:
    """Date the notes, or those `wanted`, that are new or were changed outside an editor. Call outside a transaction.

    A clone or a checkout gives an old text a new file, and a first commit gives it a new date in git. Neither can make
    a text look older than it is, so the earlier of the two times counts.
    """
    store = workspace.store
    paths = list(filter(wanted, store.attention.undated()))
    if not paths:
        return
    now = workspace.clock.now()
    committed = _commit_times(workspace.root.path, {p for p in paths if is_note(p) and not workspace.mount.covers(p)})
    times = []
    for path in paths:
        known = (_file_time(workspace.locate(path)), committed.get(path, 0))
        times.append((path, min((one for one in known if one >= _EARLIEST_TRUE_TIME), default=now)))
    with store.writing(durable=False):
        store.attention.date(times)


def _file_time(location: Path) -> float:
    try:
        return os.stat(location).st_mtime
    except OSError:
        return 0


def _commit_times(root: Path, paths: Collection[str]) -> dict[str, float]:
    """When git last saw each text change, for the files that are as they were committed. A rename is no change."""
    if not paths or work_tree(root) is None:
        return {}
    waiting = {path: path for path in git.as_committed(root).intersection(paths)}  # By its name at the time.
    times: dict[str, float] = {}
    if not waiting:
        return times
    reached = None
    for reached, changes in _commits(root):
        renamed = {}
        for old, new in changes:
            path = waiting.pop(new, None)
            if path and old:
                renamed[old] = path
            elif path:
                times[path] = reached
        waiting |= renamed
        if not waiting:
            break
    # The history was too long to read. The rest are at least as old as the last commit that was read.
    return times | (dict.fromkeys(waiting.values(), reached) if reached else {})


def _commits(root: Path) -> Iterator[git.LogEntry]:
    """The latest first, in ever larger lots, for as long as a person would wait."""
    deadline = time.monotonic() + _SECONDS_FOR_GIT
    skip, count = 0, _FIRST_COMMITS_READ
    while time.monotonic() < deadline:
        try:
            commits = git.commits(root, skip, count)
        except git.GitError:
            return
        yield from commits
        if len(commits) < count:
            return
        skip, count = skip + count, count * 2
