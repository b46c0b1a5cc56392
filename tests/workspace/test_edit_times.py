import os
import time

import pytest

from remind_ls.workspace import edit_times
from tests.support.aging import DAY, cold_files, write_old
from tests.support.vault import LONG_TEXT


def notes(*names):
    return {name: f"{name} {LONG_TEXT}\n" for name in names}


@pytest.fixture
def commit(vault, program):
    program("git")
    vault.git("init")
    vault.clock.seconds = time.time()

    def commit(days_ago):
        vault.git("add", "-A")
        vault.git("commit", "-m", "notes", f"--date={int(time.time() - days_ago * DAY - 60)} +0000")

    return commit


def test_git_dates_what_is_committed_and_the_file_dates_the_rest(vault, commit, monkeypatch):
    monkeypatch.setattr(edit_times, "_FIRST_COMMITS_READ", 1)
    vault.write(notes("ä b.md", "renamed.md", "changed.md", "dirty.md", "staged.md"))
    commit(800)
    vault.git("mv", "renamed.md", "moved.md")
    vault.write({"changed.md": f"Changed. {LONG_TEXT}"})
    commit(125)
    write_old(vault, notes("committed late.md"), 400)
    vault.write(notes("new.md"))
    commit(0)
    vault.write({"dirty.md": f"Dirty. {LONG_TEXT}", "staged.md": f"Staged. {LONG_TEXT}", **notes("untracked.md")})
    vault.git("add", "staged.md")
    expected = {"moved.md": "2 years", "ä b.md": "2 years", "committed late.md": "13 months", "changed.md": "4 months"}
    assert list(cold_files(vault).items()) == list(expected.items())


def test_a_workspace_may_be_a_folder_of_a_repository(vault, commit):
    vault.write(notes("docs/a.md") | {"docs/.remindb/config.json": {}})
    commit(215)
    assert "a.md  not read or edited for 7 months" in vault.shell("cold", cwd=vault.root / "docs").stdout


def test_only_a_change_of_text_is_an_edit(vault):
    write_old(vault, notes("touched.md", "moved.md", "edited.md") | {"linking.md": f"[it](moved.md) {LONG_TEXT}"})
    assert len(cold_files(vault)) == 4
    os.utime(vault.root / "touched.md")
    vault.write({"edited.md": f"Edited. {LONG_TEXT}"}).memory.mv("moved.md", "sub/there.md")
    assert "sub/there.md" in vault.read("linking.md")
    assert cold_files(vault) == dict.fromkeys(["linking.md", "sub/there.md", "touched.md"], "7 months")


def test_a_time_that_cannot_be_true_makes_nothing_cold(vault):
    write_old(vault, notes("future.md"), -400).write(notes("unpacked.md"))
    os.utime(vault.root / "unpacked.md", (1, 1))
    assert cold_files(vault) == {}
    vault.clock.seconds += 95 * DAY
    assert cold_files(vault) == {"unpacked.md": "3 months"}
