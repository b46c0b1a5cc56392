import os
import sqlite3
from contextlib import closing

import pytest

from remind_ls.errors import RemindError
from remind_ls.store.connection import connect
from remind_ls.store.schema import MIGRATIONS

ADD_COLUMN = ("ALTER TABLE meta ADD COLUMN note TEXT",)


@pytest.fixture
def database(tmp_path):
    with closing(connect(path := tmp_path / "a.db")) as db:
        db.execute("INSERT INTO meta VALUES ('kept', 1)")
    return path


def test_a_new_database_is_private_and_in_wal_mode(database):
    assert os.name == "nt" or database.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(database)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_migration_keeps_the_data_and_a_copy_from_before(database):
    with closing(connect(database, (*MIGRATIONS, ADD_COLUMN))) as db:
        assert db.execute("SELECT key, note FROM meta WHERE key = 'kept'").fetchall() == [("kept", None)]
    with closing(connect(database.with_name("a.db.backups") / f"format-{len(MIGRATIONS)}.db")) as db:
        assert db.execute("SELECT * FROM meta WHERE key = 'kept'").fetchall() == [("kept", 1)]


def test_a_migration_that_fails_changes_nothing(database):
    with pytest.raises(RemindError, match="missing"):
        connect(database, (*MIGRATIONS, (*ADD_COLUMN, "DELETE FROM missing")))
    with closing(connect(database)) as db:
        assert db.execute("SELECT * FROM meta WHERE key = 'kept'").fetchall() == [("kept", 1)]


@pytest.mark.parametrize(
    ("statement", "reason"), [("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 0", "not a remind-ls")]
)
def test_a_database_that_is_not_ours_to_change_is_refused_untouched(database, statement, reason):
    with closing(sqlite3.connect(database)) as db:
        db.execute(statement)
    before = database.read_bytes()
    with pytest.raises(RemindError, match=reason):
        connect(database)
    assert database.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (path := tmp_path / "b.db").write_text("my shopping list " * 100)
    with pytest.raises(RemindError, match=r"b\.db.*not a database"):
        connect(path)
