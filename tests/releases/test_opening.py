"""What each release stored still opens, whole. `scripts/keep_release.py` made the archives."""

import inspect
import json
import subprocess
import tarfile
import time
from pathlib import Path

import pytest

import remind_ls
from remind_ls import Memory
from remind_ls.workspace.locations import Root, database_path

tzset = getattr(time, "tzset", lambda: None)
RELEASES = sorted(Path(__file__).parent.glob("*.tar.xz"))
# These depend on where, when or with which vocabulary, the question is asked.
CHANGEABLE = {"root", "token_count", "tokens", "tokens_used", "age_s", "score"}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def kept(request, tmp_path, monkeypatch):
    folder = (tmp_path / "release").resolve()
    monkeypatch.setenv("TZ", "UTC")  # Episodes give local times.
    tzset()
    with tarfile.open(request.param) as archive:
        archive.extractall(folder, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    monkeypatch.setenv("REMIND_LS_HOME", str(home := folder / "home"))
    for root in (folder / "garden", home / "personal"):  # A database's folder is named after its root's path.
        (stored,) = home.glob(f"workspaces/{root.name}-*")
        stored.rename(database_path(Root(root), home).parent)
    yield json.loads((folder / "kept.json").read_text()) | {"garden": folder / "garden"}
    monkeypatch.undo()
    tzset()


def as_then(now, then, free=CHANGEABLE):
    """Without the fields that later versions have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: then[key] if key in free else as_then(now.get(key), then[key], free) for key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_then(*pair, free) for pair in zip(now, then, strict=True)]
    return now


def test_there_is_a_release():
    assert RELEASES


@pytest.mark.parametrize("in_git", [False, True], ids=["plain", "in git"])
def test_the_same_questions_get_the_same_answers(kept, in_git, program):
    if in_git:
        subprocess.run([program("git"), "init"], cwd=kept["garden"], check=True, capture_output=True)
    with Memory(kept["garden"]) as memory:
        for name, arguments, then in kept["answers"]:
            now = json.loads(json.dumps(getattr(memory, name)(**arguments)))
            assert as_then(now, then) == then, name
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


def test_the_memory_folder_needs_no_database(kept, tmp_path):
    with Memory(kept["garden"], db=tmp_path / "new.db") as memory:
        for name, arguments, then in kept["answers"]:
            if name.startswith("list_"):
                now = json.loads(json.dumps(getattr(memory, name)(**arguments)))
                assert as_then(now, then, {*CHANGEABLE, "node_id"}) == then, name


def test_the_python_api_has_lost_nothing(kept):
    assert all(getattr(remind_ls, name) for name in kept["names"])
    for name, parameters in kept["methods"].items():
        assert [*inspect.signature(getattr(Memory, name)).parameters][1:][: len(parameters)] == parameters, name
