import pytest

NOTE = "![map](map.png)\n"


@pytest.fixture
def memory(vault):
    vault.save({"trip/day.md": NOTE, "trip/map.png": b"map", "home.md": "![[trip/map.png]]\n", "logo.png": b"logo"})
    return vault.memory


def test_rolling_back_a_moved_folder_brings_its_pictures_too_and_can_be_rolled_back(vault, memory):
    before = vault.files("*")
    moved = memory.mv("trip", "archive/trip")["snapshot_id"]
    after = vault.files("*")
    assert memory.rollback(1, dry_run=True)["moved"] == {"archive/trip/map.png": "trip/map.png"}
    assert vault.files("*") == after
    assert memory.rollback(1)["snapshot_id"] == moved + 1
    assert vault.files("*") == before and memory.check()["problems"] == []
    memory.rollback(moved)
    assert vault.files("*") == after


def test_moves_are_followed_through_and_undone_in_an_order_that_works(vault, memory):
    before = vault.files("*")
    memory.mv("logo.png", "old.png")
    memory.mv("old.png", "z.png")
    memory.mv("trip/map.png", "logo.png")
    assert list(memory.rollback(1)["moved"].items()) == [("logo.png", "trip/map.png"), ("z.png", "logo.png")]
    assert vault.files("*") == before


def test_a_revert_moves_back_only_what_its_snapshot_moved(vault, memory):
    first = memory.mv("logo.png", "mark.png")["snapshot_id"]
    memory.mv("trip/map.png", "trip/route.png")
    memory.mv("mark.png", "sign.png")
    assert memory.revert(first)["moved"] == {"sign.png": "logo.png"}
    assert vault.files("*")["trip/route.png"] == b"map"


def test_nothing_is_overwritten_and_a_picture_that_is_gone_stops_nothing(vault, memory):
    memory.mv("logo.png", "mark.png")
    memory.mv("trip/map.png", "route.png")
    (vault.root / "route.png").unlink()
    vault.save({"logo.png": b"new logo"})
    result = memory.rollback(1)
    assert (result["moved"], result["left"], vault.read("trip/day.md")) == ({}, ["mark.png"], NOTE)
    assert (vault.files("*")["logo.png"], vault.files("*")["mark.png"]) == (b"new logo", b"logo")


def test_rolling_back_one_note_moves_no_picture(vault, memory):
    memory.mv("trip/map.png", "route.png")
    assert memory.rollback(1, file="trip/day.md")["moved"] == {}


def test_a_note_too_large_for_history_is_moved_back(vault):
    vault.write({".remindb/config.json": '{"compile": {"max_file_size": "1KB"}}'})
    vault.save({"trip/log.md": "word " * 300, "home.md": "Home.\n"})
    before = vault.files()
    vault.memory.mv("trip", "journey")
    result = vault.memory.rollback(1)
    assert (result["moved"], result["left"], vault.files()) == ({"journey/log.md": "trip/log.md"}, [], before)


def test_a_file_that_became_a_note_gets_its_name_back(vault):
    vault.save({"list.txt": "Eggs.\n", "home.md": "Home.\n"})
    before = vault.files("*")
    vault.memory.mv("list.txt", "list.md")
    vault.memory.rollback(1)
    assert vault.files("*") == before


def test_a_move_in_the_editor_counts_once_however_often_it_is_reported(vault, memory, editor):
    before = vault.files("*")
    memory.mv("logo.png", "trip/logo.png")
    client = editor()
    client.command("stats")
    (vault.root / "trip").rename(vault.root / "journey")
    move = {"files": [{"oldUri": client.uri("trip"), "newUri": client.uri("journey")}]}
    client.notify("workspace/didRenameFiles", move)
    client.notify("workspace/didRenameFiles", move)
    client.command("rollback", snapshot_id=1)
    assert vault.files("*") == before
