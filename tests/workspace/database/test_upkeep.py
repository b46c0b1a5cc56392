import os
import time
from contextlib import closing

import pytest

from remind_ls.store.store import Store
from remind_ls.workspace.compile.attribution import save_recorder
from remind_ls.workspace.compile.compiler import catch_up

DAY = 86400


def autosave(vault, text, seconds):
    vault.clock.seconds += seconds
    vault.write({"a.md": text})
    catch_up(vault.workspace, ["a.md"], save_recorder(vault.workspace, "a.md"))


def test_a_run_of_saves_is_one_entry_and_after_a_month_one_snapshot(vault):
    vault.save({"a.md": "Start.\n"})
    for text in ("Start a.\n", "Start ab.\n", "Start abc.\n"):
        autosave(vault, text, 5)
    autosave(vault, "Start again.\n", 600)
    memory = vault.memory
    assert [(one["id"], one["saves"]) for one in memory.snapshots()["snapshots"]] == [(5, 1), (4, 3), (1, 1)]

    vault.clock.seconds += 29 * DAY
    assert memory.stats()["snapshots"]["count"] == 5
    vault.clock.seconds += 2 * DAY
    assert memory.stats()["snapshots"]["count"] == 3
    assert [(one["snapshot_id"], one["old"], one["new"]) for one in memory.history("a.md:1")["changes"]] == [
        (1, None, "Start."),
        (4, "Start.", "Start abc."),
        (5, "Start abc.", "Start again."),
    ]
    for snapshot, text in ((4, "Start abc.\n"), (1, "Start.\n")):
        memory.rollback(snapshot)
        assert vault.read("a.md") == text


@pytest.mark.parametrize(
    "fullest",
    [
        "Start.\n\n- one\n- two\n\nQuince.\n",
        "Start.\n\n- one\n- buy quince\n- two\n",
        "Start. Then we picked the quince.\n\n- one\n- two\n",
        "Quince.\n\n- one\n- two\n",
    ],
)
def test_thinning_keeps_text_that_was_written_and_deleted_within_a_run(vault, fullest):
    rest = "Start.\n\n- one\n- two\n"
    vault.save({"a.md": rest})
    for text in (fullest.replace("uince", "ui"), fullest, rest, rest + "\nEn\n", rest + "\nEnd.\n"):
        autosave(vault, text, 5)
    for _ in range(2):
        vault.clock.seconds += 31 * DAY
        assert vault.memory.stats()["snapshots"]["count"] < 6
    vault.memory.rollback(3)
    assert vault.read("a.md") == fullest


def test_backups_from_a_clock_that_was_ahead_give_way_to_new_ones(vault, home):
    vault.save({"a.md": "Start.\n"})
    today = vault.clock.seconds
    for day in (400, 401, 402, 1, 2):
        vault.clock.seconds = today + day * DAY
        vault.memory.stats()
    kept = sorted(backup.name for backup in home.rglob("daily-*.db"))
    assert kept == ["daily-2023-11-15.db", "daily-2023-11-16.db", "daily-2024-12-20.db"]
    (ahead,) = home.rglob("daily-2024*.db")
    os.utime(ahead, (time.time() + DAY, time.time() + DAY))
    assert "daily-2023" in vault.memory.restore()["restored"]


def test_the_last_three_days_are_backed_up(vault, home):
    vault.save({"a.md": "Start.\n"})
    node_id = vault.memory.pin("a.md:1")["id"]
    for _ in range(5):
        vault.clock.seconds += DAY
        vault.memory.stats()
    backups = sorted(home.rglob("daily-*.db"))
    assert len(backups) == 3
    with closing(Store(backups[-1])) as backup:
        assert backup.nodes.get(node_id).pinned
