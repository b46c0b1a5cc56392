import pytest

from remind_ls import ConflictError, NotFoundError, UsageError

FIRST = "# Plan\r\n\r\nShip on Fridays.\r\n\r\nTest first.\r\n\r\nThe end."
SECRET = "zebracorn4711"


@pytest.fixture
def memory(vault):
    vault.save({"a.md": FIRST.encode("utf-16"), "b.md": "Bees.\n"})
    return vault.memory


def change(vault, text, **others):
    return vault.save({"a.md": text.encode("utf-16")} | {f"{name}.md": data for name, data in others.items()})


def text(vault):
    return (vault.root / "a.md").read_bytes().decode("utf-16")


def traces(home):
    return [path.name for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


def test_a_rollback_restores_bytes_and_ids_and_can_itself_be_rolled_back(vault, memory):
    files, ids = vault.files(), vault.ids()
    (vault.root / "b.md").unlink()
    vault.write({"a.md": "Not compiled yet.\n", "new/c.md": "New.\n"})
    later = vault.files()
    assert memory.rollback(1) == {
        "snapshot_id": 3,
        "files": ["a.md", "b.md", "new/c.md"],
        "removed": ["new/c.md"],
        "moved": {},
        "left": [],
        "not_allowed": [],
        "revisions": 0,
        "unsaved": [],
        "affected": 7,
    }
    assert (vault.files(), vault.ids()) == (files, ids)
    assert memory.rollback(1)["files"] == [] and vault.save({}) == 3
    memory.rollback(2)
    assert vault.files() == later


def test_an_ignore_file_does_not_keep_new_or_moved_notes_from_being_rolled_back(vault):
    vault.save({".gitignore": "*.log\n", "d/.gitignore": "*.tmp\n", "d/a.md": "Ants.\n"})
    before = vault.files()
    vault.memory.daily()
    vault.save({"b.md": "Bees.\n"})
    vault.memory.mv("d", "e")
    assert (vault.memory.rollback(1)["left"], vault.files()) == ([], before)


def test_a_dry_run_shows_the_diff_and_changes_nothing(vault, memory):
    change(vault, FIRST, b="Wasps.\n")
    assert memory.rollback(1, dry_run=True)["diff"] == "--- b.md\n+++ b.md\n@@ -1 +1 @@\n-Wasps.\n+Bees."
    assert (vault.read("b.md"), vault.save({})) == ("Wasps.\n", 2)


def test_one_note_is_restored_under_its_present_name(vault, memory):
    (vault.root / "a.md").rename(vault.root / "plan.md")
    vault.save({})
    vault.save({"plan.md": "Changed.\n", "b.md": "Wasps.\n"})
    memory.rollback(1, file="plan.md")
    assert vault.files() == {"b.md": b"Wasps.\n", "plan.md": FIRST.encode("utf-16")}


def test_one_node_is_restored_put_back_or_taken_out(vault, memory):
    ids = vault.ids()
    change(vault, "# Plan B\r\n\r\nShip on Mondays.\r\n\r\nThe end.\r\n\r\n- new")
    memory.rollback(1, node_id=ids["Ship on Fridays."])
    memory.rollback(1, node_id=ids["Test first."])
    assert text(vault) == FIRST.replace("Plan", "Plan B") + "\r\n\r\n- new"
    memory.rollback(1, node_id=vault.id("- new"))
    assert text(vault).rstrip() == FIRST.replace("Plan", "Plan B")
    assert set(vault.ids().values()) == set(ids.values())


def test_revisions_are_rolled_back_and_forth(vault, memory):
    memory.summarize("a.md:3", "Fridays.")
    assert memory.rollback(1)["revisions"] == 1
    assert memory.fetch("a.md:3")["nodes"][0]["content"] == "Ship on Fridays."
    memory.rollback(2, node_id=vault.id("Ship"))
    assert memory.fetch("a.md:3")["nodes"][0]["content"] == "Fridays."


def test_a_file_whose_bytes_history_lacks_is_left(vault, memory):
    vault.save({"b.md": b"\x89PNG\0\0\0\x01\x02", "c.md": "New.\n"})
    vault.save({".remindb/ignore": "a.md\n", "a.md": "Changed while ignored.\n"})
    reply = memory.rollback(1)
    assert (reply["files"], reply["left"]) == (["c.md"], ["a.md"])
    assert vault.files() == {"a.md": b"Changed while ignored.\n", "b.md": b"\x89PNG\0\0\0\x01\x02"}


@pytest.mark.parametrize(
    ("hiding", "showing"),
    [
        ({".gitignore": "c.md\n"}, {".gitignore": ""}),
        ({".remindb/config.json": {"compile": {"max_file_size": "200B"}}}, {".remindb/config.json": {}}),
    ],
)
def test_a_note_that_was_there_but_unread_is_not_removed(vault, memory, hiding, showing):
    target = vault.save(hiding | {"b.md": "Wasps.\n", "c.md": "Old text. " * 30})
    vault.save(showing)
    vault.save({"d.md": "Really new.\n"})
    reply = memory.rollback(target, drop_after=True)
    assert (reply["removed"], reply["left"], vault.read("c.md")) == (["d.md"], ["c.md"], "Old text. " * 30)


@pytest.mark.parametrize(
    "change",
    [
        lambda memory, ids: memory.summarize(ids["# Plan"], "Soon.", apply=True),
        lambda memory, ids: memory.forget(ids["# Plan"], mode="cascade", apply=True),
        lambda memory, ids: memory.write("One.\n\nTwo.", anchor=ids["Test first."], apply=True),
    ],
)
def test_rolling_a_node_back_undoes_all_that_a_verb_did_to_it(vault, memory, change):
    files, ids = vault.files(), vault.ids()
    memory.rollback(1, node_id=change(memory, ids)["node"]["id"])
    assert (vault.files(), vault.ids()) == (files, ids)


def test_across_a_checkout_force_is_needed_but_not_across_a_commit(vault, memory, program):
    program("git")
    vault.git("init"), vault.git("add", "."), vault.git("commit", "-m", "one")
    target = vault.save({"b.md": "Two.\n"})
    assert len(memory.snapshots()["snapshots"][0]["git_head"]) == 40
    vault.write({"b.md": "Three.\n"}).git("commit", "-am", "three")
    assert memory.rollback(target)["files"] == ["b.md"]

    vault.git("commit", "-am", "two")
    target = vault.save({"c.md": "Untracked.\n"})
    vault.git("checkout", "HEAD~1")
    with pytest.raises(ConflictError, match="force"):
        memory.rollback(target)
    with pytest.raises(ConflictError, match="force"):
        memory.revert(target + 1)
    memory.rollback(target, force=True)
    assert vault.read("b.md") == "Two.\n"


def test_revert_undoes_one_snapshot_and_refuses_a_conflict(vault, memory):
    second = change(vault, FIRST.replace("Fridays", "Mondays"), c="New.\n")
    third = change(vault, text(vault).replace("The end", "The finish"))
    revised = memory.write("Hornets.", anchor="b.md:1")["snapshot_id"]
    assert memory.revert(second)["files"] == ["a.md", "c.md"]
    assert (text(vault), list(vault.files())) == (FIRST.replace("The end", "The finish"), ["a.md", "b.md"])
    memory.revert(revised)
    assert memory.revisions() == {"revisions": []}

    change(vault, text(vault).replace("finish", "close"))
    with pytest.raises(ConflictError, match=r"a\.md has changed in the same place"):
        memory.revert(third)
    with pytest.raises(UsageError, match="is the first"):
        memory.revert(1)


def leak(vault):
    vault.save({"b.md": f"Bees {SECRET}.\n\nKey {SECRET}.\n", "c.md": f"# {SECRET}\n\n[[{SECRET}]]\n"})
    vault.memory.write(f"Revised {SECRET}", anchor="b.md:1")
    vault.clock.seconds += 86400
    vault.memory.stats()


def test_drop_after_leaves_no_trace_even_in_backups(vault, memory, home):
    files = vault.files()
    leak(vault)
    assert any(name.startswith("daily") for name in traces(home))
    assert memory.rollback(1, drop_after=True)["pruned"] == 2
    assert (vault.files(), traces(home)) == (files, [])
    assert [one["id"] for one in memory.snapshots()["snapshots"]] == [4, 1]
    assert (memory.delta(1)["changes"], memory.doctor()["status"]) == ([], "pass")
    vault.save({"b.md": "Later.\n"})
    memory.rollback(1)
    assert vault.files() == files


def test_purge_erases_a_notes_past_and_keeps_its_present(vault, memory, home):
    leak(vault)
    (vault.root / "c.md").unlink()
    vault.save({"b.md": "Bees again.\n"})
    memory.purge("b.md"), memory.purge("c.md")
    assert (traces(home), memory.doctor()["status"]) == ([], "pass")
    assert memory.rollback(2)["files"] == []
    assert vault.read("b.md") == "Bees again.\n"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"snapshot_id": 9}, NotFoundError, "snapshot 9 not found; the latest is 1"),
        ({"snapshot_id": 0}, NotFoundError, "snapshot 0"),
        ({"snapshot_id": 1, "file": "z.md"}, NotFoundError, "z.md"),
        ({"snapshot_id": 1, "file": ""}, UsageError, "file is empty"),
        ({"snapshot_id": 1, "file": "a.md", "drop_after": True}, UsageError, "whole workspace"),
    ],
)
def test_refusals(memory, arguments, error, message):
    with pytest.raises(error, match=message):
        memory.rollback(**arguments)


def test_a_deleted_block_comes_back_into_its_note_under_its_present_name(vault):
    first = vault.save({"old.md": "Kept.\n\nDeleted later.\n\nEnd.\n"})
    deleted = vault.id("Deleted later")
    vault.save({"old.md": "Kept.\n\nEnd.\n"})
    vault.memory.mv("old.md", "between.md"), vault.memory.mv("between.md", "new.md")
    assert vault.memory.rollback(first, node_id=deleted)["files"] == ["new.md"]
    assert vault.read("new.md") == "Kept.\n\nDeleted later.\n\nEnd.\n"
