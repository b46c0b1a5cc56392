"""Damage inside a stored value, which SQLite's own checks do not see."""

import random

import pytest

from remind_ls.errors import RemindError
from remind_ls.store.history import deltas
from remind_ls.workspace.compile.attribution import save_recorder
from remind_ls.workspace.compile.compiler import catch_up
from tests.support.hooks import Chat
from tests.support.seen import as_agent
from tests.support.vault import LONG_TEXT


def beds(crop):
    return "".join(f"Bed {n} has {crop}. {'It is watered at dawn. ' * 30}\n\n" for n in range(99))


def damage(vault, table, condition="TRUE"):
    store = vault.workspace.store
    with store.writing():
        for row_id, data in store._rows(f"SELECT id, data FROM {table} WHERE {condition}"):
            store._rows(f"UPDATE {table} SET data = ? WHERE id = ?", data[:-9] + bytes(9), row_id)
    vault.close()


def integrity(vault):
    (check,) = (check for check in vault.memory.doctor()["checks"] if check["name"] == "integrity")
    return check["status"], check["detail"]


def test_a_changed_byte_never_reads_as_other_text():
    base, new = random.Random(1).randbytes(500), random.Random(2).randbytes(500)
    packed, delta = bytearray(deltas.pack(new)), bytearray(deltas.make_delta(new, base))
    packed[250] ^= 1
    delta[250] ^= 1
    with pytest.raises(deltas.UnreadableError):
        deltas.unpack(bytes(packed))
    with pytest.raises(deltas.UnreadableError):
        deltas.apply_delta(bytes(delta), base)


@pytest.mark.parametrize("table", ["packs", "versions"])
def test_damaged_history_is_named_and_stops_no_save_and_a_backup_mends_it(vault, table):
    first = vault.save({"a.md": beds("kale"), "b.md": "Sound.\n"})
    vault.save({"a.md": beds("leek")})
    backup = vault.memory.backup()["backup"]
    damage(vault, table, "file_id = 1")

    assert integrity(vault) == ("fail", "the history of a.md is damaged")
    with pytest.raises(RemindError, match="history is damaged"):
        vault.memory.history("a.md") if table == "packs" else vault.memory.rollback(first)
    assert vault.read("a.md") == beds("leek")
    later = vault.save({"a.md": beds("leek") + "More.\n"})
    vault.save({"a.md": beds("chard")})
    assert vault.memory.search("chard")["hits"]
    vault.memory.rollback(later)
    assert vault.read("a.md") == beds("leek") + "More.\n"

    vault.memory.restore(backup)
    assert integrity(vault) == ("pass", "no damage")
    vault.memory.rollback(first)
    assert vault.read("a.md") == beds("kale")


def test_a_damaged_block_does_not_get_into_the_version_that_leans_on_it(vault):
    first = vault.save({"a.md": f"# Plan\n\n{LONG_TEXT}\n"})
    store = vault.workspace.store
    with store.writing():
        store._rows("DROP TRIGGER leant_on_rewritten")
        store._rows("UPDATE nodes SET content = replace(content, 'tray 7', 'tray 1')")
    with pytest.raises(RemindError, match="history is damaged"):
        vault.memory.show("a.md", at=first)


def test_a_damaged_first_version_lets_its_blocks_change(vault):
    vault.save({"a.md": f"# Plan\n\n{LONG_TEXT}\n"})
    damage(vault, "versions")
    vault.save({"a.md": f"# Plan\n\n{LONG_TEXT} Then marrows.\n"})
    assert vault.memory.search("marrows")["hits"]
    assert integrity(vault) == ("fail", "the history of a.md is damaged")


