"""Which folder is the workspace, and where its database lives."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.errors import NotFoundError

MARKERS = (".remindb", ".obsidian", ".git")
DATABASE_NAME = "memory.db"


class Root(NamedTuple):
    path: Path
    shallow: bool = False
    """Only the files directly in the folder belong to it."""

    def relative(self, path: Path) -> str | None:
        """A real path as the workspace names it, or None if it lies outside."""
        if not path.is_relative_to(self.path):
            return None
        inner = path.relative_to(self.path)
        return None if self.shallow and len(inner.parts) > 1 else inner.as_posix()


def data_home() -> Path:
    given = os.environ.get("REMIND_LS_HOME")
    if given:
        return Path(given).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("remind-ls", appauthor=False)


def personal_folder(home: Path) -> Path:
    """The workspace of MEMORY.md and USER.md."""
    return (home / "personal").resolve()


def unasked_folder(home: Path) -> Path:
    """What hooks keep between their runs. All of it can be lost."""
    return home / "unasked"


def digests_folder(home: Path) -> Path:
    """Hooks keep copies of memory's text here, so erasing any text removes it."""
    return unasked_folder(home) / "digests"


def choose_database(given: str | os.PathLike[str] | None) -> Path | None:
    """The database that was asked for, if one was."""
    path = given or os.environ.get("REMINDB_DB")
    return Path(path).expanduser().absolute() if path else None


def choose_root(folder: str | os.PathLike[str] | None, database: Path | None = None) -> Root:
    """The folder that was asked for, else the one that a given database is for, else the one around here."""
    if folder is None and database:
        from remind_ls.store.connection import inspect_database  # Not above, since `context` loads no database.

        known = inspect_database(database)[1]
        if known and os.path.isdir(known):
            return Root(Path(known).resolve(), shallow=is_too_wide(Path(known).resolve()))
    if folder is None:
        return find_root(Path.cwd())
    path = Path(folder).expanduser().resolve()
    if not path.is_dir():
        raise NotFoundError(f"the root {folder} is not a folder")
    return Root(path)


def find_root(folder: Path, *, lone_file: bool = False) -> Root:
    """The nearest marked folder upward, else this one. A home folder or a drive is never walked."""
    folder = folder.resolve()
    for candidate in (folder, *folder.parents):
        if is_too_wide(candidate):
            break
        if any(os.path.exists(candidate / marker) for marker in MARKERS):
            return Root(candidate)
    return Root(folder, shallow=lone_file or is_too_wide(folder))


def used_around(root: Root, home: Path) -> Root | None:
    """For a root with no marker, the nearest folder above it that has been opened as a workspace."""
    if any(os.path.exists(root.path / marker) for marker in MARKERS):
        return None
    outer = (Root(folder) for folder in root.path.parents if not is_too_wide(folder))
    return next((candidate for candidate in outer if database_path(candidate, home).exists()), None)


def database_path(root: Root, home: Path) -> Path:
    name = re.sub(r"[^\w-]+", "-", root.path.name)[:40].strip("-") or "root"
    key = xxh64_hexdigest(os.fsencode(os.path.normcase(root.path)) + (b"\0shallow" if root.shallow else b""))
    return home / "workspaces" / f"{name}-{key}" / DATABASE_NAME


def beside(database: Path, suffix: str) -> Path:
    """A file or folder that belongs to a database."""
    return database.with_name(f"{database.name}.{suffix}")


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path, with its symlinks followed, lies in a real folder."""
    return Path(os.path.realpath(path)).is_relative_to(folder)


def is_too_wide(folder: Path) -> bool:
    return folder == folder.parent or Path(os.path.expanduser("~")).resolve().is_relative_to(folder)
