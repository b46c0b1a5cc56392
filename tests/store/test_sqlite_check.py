import sqlite3

import pytest

from remind_ls.errors import RemindError
from remind_ls.store.connection import check_sqlite, connect


@pytest.fixture(autouse=True)
def checked_afresh():
    check_sqlite.cache_clear()


def test_an_old_sqlite_is_named_before_a_database_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(RemindError, match=r"needs SQLite 3\.35 or later, and this Python has 3\.34\.1"):
        connect(tmp_path / "a.db")
    assert not (tmp_path / "a.db").exists()


@pytest.mark.parametrize(("feature", "module"), [("FTS5", "fts5"), ("JSON", "json_each")])
def test_a_missing_part_of_sqlite_is_named(tmp_path, monkeypatch, feature, module):
    class Lacking(sqlite3.Connection):
        def execute(self, sql, *parameters):
            return super().execute(sql.replace(module, "left_out_of_this_build"), *parameters)

    monkeypatch.setattr(sqlite3, "connect", lambda path, **_: Lacking(path))
    with pytest.raises(RemindError, match=f"needs SQLite with {feature}"):
        connect(tmp_path / "a.db")