@pytest.mark.parametrize("table", ["packs", "versions"])
def test_purging_a_damaged_history_mends_the_database_and_its_backups(vault, table):
    for crop in ("kale", "leek", "chard"):
        last = vault.save({"a.md": beds(crop)})
    damage(vault, table)
    backup = vault.memory.backup()["backup"]

    assert vault.memory.purge("a.md")["files"] == ["a.md"]
    assert integrity(vault) == ("pass", "no damage")
    assert as_agent(vault.workspace, "search", query="chard")["hits"]
    vault.save({"a.md": "Gone.\n"})
    vault.memory.rollback(last)
    assert vault.read("a.md") == beds("chard")

    vault.memory.restore(backup)
    assert integrity(vault) == ("pass", "no damage")
    assert not vault.workspace.store._rows("SELECT 1 FROM packs WHERE id < 3")


def test_damage_in_one_note_stops_no_purge_of_something_else(vault):
    vault.save({"a.md": beds("kale"), "b.md": "Hush.\n"})
    vault.save({"a.md": beds("leek"), "b.md": "Sound.\n"})
    episode = vault.memory.remember("The shed's key is under the pot")["id"]
    damage(vault, "packs")

    assert vault.memory.purge("b.md")["files"] == ["b.md"]
    assert "Hush" not in str(vault.memory.history("b.md"))
    assert vault.memory.purge_episode(episode)["episodes"] == 1
    assert integrity(vault) == ("fail", "the history of a.md is damaged")


@pytest.mark.parametrize("damaged_pack", [1, 3], ids=["the erased one", "the one that is a delta from it"])
def test_a_damaged_text_that_outlasts_a_purge_still_reads_as_damaged(vault, damaged_pack):
    vault.save({"a.md": beds("kale")})
    vault.save({"a.md": beds("leek")})
    vault.memory.mv("a.md", "b.md")
    vault.save({"a.md": beds("kale") + "Another note under the old name.\n"})
    vault.save({"a.md": beds("chard")})
    assert vault.workspace.store._values("SELECT id FROM packs WHERE base_id = 1") == [3]
    damage(vault, "packs", f"id = {damaged_pack}")

    vault.memory.purge("b.md")
    assert vault.workspace.store._rows("SELECT id, data FROM packs") == [(3, b"")]
    assert integrity(vault) == ("fail", "the history of a.md is damaged")
    vault.memory.purge("a.md")
    assert integrity(vault) == ("pass", "no damage")


def test_an_agent_works_on_and_a_secret_whose_caption_was_damaged_stays_hidden(vault):
    secret = "\n\nhunter2x9\n\n"
    vault.save({"a.md": f"## Password{secret}{beds('kale')}"})
    vault.save({"a.md": f"## Passage{secret}{beds('leek')}"})
    damage(vault, "packs")
    assert as_agent(vault.workspace, "search", query="leek")["hits"]
    fetched = str(as_agent(vault.workspace, "fetch", anchor=vault.id("hunter2x9")))
    assert "redacted" in fetched and "hunter2x9" not in fetched


def test_if_the_damaged_text_may_be_a_private_flag_an_agent_is_told_the_cures_and_no_prompt_is_blocked(vault):
    vault.save({"a.md": "---\nprivate: true\n---\n\n" + beds("kale")})
    vault.save({"a.md": beds("leek")})
    damage(vault, "packs")
    with pytest.raises(RemindError, match=r"history is damaged.*`restore`.*`purge`"):
        as_agent(vault.workspace, "search", query="leek")
    assert "leek" not in Chat(vault.root, warnings=[]).say("Which bed has leek?")


@pytest.mark.parametrize("table", ["packs", "versions"])
def test_a_damaged_run_of_saves_stops_neither_a_call_nor_the_thinning_of_others(vault, table):
    vault.save({"a.md": beds("kale"), "b.md": "Start.\n"})
    runs = {"a.md": map(beds, ("l", "le", "leek")), "b.md": ("Start. E", "Start. En", "Start. End")}
    for name, texts in runs.items():
        for text in texts:
            vault.write({name: text})
            catch_up(vault.workspace, [name], save_recorder(vault.workspace, name))
    damage(vault, table, "file_id = 1")
    vault.clock.seconds += 31 * 86400
    assert vault.memory.stats()["snapshots"]["count"] == 5
