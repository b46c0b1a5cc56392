"""Open a database that several processes share, and bring its format up to date."""

import json
import os
import sqlite3
import struct
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

from remind_ls.errors import RemindError
from remind_ls.store.schema import APPLICATION_ID, MIGRATIONS, Step
from remind_ls.text.positions import Point, Span

_SPANS = {8: struct.Struct("<8B"), 16: struct.Struct("<8H"), 32: struct.Struct("<8I")}
_BUSY_SECONDS = 60
CACHE_KB = 16_000
ONE_PASS_CACHE_KB = 4000
"""For work that reads or writes each page once."""
SQLITE_VERSION = sqlite3.sqlite_version
_OLDEST_SQLITE = (3, 35)  # For RETURNING and MATERIALIZED.
_FEATURE_PROBES = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)", "JSON": "SELECT * FROM json_each('[]')"}
SUSPECTED: set[Path] = set()
"""The databases in which any thread has met damage, for the one that can mend it."""

EACH = "(SELECT value FROM json_each(?))"
"""`column IN {EACH}` with `each(values)` takes any number of values, where placeholders have a limit."""


def each(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def pack_span(span: Span) -> bytes:
    """In as few bytes for each number as the largest needs."""
    numbers = *span.start, *span.end
    largest = max(numbers)
    return _SPANS[8 if largest < 2**8 else 16 if largest < 2**16 else 32].pack(*numbers)


def unpack_span(packed: bytes) -> Span:
    numbers = _SPANS[len(packed)].unpack(packed)
    return Span(Point(*numbers[:4]), Point(*numbers[4:]))


class DamagedError(RemindError):
    """SQLite found the database's file corrupt."""


class Table:
    """The queries on one subject."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        try:
            return self._db.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            if isinstance(self._db, _Connection) and self._db.failures:
                raise self._db.failures.pop() from None
            _raise_if_damaged(getattr(self._db, "path", None), error)
            raise

    def _at_once(self, columns: str, source: str, *parameters: object) -> list[Any]:
        """Rows of text and numbers, as lists. sqlite3 gives up the interpreter for each row, which makes a
        keystroke's question wait behind a busy thread hundreds of times, so these come as one."""
        query = f"SELECT json_group_array(json_array({columns})) FROM {source}"
        rows: list[Any] = json.loads(self._value(query, *parameters))
        return rows

    def _values(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self._rows(sql, *parameters)]

    def _value(self, sql: str, *parameters: object) -> Any:
        rows = self._rows(sql, *parameters)
        return rows[0][0] if rows else None


class _Connection(sqlite3.Connection):
    path: Path
    failures: list[BaseException]
    """What a function of `add_function` has raised, of which SQLite reports only that there was something."""


def add_function(db: sqlite3.Connection, name: str, arity: int, function: Callable[..., str]) -> None:
    """Give SQL a function that may fail, or be interrupted. A `Table`'s query then raises what it raised."""
    failures = cast(_Connection, db).failures

    def call(*arguments: object) -> str:
        try:
            return function(*arguments)
        except BaseException as error:
            failures[:] = [error]
            raise

    db.create_function(name, arity, call)


@cache
def check_sqlite() -> None:
    """Python uses the system's SQLite on Linux, which may be too old or built without a part that is needed."""
    cure = "use a Python that comes with its own, such as one from `uv python install`"
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        problem = f"remind-ls needs SQLite {oldest} or later, and this Python has {sqlite3.sqlite_version}"
        raise RemindError(f"{problem}; {cure}", code="sqlite-unsuitable")
    with closing(sqlite3.connect(":memory:")) as db:
        for feature, probe in _FEATURE_PROBES.items():
            try:
                db.execute(probe)
            except sqlite3.OperationalError:
                problem = f"remind-ls needs SQLite with {feature}, and this Python's was built without it"
                raise RemindError(f"{problem}; {cure}", code="sqlite-unsuitable") from None


def connect(path: Path, migrations: Sequence[Step] = MIGRATIONS) -> sqlite3.Connection:
    check_sqlite()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only a new file is opened here: closing a live one would drop this process's locks on it.
        if not path.exists():
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        elif not path.is_file():
            raise RemindError(f"cannot use the database {path}: it is not a regular file")
    except FileExistsError:
        pass
    except OSError as error:
        raise RemindError(f"cannot create the database {path}: {error.strerror}") from error
    with explained(path):
        db = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=_Connection
        )
        db.path, db.failures = path, []
        try:
            version = _checked_version(db, path, len(migrations))
            _use_wal(db, path)
            db.execute("PRAGMA synchronous = FULL")
            db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            db.execute("PRAGMA wal_autocheckpoint = 8000")
            db.execute("PRAGMA journal_size_limit = 8000000")
            if version < len(migrations):
                _migrate(db, path, migrations)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Report a full disk or a damaged file as an error that names the database."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
            raise
        _raise_if_damaged(path, error)
        raise RemindError(f"cannot use the database {path}: {error}") from error


