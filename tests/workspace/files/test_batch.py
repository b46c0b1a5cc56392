import os
from contextlib import nullcontext

import pytest

from remind_ls import ConflictError, RemindError
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files import batch

OLD = {"a.md": b"A one.\n", "b.md": b"B one.\n", "c.md": b"C one.\n"}
NEW = {name: data.replace(b"one", b"two") for name, data in OLD.items()}


@pytest.fixture(autouse=True)
def two_snapshots(vault):
    vault.save(OLD)
    vault.save(NEW)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_permissions_and_symlinks_are_kept(vault):
    (vault.root / "a.md").chmod(0o640)
    (vault.root / "store").mkdir()
    (vault.root / "b.md").rename(vault.root / "store" / "b")
    (vault.root / "b.md").symlink_to("store/b")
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

    monkeypatch.setattr(batch.os, "replace", full_disk)
    with pytest.raises(RemindError, match=r"cannot write c\.md: No space"):
        vault.memory.rollback(1)
    assert (vault.files(), sorted(os.listdir(vault.root)), vault.save({})) == (NEW, sorted(NEW), 2)


def before_replacing(monkeypatch, name, action):
    """Do something once, in the moment between the last comparison of a file and its replacement."""
    replace, actions = os.replace, [action]

    def interrupted(old, new):
        if new.name == name and actions:
            actions.pop()()
        replace(old, new)

    monkeypatch.setattr(os, "replace", interrupted)


def append(path, line="Typed meanwhile.\n"):
    with open(path, "a") as file:
        file.write(line)


@pytest.mark.parametrize("moment", ["a.md", "c.md"])
def test_a_line_typed_during_a_rollback_stays_and_the_rollback_is_taken_back(vault, monkeypatch, moment):
    before_replacing(monkeypatch, moment, lambda: append(vault.root / "c.md"))
    with pytest.raises(ConflictError, match=r"c\.md changed on disk meanwhile; nothing was written"):
        vault.memory.rollback(1)
    assert vault.files() == NEW | {"c.md": b"C two.\nTyped meanwhile.\n"}


@pytest.mark.parametrize("moment", ["a.md", "c.md"])
@pytest.mark.parametrize("typed_in", ["a.md", "c.md"])
def test_a_line_typed_during_a_move_stays_and_the_move_is_made(vault, monkeypatch, moment, typed_in):
    vault.save({"a.md": "[[b]]\n", "c.md": "[[b]]\n"})
    before_replacing(monkeypatch, moment, lambda: append(vault.root / typed_in))
    vault.memory.mv("b.md", "d.md")
    mended = {"a.md": b"[[d]]\n", "c.md": b"[[d]]\n", "d.md": NEW["b.md"]}
    assert vault.files() == mended | {typed_in: b"[[d]]\nTyped meanwhile.\n"}


def test_a_move_that_was_planned_again_is_reverted_whole(vault, monkeypatch):
    vault.save({"a.md": "[[b]]\n", "c.md": "[[b]]\n"})
    before_replacing(monkeypatch, "c.md", lambda: [append(vault.root / name) for name in ("a.md", "c.md")])
    moved = vault.memory.mv("b.md", "d.md")
    assert moved["links"] == {"a.md": 1, "c.md": 1}
    vault.memory.revert(moved["snapshot_id"])
    assert vault.files() == NEW | dict.fromkeys(["a.md", "c.md"], b"[[b]]\nTyped meanwhile.\n")


def test_a_move_is_undone_and_redone_by_moving_the_same_file(vault, tmp_path):
    vault.save({"b.md": "[A](a.md)\n"})
    os.link(vault.root / "b.md", tmp_path / "twin.md")
    moved = vault.memory.mv("b.md", "sub/d.md")["snapshot_id"]
    for snapshot, path, text in ((moved - 1, "b.md", "[A](a.md)\n"), (moved, "sub/d.md", "[A](../a.md)\n")):
        vault.memory.rollback(snapshot)
        assert (vault.root / path).samefile(tmp_path / "twin.md") and vault.read(path) == text


def test_a_note_that_appears_where_one_is_to_come_back_is_not_replaced(vault, monkeypatch):
    (vault.root / "c.md").unlink()
    before_replacing(monkeypatch, "a.md", lambda: append(vault.root / "c.md"))
    with pytest.raises(ConflictError):
        vault.memory.rollback(1)
    assert vault.files() == NEW | {"c.md": b"Typed meanwhile.\n"}


def test_a_save_that_no_compile_has_seen_is_in_history_before_it_is_replaced(vault):
    vault.write({"a.md": "Saved a moment ago.\n"})
    change = batch.FileChange("a.md", b"Saved a moment ago.\n", b"Ours.\n")
    with vault.workspace.exclusive():
        batch.write_files(vault.workspace, [change], Recorder(vault.workspace, "write"))
    vault.memory.rollback(3)
    assert vault.read("a.md") == "Saved a moment ago.\n"


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs extended attributes")
def test_extended_attributes_are_kept(vault):
    os.setxattr(vault.root / "a.md", "user.xdg.tags", b"red")
    vault.memory.rollback(1)
    assert (vault.files(), os.getxattr(vault.root / "a.md", "user.xdg.tags")) == (OLD, b"red")


def test_hard_links_stay_one_file(vault, tmp_path):
    vault.save({"a.md": "See [[b]] and more.\n"})
    os.link(vault.root / "a.md", tmp_path / "elsewhere.md")
    os.link(vault.root / "a.md", vault.root / "twin.md")
    vault.memory.mv("b.md", "longer name.md")
    vault.memory.mv("longer name.md", "z.md")
    assert (tmp_path / "elsewhere.md").read_text() == vault.read("twin.md") == "See [[z]] and more.\n"
    assert (vault.root / "a.md").stat().st_nlink == 3


def test_a_file_system_that_refuses_permissions_and_hard_links_is_written(vault, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    (vault.root / "a.md").chmod(0o664)
    (vault.root / "c.md").unlink()
    for name in ("chmod", "chown", "link"):
        monkeypatch.setattr(os, name, refuse)
    vault.memory.rollback(1)
    assert (vault.files(), sorted(os.listdir(vault.root))) == (OLD, sorted(OLD))
    assert (vault.root / "a.md").stat().st_mode & 0o777 == 0o664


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
