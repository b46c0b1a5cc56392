from pathlib import Path

import pytest

from remind_ls import Memory
from tests.support.stored import stored_text

DAY = 86400


@pytest.fixture
def backups(vault, tmp_path):
    """One of each kind, all made while a.md spoke of a wombat, and b.md was pinned."""
    vault.save({"a.md": "Start.\n", "b.md": "Bees, as they were.\n"})
    vault.save({"a.md": "Start.\n\n# Wombat\n\nThe [[wombat]] is #wombat.\n"})
    vault.memory.summarize("a.md:5", "A wombat.")
    vault.memory.pin("b.md:1")
    vault.clock.seconds += DAY
    made = [vault.memory.backup()["backup"], vault.memory.backup(tmp_path / "mine.db")["backup"]]
    made += [vault.memory.doctor(fix=True)["backup"], *vault.workspace.database.path.parent.rglob("daily-*.db")]
    assert len(made) == 4 and all("wombat" in stored_text(backup) for backup in made)
    return [Path(backup) for backup in made]


def edit_and_purge(vault):
    vault.save({"a.md": "Start.\n", "b.md": "Bees, later.\n"})
    vault.memory.purge("a.md")


def delete_and_purge(vault):
    (vault.root / "a.md").unlink()
    vault.memory.purge("a.md")


def rename_and_purge(vault):
    vault.memory.mv("a.md", "c.md")
    vault.save({"c.md": "Start.\n", "a.md": "Another note under the old name.\n"})
    vault.save({"a.md": "Another note, edited.\n"})
    vault.memory.purge("c.md")
    assert vault.memory.history("a.md:1")["changes"][0]["new"] == "Another note under the old name."


def drop_after(vault):
    vault.memory.rollback(1, drop_after=True)


@pytest.mark.parametrize("erase", [edit_and_purge, delete_and_purge, rename_and_purge, drop_after])
def test_erased_text_leaves_every_backup_and_all_else_stays_in_it(vault, backups, erase):
    erase(vault)
    folder = vault.workspace.database.path.parent
    for file in {*backups, *filter(Path.is_file, folder.rglob("*"))}:
        assert "wombat" not in stored_text(file), file
    vault.memory.unpin("b.md:1")
    for backup in backups:
        vault.memory.restore(backup)
        assert vault.memory.stats()["temperature"]["pinned"] == 1
        assert vault.memory.history("b.md:1")["changes"][0]["new"] == "Bees, as they were."
        assert vault.memory.doctor()["status"] == "pass"


def test_a_backup_that_cannot_be_read_is_kept_and_named(vault, backups, caplog):
    backups[0].write_bytes(b"damaged" * 1000)
    edit_and_purge(vault)
    assert f"erased text may still be in {backups[0]}" in caplog.text and backups[0].exists()


def test_a_purged_episode_leaves_the_backups(vault):
    episode = vault.memory.remember("The wombat is in the shed.")
    vault.memory.remember("The spade is by the wall.")
    backup = vault.memory.backup()["backup"]
    vault.memory.purge_episode(episode["id"])
    assert "wombat" not in stored_text(backup) and "spade" in stored_text(backup)


def test_purged_messages_leave_the_backups(vault, home):
    vault.memory.record_message("user", "The wombat is in the shed.", conversation="one")
    vault.memory.record_message("user", "The spade is by the wall.", conversation="two")
    with Memory(home / "personal") as personal:
        backup = personal.backup()["backup"]
    vault.memory.purge_messages("one")
    assert "wombat" not in stored_text(backup) and "spade" in stored_text(backup)
