import random
from contextlib import closing

from remind_ls.store.history import deltas, versions
from remind_ls.store.store import Store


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