def _raise_if_damaged(path: Path | None, error: sqlite3.DatabaseError) -> None:
    if path and getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        SUSPECTED.add(path)
        raise DamagedError(f"cannot use the database {path}: {error}") from error


def inspect_database(path: Path) -> tuple[bool, str | None]:
    """Whether remindb made a database, and the folder that it is for, if it says. Nothing is written."""
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        return False, None
    is_remindb, root = False, None
    with suppress(sqlite3.Error), closing(_read_only(path)) as db:
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
        is_remindb = not is_ours and {"nodes", "snapshots"} <= tables
        theirs = "SELECT compile_root FROM snapshots WHERE compile_root != '' ORDER BY id DESC LIMIT 1"
        (root,) = db.execute(theirs if is_remindb else "SELECT value FROM meta WHERE key = 'root'").fetchone() or [None]
    return is_remindb, root if isinstance(root, str) else None


def known_files(path: Path, limit: int) -> list[tuple[str, str, int]]:
    """The path, stamp and hash of some compiled files, of a database in any format. Nothing is written."""
    query = "SELECT path, stamp, hash FROM files WHERE present AND hash IS NOT NULL LIMIT ?"
    with suppress(sqlite3.Error), closing(_read_only(path)) as db:
        return db.execute(query, (limit,)).fetchall()
    return []


def _read_only(path: Path) -> sqlite3.Connection:
    # Without `immutable`, even a reader makes files beside the database.
    flags = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "mode=ro&immutable=1"
    return sqlite3.connect(f"{path.as_uri()}?{flags}", uri=True)


def copy_database(db: sqlite3.Connection, path: Path) -> None:
    """Write a consistent copy of a live database, which appears whole or not at all."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        db.execute("VACUUM INTO ?", (str(partial),))
        with open(partial, "r+b") as file:
            os.fsync(file.fileno())  # SQLite does not sync such a copy.
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _checked_version(db: sqlite3.Connection, path: Path, newest: int) -> int:
    application, version, tables = db.execute(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
           FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise RemindError(f"{path} is not a remind-ls database, and was left untouched")
    if version > newest:
        raise RemindError(
            f"{path} has format {version}, from a newer remind-ls; this one reads up to {newest}. "
            "It was left untouched: upgrade remind-ls"
        )
    return int(version)


def _use_wal(db: sqlite3.Connection, path: Path) -> None:
    # This switch does not wait for other connections, so it is retried here.
    for _ in range(_BUSY_SECONDS * 20):
        try:
            if db.execute("PRAGMA journal_mode = WAL").fetchone()[0] == "wal":
                return
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.05)
    raise RemindError(f"{path} cannot use a write-ahead log; keep it on a local disk")


def _migrate(db: sqlite3.Connection, path: Path, migrations: Sequence[Step]) -> None:
    old = _checked_version(db, path, len(migrations))
    if old:
        copy_database(db, path.with_name(f"{path.name}.backups") / f"format-{old}.db")
    db.execute("BEGIN IMMEDIATE")
    with db:
        # Another process may have done the work while this one waited for the lock.
        for step in migrations[_checked_version(db, path, len(migrations)) :]:
            for action in step:
                if callable(action):
                    action(db)
                else:
                    db.execute(action)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(migrations)}")
