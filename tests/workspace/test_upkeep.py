from contextlib import closing

from remind_ls.store.store import Store
from remind_ls.workspace.compiling import catch_up, save_recorder

DAY = 86400


def autosave(vault, text, seconds):
    vault.clock.seconds += seconds
    vault.write({"a.md": text})
    catch_up(vault.workspace, ["a.md"], save_recorder(vault.workspace, "a.md"))


def test_a_run_of_saves_is_one_entry_and_after_a_month_one_snapshot(vault):
    vault.save({"a.md": "Start.\n"})
    for text in ("Start a.\n", "Start ab.\n\nPassing.\n", "Start abc.\n"):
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
