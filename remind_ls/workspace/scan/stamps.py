"""Tell from a file's metadata whether it may have changed."""

import os
import time

UNSETTLED = ""
"""The file was written so recently that another write could leave the same times. Equal to no stamp."""
ONLINE_ONLY = "online-only"

_MACOS_DATALESS = 0x40000000
_WINDOWS_OFFLINE_OR_RECALLED = 0x1000 | 0x400000


def stamp_of(status: os.stat_result, *, settled_only: bool = True) -> str:
    if (
        getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or getattr(status, "st_file_attributes", 0) & _WINDOWS_OFFLINE_OR_RECALLED
    ):
        return ONLINE_ONLY
    # The file system's clock is the one that matters here, and some count whole seconds.
    resolution = 20_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_000_000_000
    if settled_only and abs(time.time_ns() - status.st_mtime_ns) < resolution:
        return UNSETTLED
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def stamp_at(path: str | os.PathLike[str], *, settled_only: bool = True) -> str | None:
    try:
        return stamp_of(os.stat(path), settled_only=settled_only)
    except (OSError, ValueError):
        return None
