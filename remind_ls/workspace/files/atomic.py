"""Replace a file in one step, whatever it holds. For a person's notes there is `safe_write`, which compares first."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_WINDOWS_IN_USE = (5, 32, 33)
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 1.0)


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old bytes or the new. A file keeps its permissions, and a new one is for its owner alone."""
    temporary = path.with_name(f".remind-{os.urandom(6).hex()}.tmp")
    try:
        write_temporary(temporary, data)
        with suppress(OSError):  # There may be no file yet, and FAT has no permissions.
            shutil.copymode(path, temporary)
        patiently(lambda: os.replace(temporary, path))
    finally:
        temporary.unlink(missing_ok=True)


def patiently(operation: Callable[[], object]) -> None:
    """Windows cannot replace a file while a virus scanner or a sync client has it open, which soon passes."""
    for seconds in _RETRY_SECONDS:
        try:
            operation()
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_IN_USE:
                raise
            time.sleep(seconds)
    operation()


def write_temporary(temporary: Path, data: bytes) -> None:
    temporary.unlink(missing_ok=True)
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), 0o600)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
