import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("fts5_sync", "INSERT INTO words (words) VALUES ('delete-all')"),
        ("orphan_parent_id", "UPDATE nodes SET parent_id = 'gone' WHERE parent_id IS NOT NULL"),
        ("head_cursor", "UPDATE snapshots SET cursor_hash = ''"),
        ("dangling_diffs", "UPDATE nodes SET born_in = 99"),
        ("dangling_diffs", "INSERT INTO changes VALUES (1, 99, 1, 'add', 1, '', NULL, NULL, 0, NULL, NULL, 0, 0, 0)"),
    ],
)
def test_fix_backs_up_and_then_mends(vault, check, damage):
    vault.save({"a.md": "# Top\n\nTomato.\n"})
    with closing(sqlite3.connect(vault.workspace.database.path)) as db, db:
        db.execute(damage)
    assert [one["name"] for one in vault.memory.doctor()["checks"] if one["status"] == "fail"] == [check]

    result = vault.memory.doctor(fix=True)
    assert (result["status"], result["fixed"]) == ("pass", [check])
    assert vault.memory.search("tomato")["hits"][0]["parent_id"] == vault.id("# Top")
    assert vault.shell("doctor", "--db", result["backup"]).returncode == 1
    vault.memory.purge("a.md")
    assert Path(result["backup"]).exists()
