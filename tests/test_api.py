from concurrent.futures import ThreadPoolExecutor

import pytest

import remind_ls
from remind_ls.verbs.registry import VERB_NAMES


def test_the_public_api_is_the_verbs_and_little_else():
    assert all(getattr(remind_ls, name).__name__ == name for name in remind_ls.__all__)
    methods = {name for name in dir(remind_ls.Memory) if not name.startswith("_")}
    assert methods == {*VERB_NAMES, "root", "close"}


def test_a_memory_finds_its_root_serves_any_thread_and_closes(vault, monkeypatch, tmp_path):
    vault.write({".obsidian/app.json": "", "sub/a.md": "Tomato.\n"})
    monkeypatch.chdir(vault.root / "sub")
    with remind_ls.Memory(db=tmp_path / "mine.db") as memory, ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(memory.search, ["tomato"] * 8))
        assert {reply["hits"][0]["file"] for reply in replies} == {"sub/a.md"}
        assert memory.stats()["db_path"] == str(tmp_path / "mine.db")
    with pytest.raises(remind_ls.RemindError, match="closed"):
        memory.stats()


def test_a_database_serves_one_root(vault, tmp_path):
    with remind_ls.Memory(vault.root, db=tmp_path / "mine.db") as memory:
        memory.compile()
    with pytest.raises(remind_ls.RemindError, match="is the database of"):
        remind_ls.Memory(tmp_path / "user", db=tmp_path / "mine.db")
