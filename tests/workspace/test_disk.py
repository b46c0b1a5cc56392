import os
import subprocess
import sys
from contextlib import nullcontext

import pytest

from remind_ls import RemindError
from remind_ls.workspace import disk

OLD = {"a.md": b"A one.\n", "b.md": b"B one.\n", "c.md": b"C one.\n"}
NEW = {name: data.replace(b"one", b"two") for name, data in OLD.items()}
CRASH = """
import os, sys
from remind_ls import Memory
replace = os.replace
os.replace = lambda old, new: os._exit(9) if str(new).endswith("b.md") else replace(old, new)
Memory(sys.argv[1]).rollback(1)
"""


@pytest.fixture(autouse=True)
def two_snapshots(vault):
    vault.save(OLD)
    vault.save(NEW)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_permissions_and_symlinks_are_kept(vault):
    (vault.root / "a.md").chmod(0o640)
    (vault.root / ".store").mkdir()
    (vault.root / "b.md").rename(vault.root / ".store" / "b")
    (vault.root / "b.md").symlink_to(".store/b")
    vault.memory.rollback(1)
    assert vault.files() == OLD
    assert (vault.root / "a.md").stat().st_mode & 0o777 == 0o640
    assert (vault.root / "b.md").is_symlink()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_private_note_comes_back_private(vault):
    (vault.root / "a.md").chmod(0o600)
    vault.save({})
    (vault.root / "a.md").unlink()
    vault.memory.rollback(2)
    assert (vault.root / "a.md").stat().st_mode & 0o777 == 0o600


def test_a_read_only_note_stops_the_whole_write(vault):
    (vault.root / "c.md").chmod(0o444)
    with pytest.raises(RemindError, match=r"c\.md is read-only"):
        vault.memory.rollback(1)
    assert vault.files() == NEW


def test_a_write_that_fails_midway_is_undone(vault, monkeypatch):
    replace = os.replace

    def full_disk(old, new):
        if new.name == "c.md":
            raise OSError(28, "No space left on device")
        replace(old, new)

    monkeypatch.setattr(disk.os, "replace", full_disk)
    with pytest.raises(RemindError, match=r"cannot write c\.md: No space"):
        vault.memory.rollback(1)
    assert (vault.files(), sorted(os.listdir(vault.root)), vault.save({})) == (NEW, sorted(NEW), 2)


def test_a_crash_midway_is_finished_on_the_next_start_except_where_someone_has_typed_since(vault):
    assert subprocess.run([sys.executable, "-c", CRASH, vault.root], check=False).returncode == 9
    assert vault.files() == NEW | {"a.md": OLD["a.md"]}
    vault.write({"c.md": "C three.\n"})
    messages = [snapshot["message"] for snapshot in vault.memory.snapshots()["snapshots"]]
    assert vault.files() == OLD | {"c.md": b"C three.\n"}
    assert messages[:2] == ["change to c.md", "rollback to 1"]


@pytest.mark.parametrize(("winerror", "expected"), [(32, "Two.\n"), (None, "One.\n")])
def test_a_file_that_windows_holds_for_a_moment_is_still_replaced(vault, monkeypatch, winerror, expected):
    vault.save({"a.md": "One.\n"})
    (held := PermissionError(13, "in use")).winerror = winerror
    refusals, replace = [held, held], os.replace

    def refuse_at_first(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", refuse_at_first)
    with nullcontext() if winerror else pytest.raises(RemindError, match=r"cannot write a\.md: in use"):
        vault.memory.write("Two.", anchor="a.md:1", apply=True)
    assert vault.read("a.md") == expected
