import pytest

from remind_ls import UsageError


@pytest.fixture
def memory(vault):
    vault.save({"a.md": "Ship on Fridays.\n\n# Old\n"})
    vault.save({"a.md": "Ship on Mondays.\n\n# Old\n\n- passing\n"})
    vault.save({"a.md": "Ship on Sundays.\n"})
    return vault.memory


def test_delta(vault, memory):
    reply = memory.delta(1)
    assert reply["head"] == 3
    assert sorted((one["snapshot_id"], one["op"], one["label"]) for one in reply["changes"]) == [
        (2, "add", "1-item list: passing"),
        (2, "mod", "Ship on Mondays."),
        (3, "mod", "Ship on Sundays."),
        (3, "rem", "1-item list: passing"),
        (3, "rem", "Old"),
    ]
    assert memory.delta(3) == {"head": 3, "changes": []}


def test_a_page_of_delta_ends_on_a_whole_snapshot_or_says_that_it_could_not(memory):
    page = memory.delta(limit=5)
    assert (len(page["changes"]), page["next_since_snapshot"]) == (4, 2)
    assert "a limit of 3 gives them all" in memory.delta(2, limit=2)["note"]


def test_diff_is_the_net_change(memory):
    assert [(one["op"], one["diff"]) for one in memory.diff(1, 3)["changes"]] == [
        ("mod", "@@ -1 +1 @@\n-Ship on Fridays.\n+Ship on Sundays."),
        ("rem", "@@ -1 +0,0 @@\n-# Old"),
    ]
    assert memory.diff(1, memory.rollback(1)["snapshot_id"]) == {"changes": [], "omitted": 0}
    with pytest.raises(UsageError, match="is after"):
        memory.diff(3, 1)


def test_history_keeps_the_latest_entries_and_works_for_a_removed_node(memory):
    changes = memory.history("a.md:1", depth=2)["changes"]
    assert [(one["old"], one["new"], one["author"]) for one in changes] == [
        ("Ship on Fridays.", "Ship on Mondays.", "outside"),
        ("Ship on Mondays.", "Ship on Sundays.", "outside"),
    ]
    removed = next(one["node_id"] for one in memory.delta()["changes"] if one["label"] == "Old")
    assert [(one["op"], one["new"]) for one in memory.history(removed)["changes"]] == [("add", "# Old"), ("rem", None)]


def test_snapshots_of_one_note_follow_its_renames(vault, memory):
    vault.save({"b.md": "Other.\n"})
    (vault.root / "a.md").rename(vault.root / "c.md")
    memory.compile(message="tidy up")
    listed = memory.snapshots(file="c.md")["snapshots"]
    assert ([one["id"] for one in listed], listed[0]["message"]) == ([5, 3, 2, 1], "tidy up")
