"""A time will do wherever a snapshot's id is taken, and `delta` then answers by note."""

import json

import pytest

from remind_ls import NotFoundError, UsageError
from tests.support.past import PRIVATE, TOKEN, commit_on, save_at
from tests.support.seen import as_agent


@pytest.fixture
def week(vault):
    save_at(vault, "2026-03-01T09:00", {"a.md": "Plant the quince here.\n", "b.md": "Sharpen the spade today.\n"})
    save_at(vault, "2026-03-02T09:15:30", {"a.md": "Plant the pear here.\n"})
    (vault.root / "b.md").rename(vault.root / "c.md")
    save_at(vault, "2026-03-04T09:00", {"d.md": "Buy seeds.\n"})
    return vault.memory


def words(result):
    return {
        note["file"]: (note["op"], [(edit["removed"], edit["added"]) for edit in note["edits"]])
        for note in result["notes"]
    }


def test_a_day_starts_a_range_at_its_start_and_ends_one_at_its_end(week):
    assert week.delta("monday")["changes"] == week.delta("1")["changes"] == week.delta(1)["changes"]
    assert week.diff("monday", "monday") == week.diff(1, 2) != week.diff(1, 3)
    assert [one["id"] for one in week.snapshots(run="yesterday")["snapshots"]] == [2]
    assert "notes" not in week.delta(1)


def test_going_back_to_a_time(vault, week):
    assert week.rollback("2026-03-02 09:15", file="a.md")["files"] == []  # As `snapshots` prints it.
    assert week.revert("2 hours ago")["files"] == ["a.md"]
    week.rollback("monday", file="a.md")
    assert vault.read("a.md") == "Plant the pear here.\n"


def test_what_names_no_snapshot_is_refused_with_the_cause(week):
    with pytest.raises(NotFoundError, match="history begins at 2026-03-01 09:00"):
        week.rollback("2026-02-01")
    with pytest.raises(NotFoundError, match="snapshot 2026 not found"):
        week.rollback("2026")
    with pytest.raises(UsageError, match="snapshot_id must be a snapshot's id, a date or a time"):
        week.rollback("soon")
    with pytest.raises(UsageError, match="must be a whole number or a string"):
        week.rollback(True)
    with pytest.raises(UsageError, match="is after"):
        week.diff("2026-03-04", "2026-03-03")


def test_delta_gives_each_notes_words(vault, week):
    result = week.delta(since="monday")
    assert words(result) == {
        "a.md": ("mod", [("quince", "pear")]),
        "c.md": ("mod", []),
        "d.md": ("add", [("", "Buy seeds.")]),
    }
    assert result["notes"][1]["moved_from"] == "b.md"
    assert week.delta(since=1, limit=1)["more_notes"]
    assert vault.workspace.tokens.count(json.dumps(week.delta(since=1, budget=120))) <= 120
    shown = vault.shell("delta", "--since", "2026-03-02").stdout
    assert "a.md  1 word added, 1 word removed\n    1  Plant the [-quince-] {+pear+} here.\n" in shown


def test_before_history_delta_compares_with_git_or_says_where_it_begins(vault):
    save_at(vault, "2026-03-01T09:00", {"a.md": "Plant the pear here.\n", "same.md": "Same.\n"})
    unknown = vault.memory.delta(since="2026-02-01")
    assert (unknown["notes"], unknown["note"][:28]) == ([], "history begins at 2026-03-01")
    vault.git("init")
    commit_on(vault, "2026-01-01", {"a.md": "Plant the quince here.\n"})
    vault.write({"a.md": "Plant the pear here.\n"})
    assert words(vault.memory.delta(since="2026-02-01")) == {"a.md": ("mod", [("quince", "pear")])}


def test_an_agent_gets_no_private_words_and_no_secret(vault):
    vault.save(
        {
            "a.md": f"Key {TOKEN}\n",
            "was.md": PRIVATE + "Hush one.\n",
            "is.md": "Hush two.\n",
            "gone.md": PRIVATE + "Hush.",
        }
    )
    (vault.root / "gone.md").unlink()
    vault.save({"a.md": "Key gone\n", "was.md": "Open.\n", "is.md": PRIVATE + "Hush three.\n"})
    assert words(as_agent(vault.workspace, "delta", since=1)) == {
        "a.md": ("mod", [("«redacted:github_pat»", "gone")]),
        "was.md": ("add", [("", "Open.")]),
    }


def test_times_over_mcp_and_lsp(week, agent, editor):
    assert "[-quince-] {+pear+}" in (tools := agent()).call("MemoryDelta", since_snapshot="2026-03-02")
    assert "quince" in tools.call("show", file="a", at=1)
    assert editor().command("show", file="a.md", at="2026-03-01")["text"] == "Plant the quince here.\n"


def test_a_person_reads_words_and_tables_as_written(vault):
    table = "| Day | Job |\n|-----|-----|\n| Monday | Sow |\n| Tuesday | Water |\n| Friday | Rest |"
    vault.save({"a.md": table})
    vault.memory.remember("We use Redis")
    task = vault.memory.task_add("Order seeds")
    vault.memory.task_update_status(task["id"], "in_progress")
    titles = [snapshot["title"] for snapshot in vault.memory.snapshots()["snapshots"]]
    assert titles == ["start “Order seeds”", "remember “Order seeds”", "remember “We use Redis”", "first compile"]
    assert "remember “We use Redis”" in vault.shell("snapshots").stdout
    assert "    | Monday | Sow |\n" in vault.shell("fetch", "a.md").stdout
    assert vault.memory.fetch("a.md")["nodes"][0]["format"] == "toon"
