"""Run the product under a cap on memory and on processor time, so that reading without a limit fails a test."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

MEMORY_BYTES = 1024 * 2**20
PROCESSOR_SECONDS = 20
_WAIT_SECONDS = 90

needs_caps = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on a process's data")

# The caps are set by a program that then becomes the command, because `preexec_fn` is not safe beside threads.
# RLIMIT_DATA counts what is allocated. RLIMIT_AS would also count what threads and libraries merely reserve.
_SET_CAPS = """
import os, resource, sys
memory, seconds = int(sys.argv[1]), int(sys.argv[2])
resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
os.execvp(sys.argv[3], sys.argv[3:])
"""


def capped(command: list[str], *, memory: int = MEMORY_BYTES, seconds: int = PROCESSOR_SECONDS) -> list[str]:
    """The same command under the caps, for a test that starts the process itself."""
    return [sys.executable, "-c", _SET_CAPS, str(memory), str(seconds), *command]


def run_capped(*arguments: object, cwd: Path, **options: Any) -> subprocess.CompletedProcess[str]:
    """Run `remind-ls ARGUMENTS`. The options are those of `subprocess.run`, such as `stdin` or `input`."""
    return _run([sys.executable, "-m", "remind_ls", *map(str, arguments)], cwd, options)


def run_python_capped(code: str, *, cwd: Path, **options: Any) -> subprocess.CompletedProcess[str]:
    return _run([sys.executable, "-c", code], cwd, options)


def huge_file(path: Path, start: bytes = b"", size: int = 3 * 2**30) -> Path:
    """A file of 3 GB that takes no room on disk: `start`, and then zeros."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.write(start)
        file.truncate(size)
    return path


def _run(command: list[str], cwd: Path, options: dict[str, Any]) -> subprocess.CompletedProcess[str]:
    """Fails if the process reaches a cap, waits for ever, or ends in a traceback."""
    defaults: dict[str, Any] = {"capture_output": True, "encoding": "utf-8", "timeout": _WAIT_SECONDS}
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    done = subprocess.run(capped(command), cwd=cwd, check=False, **defaults | options)
    assert done.returncode >= 0, f"it was ended by signal {-done.returncode}: {done.stderr}"
    assert "MemoryError" not in done.stderr, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done
