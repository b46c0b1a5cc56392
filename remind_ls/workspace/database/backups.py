"""Copies of the database: find them, put one back, and fall back on one when the database is damaged."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.store.connection import DamagedError
from remind_ls.store.store import Store
from remind_ls.workspace.locations import beside

_COMPANIONS = ("-wal", "-shm", "")
_SQLITE_HEADER = b"SQLite format 3\0"
_CLOCK_SLACK_SECONDS = 60
_ELSEWHERE = "backups elsewhere"


def backups_of(database: Path) -> list[Path]:
    """The newest first. One with a time to come was made while the clock was ahead, and so counts as old."""
    latest = time.time() + _CLOCK_SLACK_SECONDS
    times = {path: path.stat().st_mtime for path in beside(database, "backups").glob("*.db")}
    return sorted(times, key=lambda path: (times[path] > latest, -times[path]))


def backups_elsewhere(store: Store) -> list[Path]:
    """Those that were made in a place of the user's choice."""
    return [Path(path) for path in json.loads(store.get(_ELSEWHERE) or "[]")]


def note_backup_elsewhere(store: Store, backup: Path) -> None:
    """So that what is erased later can be erased there too."""
    with store.writing():
        store.set(_ELSEWHERE, json.dumps(sorted({str(path) for path in (*backups_elsewhere(store), backup)})))


def timestamp(now: float) -> str:
    return f"{datetime.fromtimestamp(now, UTC):%Y-%m-%dT%H%M%S.%f}"


def was_emptied(database: Path) -> bool:
    """SQLite takes an empty file for a new database, which is what a power cut can leave of an old one."""
    return database.is_file() and not database.stat().st_size and bool(backups_of(database))


@contextmanager
def checked_copy(backup: Path, database: Path, last_snapshot_id: int) -> Iterator[Store]:
    """A copy of a backup, found whole and brought up to this format. The backup itself is only read."""
    copy = beside(database, "restoring")
    _remove(copy)
    try:
        with backup.open("rb") as file:  # Before a file of any size is copied.
            header = file.read(len(_SQLITE_HEADER))
        if header != _SQLITE_HEADER:
            raise RemindError("it is not a database" if header else "it is empty")
        copy.touch(0o600)
        shutil.copyfile(backup, copy)
        with closing(Store(copy)) as store:
            damage = store.damage()
            if damage:
                raise RemindError(f"it is damaged: {damage[0]}")
            store.prepare_to_stand_in(last_snapshot_id)
            yield store
    except (OSError, RemindError) as error:
        cause = getattr(error, "strerror", None) or str(error).replace(str(copy), str(backup))
        raise RemindError(f"cannot restore {backup}: {cause}") from error
    finally:
        _remove(copy)


def mend(database: Path, now: float) -> str:
    """Deal with a database that is suspected of damage, and say what was done. Call under its lock."""
    last_snapshot_id = 0
    if not was_emptied(database):
        with suppress(DamagedError), closing(Store(database)) as store:
            last_snapshot_id = store.last_snapshot_id()
            # The search index has a format of its own, which can be wrong in a sound file.
            with store.writing():
                store.erasure.rebuild_words()
                store.messages.rebuild_words()
                if store.damage(thorough=True):
                    raise DamagedError
            return f"the search index in {database} was damaged, and has been rebuilt"

    # The stand-in is made first, so that a crash here leaves the damage to be found again.
    stand_in = beside(database, "stand-in")
    outcome = "there is no usable backup, so its temperatures, pins, history and messages start afresh"
    stand_in.unlink(missing_ok=True)
    for backup in backups_of(database):
        with suppress(RemindError), checked_copy(backup, database, last_snapshot_id) as store:
            store.copy_to(stand_in)
            outcome = f"temperatures, pins, history and messages are those of {backup}"
            break
    aside = beside(database, f"damaged-{timestamp(now)}")
    try:
        aside.mkdir(0o700)
        for name in (database.name + suffix for suffix in _COMPANIONS):
            with suppress(FileNotFoundError):
                database.with_name(name).rename(aside / name)
        if stand_in.exists():
            stand_in.replace(database)
    except OSError as error:
        raise RemindError(f"{database} is damaged, and cannot be set aside: {error.strerror}") from error
    return f"the database was damaged, and is set aside in {aside}. No note is affected; {outcome}"


def _remove(database: Path) -> None:
    for suffix in (*_COMPANIONS, ".lock"):
        with suppress(FileNotFoundError):
            os.unlink(f"{database}{suffix}")
    shutil.rmtree(beside(database, "backups"), ignore_errors=True)  # A migration makes one.
