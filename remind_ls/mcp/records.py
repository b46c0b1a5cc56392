"""The files in which the server keeps records about itself, one JSON object to a line."""

import json
import os
from contextlib import suppress
from pathlib import Path

from remind_ls.memory.session import Json
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace


def record_path(workspace: Workspace, name: str) -> Path:
    """In `.remindb/` if the workspace has one, else beside the database.

    A symlink in a cloned repository must not lead a record into another file.
    """
    folder = workspace.root.path / ".remindb"
    is_usable = folder.is_dir() and os.path.realpath(folder / name) == str(folder / name)
    return folder / name if is_usable else beside(workspace.database, "records") / name


def append(path: Path, record: Json, most_bytes: int | None = None) -> None:
    """A file that would outgrow `most_bytes` first takes the place of its `.1`. A record is not worth an error."""
    line = (json.dumps(record) + "\n").encode()
    with suppress(OSError):
        if not path.parent.exists():
            path.parent.mkdir(parents=True)
            (path.parent / ".gitignore").write_text("*\n")
        if most_bytes and path.exists() and path.stat().st_size + len(line) > most_bytes:
            path.replace(rotated(path))
        with open(path, "a+b") as file:
            if file.tell() and (file.seek(-1, os.SEEK_END), file.read(1))[1] != b"\n":
                line = b"\n" + line
            file.write(line)


def rotated(path: Path) -> Path:
    return path.with_name(path.name + ".1")


def read_records(path: Path) -> list[Json]:
    """A line that a crash cut short, or that is not ours, is passed over."""
    records = []
    with suppress(OSError):
        for line in [] if path.is_symlink() else path.read_bytes().splitlines():
            with suppress(ValueError, RecursionError):
                if isinstance(record := json.loads(line), dict):
                    records.append(record)
    return records
