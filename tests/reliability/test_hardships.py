"""A machine that does not cooperate: each case gets a clear message, and nothing is lost."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from remind_ls import RemindError
from remind_ls.workspace.compile import batches
from tests.support.agent import serve_command
from tests.support.vault import LONG_TEXT, until

posix_only = pytest.mark.skipif(os.name != "posix", reason="this needs POSIX limits, permissions or names")


def limited_to(size):
    """No file may grow beyond this, which fails a write as a full disk does."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@posix_only
@pytest.mark.parametrize("room", [0, 40_000, 300_000])
def test_a_full_disk_fails_the_write_and_leaves_everything_whole(vault, room):
    vault.save({"a.md": f"One.\n\n{LONG_TEXT * 400}\n"})
    vault.memory.pin("a.md:1")
    before = vault.files()
    vault.close()
    done = vault.shell("write", "Two.", "--anchor", "a.md:1", "--apply", preexec_fn=limited_to(room))
    assert done.returncode == 1 and done.stderr.startswith("error: cannot ") and "Traceback" not in done.stderr
    assert vault.memory.doctor()["status"] == "pass"
    assert (vault.files(), os.listdir(vault.root)) == (before, ["a.md"])
    assert vault.memory.node_at("a.md", 1)["pinned"]


def test_a_full_database_says_so_and_catches_up_later(vault):
    vault.save({"a.md": "One.\n"})
    db = vault.workspace.store._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0]}")
    with pytest.raises(RemindError, match="disk is full"):
        vault.save({"b.md": f"Tomato. {LONG_TEXT * 50}\n"})
    db.execute("PRAGMA max_page_count = 100000")
    assert vault.memory.search("tomato")["hits"][0]["file"] == "b.md"


AS_AN_ORDINARY_USER = """
import os, sys
from remind_ls import Memory, RemindError
def attempt(root, action):
    try:
        with Memory(root) as memory:
            print("done", action(memory))
    except RemindError as error:
        print(error)
actions = [
    lambda memory: len(memory.search("tomato")["hits"]),
    lambda memory: memory.write("Bean.", anchor="a.md:1", apply=True),
    lambda memory: memory.write("Bean."),
    lambda memory: memory.mv("a.md", "b.md"),
]
shown, sys.stdout = sys.stdout, open(os.devnull, "w")
for action in actions:  # Loads every module while the code can still be read.
    attempt(sys.argv[1] + "/rehearsal", action)
sys.stdout = shown
if os.geteuid() == 0:
    os.setuid(65534)
for home in ("open", "notes"):
    os.environ["REMIND_LS_HOME"] = f"{sys.argv[1]}/{home}/home"
    for action in actions[: 4 if home == "open" else 1]:
        attempt(sys.argv[1] + "/notes", action)
"""


@posix_only
def test_a_read_only_folder_can_be_searched_and_refuses_writes_by_name():
    with tempfile.TemporaryDirectory() as name:
        for folder, mode in (("rehearsal", 0o777), ("open", 0o777), ("notes", 0o555)):
            (path := Path(name, folder)).mkdir()
            (path / "a.md").write_text("Tomato.\n")
            (path / "a.md").chmod(0o666)
            path.chmod(mode)
        Path(name).chmod(0o755)
        done = subprocess.run(
            [sys.executable, "-c", AS_AN_ORDINARY_USER, name], capture_output=True, text=True, check=False
        )
        found, *refusals = done.stdout.splitlines() or [done.stderr]
        assert found == "done 1" and len(refusals) == 4, done.stderr
        assert all(line.startswith("cannot ") and "Permission denied" in line for line in refusals), refusals
        assert {path.name: path.read_text() for path in Path(name, "notes").iterdir()} == {"a.md": "Tomato.\n"}


def test_a_file_that_vanishes_between_the_listing_and_the_reading(vault, monkeypatch):
    vault.save({"old.md": "Old tomato.\n"})
    read_notes = batches.read_notes

    def remove_first(orders, *rest):
        for name in ("old.md", "new.md"):
            (vault.root / name).unlink(missing_ok=True)
        return read_notes(orders, *rest)

    monkeypatch.setattr(batches, "read_notes", remove_first)
    vault.save({"old.md": "Changed tomato.\n", "new.md": "New tomato.\n", "kept.md": "Kept tomato.\n"})
    assert [hit["file"] for hit in vault.memory.search("tomato")["hits"]] == ["kept.md"]
    assert vault.memory.doctor()["status"] == "pass"
    monkeypatch.setattr(batches, "read_notes", read_notes)
    vault.memory.rollback(1)
    assert vault.files() == {"old.md": b"Old tomato.\n"}


@posix_only
@pytest.mark.parametrize("follow", [False, True])
def test_symlink_loops_and_a_name_that_is_not_utf8_stop_nothing(vault, home, editor, agent, tmp_path, follow):
    (home / "config.json").write_text(f'{{"compile": {{"follow_symlinks": {str(follow).lower()}}}}}')
    vault.write({"sub/a.md": "Tomato.\n"})
    (outside := tmp_path / "outside").mkdir()
    for link, target in (("sub/up", vault.root), ("self.md", "self.md"), ("out", outside), ("out/again", outside)):
        (vault.root / link).symlink_to(target)
    (vault.root / os.fsdecode(b"caf\xe9.md")).write_text("Tomato.\n")

    done = vault.shell("search", "tomato")
    assert (done.returncode, done.stdout.count(".md:")) == (0, 1) and "its name is not UTF-8" in done.stderr
    assert len(editor().command("search", query="tomato")["hits"]) == 1
    assert agent().call("MemorySearch", query="tomato").count("id=") == 1


@pytest.mark.parametrize("way", ["lsp", "mcp"])
@pytest.mark.parametrize("ending", ["its client dies", "it is killed"])
def test_no_process_outlives_a_first_compile_that_is_cut_short(vault, editor, way, ending):
    vault.configure(compile={"max_parallelism": 2})
    vault.write({f"n{n}.md": f"# Note {n}\n\n" + f"{LONG_TEXT}\n\n" * 5 for n in range(1500)})
    if way == "lsp":
        process = (client := editor()).process
    else:
        process = subprocess.Popen(serve_command(vault.root), stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    family = [server := psutil.Process(process.pid), *until(server.children, 120)]
    if ending == "it is killed":
        client.kill() if way == "lsp" else process.kill()
    else:
        process.stdin.close()
    process.wait(120)
    until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in family), 60)
    assert vault.memory.stats()["notes"] == 1500 and vault.memory.doctor()["status"] == "pass"
