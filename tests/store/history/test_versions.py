import random
import sqlite3
from contextlib import closing

import pytest

from remind_ls.store.history import deltas, versions
from remind_ls.store.store import Store
from tests.support.vault import LONG_TEXT


def test_a_delta_is_as_small_as_the_change_even_at_both_ends_of_a_large_file():
    base = random.Random(1).randbytes(1_000_000)
    data = b"new" + base[10:-10] + b"end"
    delta = deltas.make_delta(data, base)
    assert deltas.apply_delta(delta, base) == data
    assert len(delta) < 2000


def test_every_version_reads_back_after_any_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "_LONGEST_CHAIN", 5)
    generator, data, kept = random.Random(2), b"", {}
    with closing(Store(tmp_path / "a.db")) as store, store.writing():
        for snapshot in range(1, 200):
            at = generator.randrange(len(data) + 1)
            data = data[:at] + generator.randbytes(generator.randrange(30)) + data[at + generator.randrange(20) :]
            kept[snapshot] = None if generator.random() < 0.1 else data
            store.versions.add(1, snapshot, kept[snapshot])
        assert {snapshot: store.versions.at(1, snapshot) for snapshot in kept} == kept
        for after in range(0, 200, 14):
            store.versions.drop(1, after, after + 4)
            kept |= {dropped: kept.get(after) for dropped in range(after + 1, after + 5)}
        assert all(store.versions.at(1, one) == data for one, data in kept.items() if data is not None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_first_version_leans_on_its_nodes_until_they_change(vault, encoding):
    data = f"# Plan \r\n\r\n\r\n{LONG_TEXT}\n\n- é\0🎉".encode(encoding)
    first = vault.save({"a.md": data, "empty.md": "", "other.md": "Other.\n"})
    store = vault.workspace.store
    file_id = store.files.get("a.md").id
    assert store._value("SELECT count(first_key) FROM versions") == 2
    assert store.versions.at(file_id, first) == data
    (vault.root / "a.md").rename(vault.root / "b.md")
    vault.save({})
    vault.save({"b.md": f"# Plan\n\n{LONG_TEXT} And more.\n"})
    assert store._value("SELECT count(first_key) FROM versions") == 1
    assert store.versions.at(file_id, first) == data


@pytest.mark.parametrize("statement", ["UPDATE nodes SET content = ''", "DELETE FROM nodes"])
def test_the_database_keeps_the_nodes_that_a_version_leans_on(vault, statement):
    vault.save({"a.md": "One.\n\nTwo.\n\nThree.\n", "b.md": "Four.\n"})
    store = vault.workspace.store
    for key in (1, 2, 3):
        with pytest.raises(sqlite3.IntegrityError, match="still needs"):
            store._rows(f"{statement} WHERE key = ?", key)
    store.versions.stop_leaning_on([2])
    store._rows(f"{statement} WHERE key <= 3")
    assert [store.versions.at(file_id, 1) for file_id in (1, 2)] == [b"One.\n\nTwo.\n\nThree.\n", b"Four.\n"]
