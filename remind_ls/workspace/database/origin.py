"""The record, beside a database, of which folder it is for and where that folder has been.

`context` imports this, so it must import little.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from remind_ls.workspace.locations import Root, beside, database_path

_SUFFIX = "origin"


class FolderIdentity(NamedTuple):
    device: int
    inode: int
    """A rename keeps it, and a copy has another."""
    places: list[str]
    """Where the folder has been. The last is where it was last seen."""


def read_origin(database: Path) -> FolderIdentity | None:
    """None for a database that only 0.1.0 has opened."""
    try:
        return FolderIdentity(**json.loads(beside(database, _SUFFIX).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def write_origin(database: Path, folder: Path, earlier_places: list[str]) -> None:
    status = folder.stat()
    places = [place for place in dict.fromkeys(earlier_places) if place != str(folder)]
    origin = FolderIdentity(status.st_dev, status.st_ino, [*places, str(folder)])
    temporary = beside(database, f"{_SUFFIX}.tmp")
    temporary.write_text(json.dumps(origin._asdict()), "ascii")
    temporary.replace(beside(database, _SUFFIX))


def former_places(root: Path, home: Path) -> list[Path]:
    """Where a folder was before it was moved, the earliest first. Not those where another folder is now."""
    origin = read_origin(database_path(Root(root), home))
    return [Path(place) for place in origin.places if not os.path.isdir(place)] if origin else []


def present_place(root: Path, home: Path) -> Path:
    """Where the folder is that was once at this path."""
    if not database_path(Root(root), home).exists():
        for record in home.glob(f"workspaces/*/*.{_SUFFIX}"):
            origin = read_origin(record.with_suffix(""))
            if origin and str(root) in origin.places:
                return Path(origin.places[-1])
    return root
