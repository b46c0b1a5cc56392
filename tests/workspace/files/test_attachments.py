import pytest

from remind_ls import ConflictError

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
    assert not (vault.root / "archive").exists()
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
    assert memory.revert(first)["moved"] == {"mark.png": "logo.png"}
    assert vault.files("*")["trip/route.png"] == b"map"
    with pytest.raises(ConflictError, match=r"mark\.png was moved again"):
        memory.revert(first)


def test_what_has_taken_a_moved_files_name_is_not_taken_for_it(vault, memory):
    first = memory.mv("logo.png", "mark.png")["snapshot_id"]
    (vault.root / "mark.png").unlink()
    memory.mv("trip/map.png", "mark.png")
    assert [memory.revert(first)[key] for key in ("moved", "left")] == [{}, ["mark.png"]]
    (vault.root / "mark.png").unlink()
    vault.save({"mark.png/inside.png": b"map"})
    assert [memory.rollback(1)[key] for key in ("moved", "left")] == [{}, ["mark.png"]]


def test_hidden_and_ignored_files_go_back_with_their_folder(vault):
    vault.save({".gitignore": "*.pdf\n", "d/n.md": "![](.assets/x.png)\n", "d/.assets/x.png": b"x", "d/o.pdf": b"o"})
    before = vault.files("*")
    for _ in range(2):
        vault.memory.mv("d", "e")
        vault.memory.rollback(1)
        assert vault.files("*") == before


def test_a_move_that_was_undone_by_hand_and_made_again_is_on_record(vault, memory):
    memory.mv("logo.png", "mark.png")
    (vault.root / "mark.png").rename(vault.root / "logo.png")
    assert memory.revert(memory.mv("logo.png", "mark.png")["snapshot_id"])["moved"] == {"mark.png": "logo.png"}


def test_a_file_where_the_old_folder_was_stops_only_what_was_in_it(vault, memory):
    snapshot = vault.save({"art/a.png": b"a", "home.md": "Home.\n"})
    memory.mv("art", "pictures")
    vault.save({"art": b"a file", "home.md": "Changed.\n"})
    assert (memory.rollback(snapshot)["left"], vault.read("home.md")) == (["pictures/a.png"], "Home.\n")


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


def test_a_file_that_a_move_turned_into_a_note_is_never_removed(vault):
    vault.save({"list.txt": "Eggs.\n", "home.md": "Home.\n"})
    vault.memory.mv("list.txt", "list.md")
    vault.memory.mv("list.md", "shopping.md")
    assert (vault.memory.rollback(1)["left"], vault.read("shopping.md")) == (["shopping.md"], "Eggs.\n")


def test_a_move_in_the_editor_counts_once_however_often_it_is_reported(vault, memory, editor):
    memory.mv("logo.png", "trip/logo.png")
    before = vault.files("*")
    client = editor()
    client.command("stats")
    (vault.root / "trip").rename(vault.root / "journey")
    move = {"files": [{"oldUri": client.uri("trip"), "newUri": client.uri("journey")}]}
    client.notify("workspace/didRenameFiles", move)
    client.notify("workspace/didRenameFiles", move)
    client.command("revert", snapshot_id=client.command("snapshots")["snapshots"][0]["id"])
    assert vault.files("*") == before


def test_a_move_that_the_editor_makes_for_a_command_is_one_snapshot(vault, memory, editor):
    (client := editor()).open("trip/day.md")
    moved = client.command("mv", source="trip", destination="journey")["snapshot_id"]
    assert client.command("revert", snapshot_id=moved)["moved"] == {"journey/map.png": "trip/map.png"}
    assert (moved, vault.read("trip/day.md")) == (2, NOTE)
