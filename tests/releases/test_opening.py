"""What each release stored still opens, whole. `scripts/keep_release.py` made the archives."""

import inspect
import json
import os
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

import remind_ls
from remind_ls import Memory
from remind_ls.workspace.locations import Root, database_path
from tests.support.releases import RELEASES, unpack

tzset = getattr(time, "tzset", lambda: None)
# These depend on where, when or with which vocabulary, the question is asked.
CHANGEABLE = {"root", "location", "token_count", "tokens", "tokens_used", "age_s", "score"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def kept(request, tmp_path, monkeypatch):
    folder = (tmp_path / "release").resolve()
    monkeypatch.setenv("TZ", "UTC")  # Episodes give local times.
    tzset()
    monkeypatch.setenv("REMIND_LS_HOME", str(folder / "home"))
    yield unpack(request.param, folder) | {"garden": folder / "garden", "project": folder / "project"}
    monkeypatch.undo()
    tzset()


def as_then(now, then, free=CHANGEABLE):
    """Without the fields that later versions have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: then[key] if key in free else as_then(now.get(key), then[key], free) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_then(*pair, free) for pair in zip(now, then, strict=True)]
    return now


def assert_answers(memory, answers, free=CHANGEABLE):
    for name, arguments, then in answers:
        now = json.loads(json.dumps(getattr(memory, name)(**arguments)))
        assert as_then(now, then, free) == then, name


def test_each_release_has_its_archive():
    assert {"0.1.0.tar.xz", "0.2.0.tar.xz"} <= {release.name for release in RELEASES}


@pytest.mark.parametrize("in_git", [False, True], ids=["plain", "in git"])
def test_the_same_questions_get_the_same_answers(kept, in_git, program):
    if in_git:
        subprocess.run([program("git"), "init"], cwd=kept["garden"], check=True, capture_output=True)
    with Memory(kept["garden"]) as memory:
        assert_answers(memory, kept["answers"])
        assert memory.doctor()["status"] == "pass"
        assert (kept["garden"] / "memory").exists() != in_git
        assert memory.search('"Fleece is in"')["hits"][0]["type"] == "heading"  # A summary stands for it.
        memory.discard("winter.md:1")
        assert memory.search('"Fleece is in"')["hits"][0]["type"] == "text"
        assert [one["file"] for one in memory.related("winter.md:1")["nodes"] if one["weight"] == 2] == ["beds/heap.md"]
        memory.flush_ingest()
        assert "run the pump at dawn" in json.dumps(memory.list_episodes())
        memory.rollback(1)
    assert "Fleece is in" not in (kept["garden"] / "winter.md").read_text() and (kept["garden"] / "compost.md").exists()


@pytest.mark.parametrize("kept", RELEASES[1:], ids=lambda path: path.name, indirect=True)  # The first had no such one.
def test_a_repository_keeps_its_memory_and_history(kept, program):
    program("git")
    with Memory(kept["project"]) as memory:
        assert_answers(memory, kept["project_answers"])
        assert memory.doctor()["status"] == "pass"
        assert not memory.search("is:deleted combination")["hits"]  # Git still has the purged note.
        memory.rollback(1, file="rates.json")
    assert json.loads((kept["project"] / "rates.json").read_text())[-1] == {"route": "/page/299", "limit": 299}


@pytest.mark.parametrize("kept", RELEASES[:1], ids=lambda path: path.name, indirect=True)  # Later ones store the dates.
def test_notes_are_dated_by_their_files_and_by_what_was_read(kept):
    garden, now = kept["garden"], time.time()
    (garden / ".remindb" / "config.json").write_text('{"diagnostics": {"cold_min_tokens": 1}}')
    for note in garden.rglob("*.md"):
        os.utime(note, (now - 215 * 86400,) * 2)
    with closing(sqlite3.connect(database_path(Root(garden), garden.parent / "home"))) as db, db:
        read = "UPDATE nodes SET last_accessed_at = ? WHERE file_id = (SELECT id FROM files WHERE path = ?)"
        db.execute(read, [now - 100 * 86400, "beds/herbs.md"])
    with Memory(garden) as memory:
        cold = {note["file"]: note["unused_for"] for note in memory.cold(limit=50)["notes"]}
    assert (cold["beds/herbs.md"], cold["beds/heap.md"]) == ("3 months", "7 months")
    assert "beds/tomatoes.md" not in cold  # It is pinned.


def test_the_memory_folder_needs_no_database(kept, tmp_path):
    with Memory(kept["garden"], db=tmp_path / "new.db") as memory:
        listings = [answer for answer in kept["answers"] if answer[0].startswith("list_")]
        assert_answers(memory, listings, {*CHANGEABLE, "node_id"})


def test_the_python_api_has_lost_nothing(kept):
    assert all(getattr(remind_ls, name) for name in kept["names"])
    for name, parameters in kept["methods"].items():
        assert [*inspect.signature(getattr(Memory, name)).parameters][1:][: len(parameters)] == parameters, name


def test_a_stored_note_gains_its_properties(kept):
    with Memory(kept["garden"]) as memory:
        snapshots = memory.snapshots()
        listed = {note["file"]: note["properties"] for note in memory.notes("[tags]")["notes"]}
        assert listed and all(properties["tags"] for properties in listed.values())
        assert memory.snapshots() == snapshots
