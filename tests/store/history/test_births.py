"""An addition with no row must read exactly as one that has its row."""

import random

import pytest

from tests.support.vault import Vault
from tests.workspace.compile.test_compiler import NAMES, change_something


def history_of(vault, hidden):
    store = vault.workspace.store
    history, head = store.history, store.history.head_id()
    files, keys = list(store.files.paths()), range(1, store.nodes.next_key())
    spans = [(0, head), (1, head), (0, 1), (head - 1, head)]
    return (
        [history.changes(*span, limit=most, texts=True, hidden_history=hidden) for span in spans for most in (-1, 3)],
        [history.tally(*span, hidden) for span in spans],
        [history.of_node(key, most, hidden) for key in keys for most in (-1, 1)],
        [history.of_files([file], 4, hidden) for file in files],
        store.places.origins(keys),
        store.vectors.missing(1),
    )


def write_all_out(vault):
    store = vault.workspace.store
    with store.writing(durable=False):
        store.births.write_out(range(store.nodes.next_key()))


def as_both_callers_see(vault):
    return [history_of(vault, hidden) for hidden in ({}, {1: 2, 2: 99})]


@pytest.mark.parametrize("seed", range(4))
def test_history_reads_the_same_through_edits_purges_and_pruning(tmp_path, seed):
    both = sparse, full = Vault(tmp_path / "sparse"), Vault(tmp_path / "full")
    generators = random.Random(seed), random.Random(seed)
    for step in range(25):
        for vault, generator in zip(both, generators, strict=True):
            if not step:
                vault.write({name: f"# {name}\n\nText of {name}.\n\n- item\n" for name in NAMES[:4]})
            change_something(vault, generator)
            head = vault.save({})
            if vault is full:
                write_all_out(full)
            if step % 8 == 5:
                vault.memory.purge(generator.choice(sorted(vault.files())))
            elif step % 8 == 7:
                with vault.workspace.store.writing(durable=False):
                    vault.workspace.store.erasure.squash(max(head - 5, 0), head)
        assert as_both_callers_see(sparse) == as_both_callers_see(full)
    for vault in both:
        assert vault.memory.doctor()["status"] == "pass"
        vault.close()


def test_a_first_version_has_no_row_for_each_node(vault):
    vault.save({"a.md": "One.\n\nTwo.\n"})
    vault.save({"b.md": "Three.\n"})
    store = vault.workspace.store
    assert store._value("SELECT count(*) FROM changes") == 0
    vault.save({"a.md": "One.\n\nTwo, again.\n"})
    assert store._value("SELECT count(*) FROM changes") == 2
    changes = [(change["op"], change["label"]) for change in vault.memory.delta(0)["changes"]]
    assert changes == [("add", "One."), ("add", "Two."), ("add", "Three."), ("mod", "Two, again.")]
