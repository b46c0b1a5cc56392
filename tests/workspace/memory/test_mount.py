import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from remind_ls.errors import RemindError
from remind_ls.verbs.scopes import scope_of
from tests.support.repositories import remembered, status
from tests.support.vault import Vault


def test_every_worktree_has_the_same_memory_and_no_git_command_deletes_it(main, side):
    main.memory.remember("The gate sticks.")
    side.memory.remember("The pump leaks.")
    side.memory.write("Frost is due.")
    assert remembered(main) == remembered(side) == ["The gate sticks.", "The pump leaks."]
    assert status(main) == status(side) == []

    side.close()
    main.git("worktree", "remove", "../side"), main.git("clean", "-fdx"), main.git("stash", "--all")
    assert remembered(main) == ["The gate sticks.", "The pump leaks."]
    assert main.memory.search("frost")["hits"][0]["file"].startswith("memory/notes/")


def test_opening_a_repository_writes_nothing_in_it(main):
    before = sorted(main.root.rglob("*"))
    main.memory.search("beds")
    main.memory.pin("plan.md:1")
    assert sorted(main.root.rglob("*")) == before


def test_a_result_gives_a_path_that_opens_and_an_edit_there_counts(main, side):
    episode = side.memory.remember("The gate sticks.")
    location = Path(episode["location"])
    assert episode["file"].startswith("memory/episodes/")
    location.write_text(location.read_text().replace("gate", "door"))
    assert remembered(main) == ["The door sticks."]

    hit = side.memory.search("door")["hits"][0]
    assert hit["location"] == str(location)
    assert side.memory.node_at(hit["location"], hit["line"])["id"] == hit["id"]
    assert "location" not in side.memory.search("beds")["hits"][0]
    for vault in (main, side):
        place = vault.shell("search", "door").stdout.split()[0]
        assert (vault.root / place.rpartition(":")[0]).samefile(location)
        assert "door" in vault.shell("fetch", place).stdout


def test_scopes(main):
    file = main.memory.remember("The gate sticks.")["file"]
    assert [scope_of(main.memory._session, path) for path in (file, "plan.md")] == ["repository", "workspace"]


def test_worktrees_that_write_at_once_lose_and_double_nothing(main, side):
    script = """
import sys
from remind_ls import Memory
with Memory(".") as memory:
    for number in range(8):
        memory.write(f"Note {sys.argv[1]} {number}.")
        memory.remember(f"Redis fact {sys.argv[1]} {number}", entities=["tool:Redis"])
        if number % 4 == 3:
            memory.consolidate(force=True)
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, one.root.name], cwd=one.root) for one in (main, side)]
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert len(set(remembered(main))) == len(remembered(side)) == 16
    notes = [node.content for node in main.nodes() if node.content.startswith("Note ")]
    assert len(notes) == len(set(notes)) == 16
    assert sum(concept["instance_count"] for concept in main.memory.list_concepts()["concepts"]) == 16


def test_a_rollback_leaves_what_another_worktree_remembered(main, side):
    main.memory.compile()
    main.memory.remember("Mine.")
    main.memory.write("My note.")
    theirs = side.memory.remember("Theirs.")["file"]
    shared_note = side.memory.write("Their note.")["node"]["file"]
    main.write({"plan.md": "Changed.\n"})

    assert main.memory.rollback(1)["left"] == [theirs, shared_note]
    assert remembered(side) == ["Theirs."] and "Dig" in main.read("plan.md")
    text = main.workspace.locate(shared_note).read_text()
    assert "Their note." in text and "My note." not in text


def test_reverting_a_change_to_a_note_leaves_what_was_remembered_meanwhile(main, side):
    main.memory.compile()
    side.memory.remember("Theirs.")
    main.memory.revert(main.save({"plan.md": "Changed.\n"}))
    assert remembered(main) == ["Theirs."] and "Dig" in main.read("plan.md")


def test_a_memory_folder_of_the_users_own_is_left_alone(main, side):
    main.write({"memory/allocator.md": "Slabs.\n"})
    assert main.memory.remember("Ours.")["file"].startswith("remind-memory/")
    assert side.memory.list_episodes()["episodes"][0]["file"].startswith("memory/")
    assert main.memory.search("slabs")["hits"][0]["file"] == "memory/allocator.md"
    assert status(main) == ["?? memory/allocator.md"]


def test_a_root_below_the_top_has_its_own_memory_in_every_worktree(main, side):
    here, there = Vault(main.root / "docs"), Vault(side.root / "docs")
    here.memory.remember("For the docs.")
    assert remembered(there) == ["For the docs."] and remembered(main) == []
    assert status(main) == []
    here.close(), there.close()


def test_a_copy_of_a_clone_has_a_copy_of_its_memory(main, tmp_path):
    main.memory.remember("Before.")
    copy = Vault(shutil.copytree(main.root, tmp_path / "copy"))
    copy.memory.remember("After.")
    assert remembered(copy) == ["After.", "Before."] and remembered(main) == ["Before."]
    copy.close()


def test_a_worktree_whose_repository_has_moved_says_so_and_keeps_nothing_where_git_would_delete_it(main, side):
    moved = Vault(main.root.rename(main.root.with_name("moved")))
    with pytest.raises(RemindError, match="git worktree repair"):
        side.memory.remember("Too early.")
    moved.git("worktree", "repair")
    side.memory.remember("In time.")
    assert remembered(moved) == ["In time."]
    moved.close()


def test_it_needs_no_git_program(main, side, monkeypatch):
    monkeypatch.setenv("PATH", "")
    side.memory.remember("The gate sticks.")
    assert remembered(main) == ["The gate sticks."]


def test_a_note_moves_into_the_memory_and_out_again_but_the_memory_stays(main):
    main.memory.remember("The gate sticks.")
    main.memory.mv("plan.md", "memory/notes/plan.md")
    assert not (main.root / "plan.md").exists() and not (main.root / "memory").exists()
    main.memory.mv("memory/notes/plan.md", "plan.md")
    assert "Dig" in main.read("plan.md")
    with pytest.raises(RemindError, match=r"agents\.folder"):
        main.memory.mv("memory", "brain")
    assert remembered(main) == ["The gate sticks."]


def test_a_symlink_in_the_memory_leads_nowhere_else(main, tmp_path):
    (secret := tmp_path / "secret.md").write_text("Zanzibar.\n")
    Path(main.memory.remember("The gate sticks.")["location"]).with_name("link.md").symlink_to(secret)
    assert "Zanzibar" not in json.dumps(main.memory.search("zanzibar")["hits"])


def test_a_copy_without_dot_files_still_recalls(vault, tmp_path):
    vault.memory.remember("The gate sticks.")
    copy = Vault(shutil.copytree(vault.root, tmp_path / "copy", ignore=shutil.ignore_patterns(".*")))
    assert remembered(copy) == ["The gate sticks."]
    assert copy.memory.remember("The pump leaks.")["file"].startswith("memory/")
    assert "*" in copy.read("memory/.gitignore")
    copy.close()


def test_reverting_the_loss_of_the_folder_brings_recall_back(vault):
    vault.memory.remember("The gate sticks.")
    shutil.rmtree(vault.root / "memory")
    vault.memory.revert(vault.memory.compile()["snapshot_id"])
    assert remembered(vault) == ["The gate sticks."]
