import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from remind_ls import Memory, RemindError
from remind_ls.search.search import search
from remind_ls.store.store import Store
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import Root, database_path, personal_folder
from tests.support.vault import LONG_TEXT, until


def scribble(data):
    noise = random.Random(1)
    return data[:4096] + bytes(noise.randrange(256) for _ in data[4096:])


DAMAGE = {
    "header": lambda data: b"not a database!!" + data[16:],
    "pages": scribble,
    "cut short": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
}


@pytest.fixture
def database(vault):
    """A closed one, with a pin in its backup and a later change that the backup lacks."""
    vault.save({"a.md": f"Tomato.\n\n{LONG_TEXT}\n"})
    vault.memory.pin("a.md:1")
    vault.memory.backup()
    vault.save({"b.md": "Later tomato.\n"})
    path = vault.workspace.database.path
    vault.close()
    return path


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_and_the_last_good_backup_takes_over(vault, database, damage):
    (database.with_name("memory.db.backups") / "daily-9999.db").write_bytes(b"a bad backup" * 100)
    database.write_bytes(broken := DAMAGE[damage](database.read_bytes()))

    done = vault.shell("search", "tomato")
    assert done.returncode == 0 and "set aside" in done.stderr and "manual-" in done.stderr
    assert "b.md:1" in done.stdout and "pinned" in done.stdout
    assert [path.read_bytes() for path in database.parent.glob("*.damaged-*/memory.db")] == [broken]
    assert vault.memory.doctor()["status"] == "pass"


def test_without_a_backup_the_index_is_rebuilt(vault, editor):
    vault.save({"a.md": "See [[b]].\n", "b.md": "Tomato.\n"})
    path = vault.workspace.database.path
    vault.close()
    path.write_bytes(scribble(path.read_bytes()))
    client = editor()
    client.wait_for_message("no usable backup")
    assert client.command("search", query="tomato")["hits"][0]["file"] == "b.md"


def test_damage_in_a_page_that_only_a_later_query_reads(vault, database, agent):
    spoil(database, "changes")
    me = agent()
    until(lambda: not me.ask("call_tool", "MemoryDelta").is_error)
    assert "set aside" in me.call("MemoryStats")
    me.call("MemoryPin", node_id="b.md:1")
    assert vault.memory.stats()["temperature"]["pinned"] == 2


def test_a_damaged_search_index_costs_no_history(vault, database):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("UPDATE words_data SET block = x'ffffffffffffffff' WHERE id > 10")
    assert len(vault.memory.search("tomato")["hits"]) == 2
    assert vault.memory.snapshots()["head"] == 2 and not list(database.parent.glob("*.damaged-*"))


def test_a_file_that_is_no_database_of_ours_stays_where_it_is(vault, tmp_path):
    (letter := tmp_path / "letter.txt").write_text(LONG_TEXT)
    with pytest.raises(RemindError, match="not a database"):
        Memory(vault.root, db=letter)
    assert letter.read_text() == LONG_TEXT


def test_a_running_server_follows_a_database_that_was_deleted(vault, editor):
    vault.save({"a.md": "Tomato.\n"})
    (client := editor()).command("stats")
    path = vault.workspace.database.path
    vault.close()
    for file in path.parent.glob("memory.db*"):
        if file.name in ("memory.db", "memory.db-wal", "memory.db-shm"):
            file.unlink()
    client.command("pin", node_id="a.md:1")
    assert vault.memory.node_at("a.md", 1)["pinned"]


def test_backup_and_restore_work_beside_an_editor_with_unsaved_text(vault, editor, tmp_path):
    vault.save({"a.md": "One.\n", "b.md": "Two.\n"})
    (client := editor()).open("b.md")
    client.command("pin", node_id="a.md:1")
    copy = vault.memory.backup(tmp_path / "copy.db")["backup"]
    client.command("unpin", node_id="a.md:1")
    assert vault.save({"c.md": "Three.\n"}) == 2
    client.replace("b.md", "Two", "Mine")
    client.command("stats")

    result = vault.memory.restore(copy)
    assert result["snapshot_id"] == 3, "an id is never given out twice"
    assert client.command("fetch", anchor="a.md:1")["nodes"][0]["pinned"]
    assert client.command("search", query="three")["hits"]
    with pytest.raises(RemindError, match="unsaved changes"):
        vault.memory.write("Theirs.", anchor="b.md:1", apply=True)
    vault.clock.seconds += 1
    vault.memory.restore(result["backup"])
    assert not vault.memory.node_at("a.md", 1)["pinned"]


