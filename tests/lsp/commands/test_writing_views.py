"""What the editors' lists of times, properties, cold notes and tasks are made from."""

import pytest

from tests.support.aging import write_old
from tests.support.client import ResponseError
from tests.support.vault import LONG_TEXT


def test_a_typed_time_is_pinned_to_a_second_and_gives_both_sides_of_a_note(vault, editor):
    vault.write({"plan.md": "Plant the quince.\n"})
    client = editor()
    first = client.command("compile")["snapshot_id"]
    start, end = (client.command("editor.moment", time="2020-03-01", start=start) for start in (True, False))
    assert (start["time"][:19], end["time"][:19]) == ("2020-03-01T00:00:00", "2020-03-01T23:59:59")
    assert (end["created_at"] - start["created_at"], end["snapshot_id"]) == (86399, 0)
    assert client.command("editor.moment", time="today")["snapshot_id"] == first
    with pytest.raises(ResponseError, match="must be a date or a time"):
        client.command("editor.moment", time="first draft")

    vault.write({"plan.md": "Plant the pear.\n"})
    client.command("compile")
    (note,) = client.command("delta", since=start["time"])["notes"]
    sides = client.command("editor.noteSince", file=note["uri"], since=start["time"])
    assert (sides["old"], sides["new"]) == ("Plant the quince.\n", "Plant the pear.\n")


def test_listed_notes_have_a_uri_and_their_properties_stay_as_written(vault, editor):
    vault.write({"a.md": "---\nfile: b.pdf\n---\n"})
    client = editor()
    (note,) = client.command("notes")["notes"]
    assert (note["uri"], note["properties"]) == (client.uri("a.md"), {"file": "b.pdf"})
    assert [row["uri"] for row in client.command("base", text="filters: file.ext == 'md'")["rows"]] == [note["uri"]]


def test_a_cold_note_comes_with_its_age_and_what_to_do_unless_it_is_excluded(vault, editor):
    write_old(vault, {"plan.md": f"Lead.\n\n## Spring\n\n{LONG_TEXT}\n", "clips/page.md": f"Clipped. {LONG_TEXT}\n"})
    vault.write({".obsidian/app.json": {"userIgnoreFilters": ["clips/"]}})
    client = editor()
    (node,) = client.command("editor.cold")["nodes"]
    assert (node["unused_for"], node["archive_to"]) == ("7 months", "archive/plan.md")
    assert node["summarize"] == client.command("nodeAt", file="plan.md", line=3)["id"]


def test_a_task_is_completed_from_any_status_in_one_snapshot(editor):
    client = editor()
    for status in ("todo", "blocked", "in_progress"):
        task = client.command("taskAdd", content=f"Work that is {status}")["id"]
        client.command("taskUpdateStatus", task_id=task, status=status, reason="no nails")
        before = client.command("snapshots")["head"]
        done = client.command("editor.completeTask", task_id=task)
        assert (done["metadata"]["status"], done["snapshot_id"]) == ("done", before + 1)
        assert "completed_at" in done["metadata"]
        assert "blocked_reason" not in done["metadata"]
    assert client.command("listTasks")["tasks"] == []
