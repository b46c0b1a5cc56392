import shutil

from tests.support.repositories import commit, remembered, status
from tests.support.vault import Vault


def from_outside_git(tmp_path, checkout, text, *, shared=False):
    """Put a memory folder into a checkout, as 0.1.0 made it there."""
    plain = Vault(tmp_path / f"for-{checkout.root.name}")
    plain.memory.remember(text)
    plain.memory.write(f"Note: {text}")
    if shared:
        plain.memory.share()
    plain.close()
    return shutil.copytree(plain.root / "memory", checkout.root / "memory")


def test_a_folder_that_becomes_a_repository_keeps_ids_pins_and_history(vault, program):
    program("git")
    episode = vault.memory.remember("The gate sticks.")
    vault.memory.pin(episode["node_id"])
    ids, snapshots = vault.ids(), vault.memory.snapshots()["snapshots"]
    vault.git("init")

    assert vault.ids() == ids and status(vault) == []
    assert vault.memory.snapshots()["snapshots"] == snapshots
    assert vault.memory.node_at(episode["file"], episode["line"])["pinned"]
    vault.git("clean", "-fdx")
    assert remembered(vault) == ["The gate sticks."]


def test_the_folders_of_two_worktrees_become_one(main, side, tmp_path):
    from_outside_git(tmp_path, main, "From main.")
    (from_outside_git(tmp_path, side, "From the side.") / ".kept").write_text("A person's.")
    assert remembered(side) == ["From main.", "From the side."]  # The main checkout has not been opened.
    assert status(main) == status(side) == []
    notes = [node.content for node in main.nodes() if node.path.startswith("memory/notes/")]
    assert sorted(notes)[1:] == ["Note: From main.", "Note: From the side."]
    assert main.workspace.locate("memory/.kept").read_text() == "A person's."


def test_a_folder_that_git_tracks_stays_where_it_is(main, tmp_path):
    from_outside_git(tmp_path, main, "Committed.")
    main.git("add", "--force", "memory")
    commit(main)
    assert remembered(main) == ["Committed."] and status(main) == []


def test_what_a_shared_folder_had_not_committed_is_safe_too(main, tmp_path):
    from_outside_git(tmp_path, main, "Not committed.", shared=True)
    assert remembered(main) == ["Not committed."] and status(main)
    main.git("clean", "-fdx")
    assert remembered(main) == ["Not committed."]


def test_a_folder_that_cannot_be_moved_is_still_read_and_the_user_is_told(main, tmp_path):
    from_outside_git(tmp_path, main, "Stuck.")
    (main.root / ".git" / "remind").write_text("In the way.")
    done = main.shell("search", "stuck")
    assert "Stuck." in done.stdout and "was not moved" in done.stderr