def test_a_bad_backup_is_refused_and_nothing_changes(vault, tmp_path):
    vault.save({"a.md": "One.\n"})
    vault.memory.pin("a.md:1")
    good = Path(vault.memory.backup(tmp_path)["backup"])
    (other := tmp_path / "other").mkdir()
    with Memory(other) as elsewhere:
        foreign = elsewhere.backup()["backup"]
    (tmp_path / "cut.db").write_bytes(good.read_bytes()[:9000])
    (tmp_path / "empty.db").touch()
    (newer := tmp_path / "newer.db").write_bytes(good.read_bytes())
    with closing(sqlite3.connect(newer)) as db:
        db.execute("PRAGMA user_version = 99")
    refusals = {"cut.db": "malformed", "empty.db": "is empty", "newer.db": "newer remind-ls", "none.db": "not a file"}
    for name, message in (refusals | {foreign: "is a backup of", vault.workspace.database.path: "in use"}).items():
        with pytest.raises(RemindError, match=message):
            vault.memory.restore(tmp_path / name)
    with pytest.raises(RemindError, match="exists"):
        vault.memory.backup(good)
    assert vault.memory.node_at("a.md", 1)["pinned"]


def test_a_file_that_is_no_database_is_refused_before_it_is_copied(vault, tmp_path, monkeypatch):
    (tmp_path / "film.db").write_bytes(bytes(4096))
    vault.save({"a.md": "One.\n"})
    monkeypatch.delattr("shutil.copyfile")
    with pytest.raises(RemindError, match="not a database"):
        vault.memory.restore(tmp_path / "film.db")


def spoil(database, table):
    with closing(sqlite3.connect(database)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table]).fetchone()
    with open(database, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.fixture
def personal_database(vault, home):
    """With two messages a day apart, as hooks alone leave it."""
    vault.memory.record_message("user", "Tomato talk.")
    vault.clock.seconds += 90_000
    vault.memory.record_message("user", "Bean talk.")
    return database_path(Root(personal_folder(home)), home)


def test_damaged_messages_come_back_from_the_daily_backup(vault, personal_database):
    spoil(personal_database, "messages")
    assert "set aside" in vault.shell("session-search", "tomato").stderr
    assert len(vault.memory.session_search("tomato")["results"]) == 1


def test_a_damaged_index_of_messages_costs_no_message(vault, personal_database):
    with closing(sqlite3.connect(personal_database)) as db, db:
        db.execute("UPDATE message_words_data SET block = x'ffffffffffffffff' WHERE id > 10")
    with pytest.raises(RemindError, match="mended now"):
        vault.memory.session_search("talk")
    assert len(vault.memory.session_search("talk")["results"]) == 2


def test_a_personal_database_from_a_newer_version_is_refused_untouched(vault, personal_database):
    with closing(sqlite3.connect(personal_database)) as db:
        db.execute("PRAGMA user_version = 99")
    before = personal_database.read_bytes()
    with pytest.raises(RemindError, match="newer remind-ls"):
        vault.memory.record_message("user", "More.")
    assert personal_database.read_bytes() == before


def test_a_restore_keeps_the_text_that_waits_to_be_ingested_and_reads_none_twice(vault):
    vault.memory.ingest("Read already.")
    vault.memory.backup()
    vault.memory.flush_ingest()
    vault.memory.ingest("Still waiting.")
    vault.memory.restore()
    assert [piece.text for piece in vault.workspace.store.episodes.buffered()] == ["Still waiting."]


def test_a_note_that_has_become_private_is_at_no_moment_of_a_restore_shown(vault, monkeypatch):
    vault.save({"a.md": "Tomato.\n", "b.md": "Tomato too.\n"})
    vault.memory.backup()
    vault.save({"a.md": "---\nprivate: true\n---\n\nTomato.\n"})
    overwrite, seen = Store.overwrite, []

    def look_at_once(copy, other):
        overwrite(copy, other)
        seen.extend(hit["file"] for hit in search(Session(vault.workspace, for_agent=True), "tomato")["hits"])

    monkeypatch.setattr(Store, "overwrite", look_at_once)
    vault.memory.restore()
    assert seen == ["b.md"] and not list(vault.workspace.database.path.parent.glob("*restoring*"))
