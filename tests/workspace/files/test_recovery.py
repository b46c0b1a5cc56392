import os
import subprocess
import sys

import pytest

LINKING = {f"n{number}.md": f"Note {number} is about [[b]].\n".encode() for number in range(4)}
BEFORE = LINKING | {"b.md": b"Bees.\n"}
AFTER = {name: data.replace(b"[[b]]", b"[[c]]") for name, data in LINKING.items()} | {"c.md": b"Bees.\n"}
CRASH = """
import os, sys
from remind_ls import Memory

def crash(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(sys.argv[1]):
        os._exit(9)

memory = Memory()
sys.addaudithook(crash)
memory.mv("b.md", "c.md")
"""
CRASH_IN_PLACE = """
import os
from remind_ls import Memory
from remind_ls.workspace.files import safe_write

def write_a_part(file, data):
    file.seek(0)
    file.write(data[:12])
    os._exit(9)

safe_write._fill = write_a_part
Memory().mv("a long name.md", "c.md")
"""


@pytest.fixture
def crash_before(vault):
    vault.save(BEFORE)

    def crash(name):
        assert subprocess.run([sys.executable, "-c", CRASH, name], cwd=vault.root, check=False).returncode == 9

    return crash


def next_start(vault):
    done = vault.shell("search", "bees")
    assert done.returncode == 0 and not [*vault.root.glob(".remind-*")]
    return done.stderr


@pytest.mark.parametrize("name", ["n2.md", "c.md"])
def test_an_interrupted_move_is_finished_and_that_is_said_once(vault, crash_before, name):
    crash_before(name)
    assert "an interrupted `mv` is now finished" in next_start(vault)
    assert (vault.files(), next_start(vault)) == (AFTER, "")
    assert vault.memory.snapshots()["snapshots"][0]["message"] == "mv b.md c.md"


@pytest.mark.parametrize("name", ["n0.md", "n1.md", "n3.md", "c.md"])
@pytest.mark.parametrize("commands", [[["checkout", "."], ["clean", "-fd"]], [["stash"]]])
def test_what_git_has_put_back_is_not_done_again(vault, crash_before, program, name, commands):
    program("git")
    vault.git("init"), vault.git("add", "."), vault.git("commit", "-m", "one")
    crash_before(name)
    for command in commands:
        vault.git(*command)
    assert "an interrupted `mv` is dropped" in next_start(vault)
    assert vault.files() == BEFORE


def test_one_file_put_back_takes_the_rest_back_too(vault, crash_before):
    crash_before("n3.md")
    vault.write({"n2.md": BEFORE["n2.md"], "n0.md": "Now about [[c]] alone.\n"})
    said = next_start(vault)
    assert "its files had been put back" in said and "left alone: n0.md" in said
    assert vault.files() == BEFORE | {"n0.md": b"Now about [[c]] alone.\n"}


def test_a_file_that_was_edited_before_its_turn_is_left_and_named(vault, crash_before):
    crash_before("n2.md")
    vault.write({"n3.md": "Typed since.\n"})
    assert "is now finished. Changed since, and left alone: n3.md" in next_start(vault)
    assert vault.files() == AFTER | {"n3.md": b"Typed since.\n"}
    messages = [snapshot["message"] for snapshot in vault.memory.snapshots()["snapshots"]]
    assert messages[:2] == ["change to n3.md", "mv b.md c.md"]


def test_a_file_that_was_half_written_in_place_is_finished(vault, tmp_path):
    vault.save({"a.md": "See [[a long name]], and then some more.\n", "a long name.md": "Bees.\n"})
    os.link(vault.root / "a.md", tmp_path / "twin.md")
    assert subprocess.run([sys.executable, "-c", CRASH_IN_PLACE], cwd=vault.root, check=False).returncode == 9
    assert "is now finished" in next_start(vault)
    assert (tmp_path / "twin.md").read_text() == "See [[c]], and then some more.\n"


INTERRUPT = """
import signal, sys
from remind_ls.cli.main import run

def interrupt(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("n2.md"):
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
sys.exit(run(["mv", "b.md", "c.md"]))
"""


def test_ctrl_c_leaves_no_move_half_done(vault):
    vault.save(BEFORE)
    done = subprocess.run([sys.executable, "-c", INTERRUPT], cwd=vault.root, check=False, capture_output=True)
    assert done.returncode == 130 and b"finished first" in done.stderr
    assert vault.files() == AFTER
    assert next_start(vault) == ""
