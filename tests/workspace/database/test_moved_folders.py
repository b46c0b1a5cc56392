import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from remind_ls.workspace.database.origin import read_origin
from remind_ls.workspace.locations import beside
from tests.support.repositories import remembered
from tests.support.vault import Vault


def pinned(vault):
    """Close it with a pin, a revision and some history, and return its database."""
    vault.write({"plan.md": "# Plan\n\nDig.\n", "seeds.md": "Leeks.\n"})
    os.utime(vault.root / "seeds.md", (1e9, 1e9))  # Old enough to have a stamp.
    vault.memory.pin("plan.md:1")
    vault.save({"plan.md": "# Plan\n\nDig the beds.\n"})
    vault.memory.summarize("plan.md:3", "Dig.")
    database = vault.workspace.database.path
    vault.close()
    return database


def has_it_all(folder):
    with closing(Vault(folder)) as vault:
        memory = vault.memory
        kept = [memory.node_at("plan.md", 1)["pinned"], memory.revisions()["revisions"]]
        kept.append(len(memory.snapshots()["snapshots"]) > 2)
    assert all(kept) or not any(kept)
    return all(kept)


@pytest.fixture
def other_drive(tmp_path):
    if not os.access("/dev/shm", os.W_OK) or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder).resolve()


def test_a_renamed_folder_keeps_everything_however_often_it_moves(vault, tmp_path):
    pinned(vault)
    assert has_it_all(vault.root.rename(tmp_path / "renamed"))
    assert has_it_all((tmp_path / "renamed").rename(vault.root))


def test_so_does_one_that_is_still_open_elsewhere(vault, tmp_path):
    pinned(vault)
    vault.memory.compile()
    assert has_it_all(vault.root.rename(tmp_path / "renamed"))
    vault.memory.stats()
    vault.close()
    assert has_it_all((tmp_path / "renamed").rename(vault.root))


def test_so_does_one_that_only_the_last_release_has_opened(vault, tmp_path):
    beside(pinned(vault), "origin").unlink()
    copy = shutil.copytree(vault.root, tmp_path / "copy")
    moved = vault.root.rename(tmp_path / "moved")
    assert not has_it_all(copy) and has_it_all(moved)


def test_a_copy_never_takes_the_database(vault, tmp_path):
    pinned(vault)
    first, second = (shutil.copytree(vault.root, tmp_path / name) for name in ("first", "second"))
    assert not has_it_all(first)
    moved = vault.root.rename(tmp_path / "moved")
    assert not has_it_all(second)
    assert not has_it_all(shutil.copytree(moved, vault.root))  # Not even in the original's old place.
    assert has_it_all(moved)


def test_two_folders_may_swap_names(vault, tmp_path):
    pinned(vault)
    with closing(Vault(tmp_path / "other")) as other:
        other.save({"plan.md": "# Another plan\n"})
    vault.root.rename(tmp_path / "aside"), other.root.rename(vault.root), (tmp_path / "aside").rename(other.root)
    assert not has_it_all(vault.root) and has_it_all(other.root)


def test_a_new_folder_that_gets_a_deleted_ones_inode_starts_afresh(vault, tmp_path):
    pinned(vault)
    new = vault.root.rename(tmp_path / "new")
    for file in new.iterdir():
        file.write_text("# Something else\n")
    assert not has_it_all(new)


def test_a_move_to_another_drive_is_followed(vault, other_drive):
    pinned(vault)
    assert has_it_all(shutil.move(vault.root, other_drive / "notes"))


def test_an_unmounted_drives_database_is_not_given_to_a_copy(tmp_path, other_drive):
    database = pinned(Vault(other_drive / "notes"))
    copy = shutil.copytree(other_drive / "notes", tmp_path / "copy")
    # As when it is unmounted: the folder is gone, and what is left of its path is on another drive.
    record = beside(database, "origin")
    record.write_text(record.read_text().replace(read_origin(database).places[-1], str(tmp_path / "drive" / "notes")))
    assert not has_it_all(copy) and database.exists()


def test_the_users_settings_for_the_old_path_still_hold(vault, tmp_path, home):
    pinned(vault)
    Vault(home).write({"config.json": {"workspaces": {str(vault.root): {"agents": {"exclude": ["plan.md"]}}}}})
    with closing(Vault(vault.root.rename(tmp_path / "renamed"))) as moved:
        moved.memory.compile()
        assert moved.workspace.settings.agents.exclude[0].verdict("plan.md")


def test_a_folder_inside_a_repository_takes_its_memory_along(main, side, tmp_path):
    with closing(Vault(main.root / "docs").write({"index.md": "Docs.\n"})) as docs:
        docs.memory.compile()
        docs.memory.remember("Before.")
    with closing(Vault(docs.root.rename(main.root / "manual"))) as manual:
        manual.memory.remember("After.")
    with closing(Vault(side.root / "docs")) as on_an_older_branch:
        assert remembered(on_an_older_branch) == ["After.", "Before."]
    with closing(Vault(manual.root.rename(tmp_path / "outside"))) as outside:
        assert remembered(outside) == ["After.", "Before."]
