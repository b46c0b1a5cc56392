"""Damage inside a stored value, which SQLite's own checks do not see."""

import random

import pytest

from remind_ls.errors import RemindError
from remind_ls.store.history import deltas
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
