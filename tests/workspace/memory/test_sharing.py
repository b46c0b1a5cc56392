import pytest

from tests.support.repositories import commit, remembered, status
from tests.support.vault import Vault


@pytest.fixture
def teammate(main):
    """Another clone, made once the memory has been shared and committed."""
    main.memory.remember("The gate sticks.")
    main.memory.share()
    commit(main)
    main.git("clone", ".", "../teammate")
    clone = Vault(main.root.with_name("teammate"))
    yield clone
    clone.close()


def pull(vault, other):
    vault.git("pull", "--no-rebase", "--no-edit", str(other.root), "main")


def test_a_teammates_memory_is_read_where_it_lies(main, teammate):
    assert remembered(teammate) == ["The gate sticks."]
    assert status(teammate) == [] and not (teammate.root / ".git" / "remind").exists()
    teammate.memory.remember("The pump leaks.")
    commit(teammate)
    pull(main, teammate)
    assert remembered(main) == ["The gate sticks.", "The pump leaks."]
    main.git("checkout", "HEAD~1")
    assert remembered(main) == ["The gate sticks."]


@pytest.mark.parametrize("command", ["checkout .", "stash --all", "reset --hard HEAD~1", "checkout --force HEAD~1"])
def test_no_git_command_loses_what_is_not_committed(main, teammate, command):
    file = main.memory.remember("The pump leaks.")["file"]
    assert status(main) == [f"?? {file}"]
    main.git(*command.split())
    assert remembered(main) == ["The gate sticks.", "The pump leaks."]
    main.memory.share()
    assert "The pump leaks." in main.read(file)


def test_a_teammates_edit_is_merged_with_what_was_stashed_for_the_pull(main, teammate):
    main.memory.remember("The pump leaks.")
    teammate.memory.update_episode(teammate.memory.list_episodes()["episodes"][0]["id"], content="The gate is mended.")
    commit(teammate)
    main.git("stash")
    pull(main, teammate)
    assert remembered(main) == ["The gate is mended.", "The pump leaks."]


def test_a_teammates_note_of_the_same_day_does_not_replace_ours(main, teammate):
    main.memory.write("Frost is due.")
    teammate.memory.write("Rain is due.")
    commit(teammate)
    main.git("clean", "-fd")
    pull(main, teammate)
    assert {"Frost is due.", "Rain is due."} <= main.ids().keys()


def test_an_edit_to_the_shared_copy_counts(main, teammate):
    file = main.memory.remember("The pump leaks.")["file"]
    main.write({file: main.read(file).replace("pump", "hose")})
    assert remembered(main) == ["The gate sticks.", "The hose leaks."]


def test_an_old_version_of_a_teammates_note_is_no_edit(main, teammate):
    (gate,) = main.memory.list_episodes()["episodes"]
    main.write({gate["file"]: main.read(gate["file"]) + "- The pump leaks.\n"})
    commit(main)
    pull(teammate, main)
    teammate.memory.purge_episode(gate["id"])
    teammate.git("checkout", "--force", "HEAD~1")
    assert remembered(teammate) == ["The pump leaks."]


def test_line_ends_that_git_converts_are_no_edit(main, teammate):
    file = main.memory.list_episodes()["episodes"][0]["file"]
    committed = main.read(file)
    main.memory.remember("The pump leaks.")
    main.write({file: committed.replace("\n", "\r\n")})
    assert remembered(main) == ["The gate sticks.", "The pump leaks."]


def test_a_note_that_is_removed_leaves_the_work_tree_too(main, teammate):
    written = main.memory.write("Frost is due.")
    assert "Frost" in main.read(written["node"]["file"])
    main.memory.revert(written["snapshot_id"])
    assert status(main) == [] and not main.memory.search("frost")["hits"]


def test_a_clones_symlink_is_neither_read_nor_written_through(main, teammate, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "secret.md").write_text("Zanzibar.\n")
    (teammate.root / "memory" / "notes").symlink_to(elsewhere)
    teammate.memory.write("Frost is due.")
    assert [file.name for file in elsewhere.iterdir()] == ["secret.md"]
    assert teammate.memory.search("frost")["hits"] and not teammate.memory.search("zanzibar")["hits"]
