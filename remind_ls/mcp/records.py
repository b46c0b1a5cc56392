"""The files in which the server keeps records about itself, one JSON object to a line."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from remind_ls.limits import MEGABYTE, read_limited
from remind_ls.verbs.session import Json
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

RECORDS_LIMIT = 16 * MEGABYTE
"""No file of ours grows past this, and no larger one is read."""
_RECORD = re.compile(rb'^\{".*', re.MULTILINE)


def record_path(workspace: Workspace, name: str) -> Path:
    """In `.remindb/` if the workspace has one, else beside the database.

    A symlink in a cloned repository must not lead a record into another file, nor may a pipe hold up the server.
    """
    folder = workspace.root.path / ".remindb"
    path = folder / name
    is_special = os.path.exists(path) and not (path.is_file() or path.is_dir())
    is_usable = folder.is_dir() and os.path.realpath(path) == str(path) and not is_special
    return path if is_usable else beside(workspace.database.path, "records") / name


def append(path: Path, record: Json, most_bytes: int = RECORDS_LIMIT) -> None:
    """A file that would outgrow `most_bytes` first takes the place of its `.1`. A record is not worth an error."""
    line = (json.dumps(record) + "\n").encode()
    with suppress(OSError):
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
            (path.parent / ".gitignore").write_text("*\n")
        if path.exists() and path.stat().st_size + len(line) > min(most_bytes, RECORDS_LIMIT):
            path.replace(rotated(path))
        with open(path, "a+b") as file:
            if file.tell() and (file.seek(-1, os.SEEK_END), file.read(1))[1] != b"\n":
                line = b"\n" + line
            file.write(line)


def rotated(path: Path) -> Path:
    return path.with_name(path.name + ".1")


def read_records(path: Path) -> list[Json]:
    """A line that a crash cut short, or that is not ours, is passed over. Raises `LimitError`."""
    records = []
    with suppress(OSError):
        data = b"" if path.is_symlink() else read_limited(path, RECORDS_LIMIT)
        for line in _RECORD.finditer(data):
            with suppress(ValueError, RecursionError):
                records.append(json.loads(line[0]))
    return records
