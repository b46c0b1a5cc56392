"""History with packed texts and leaning versions must read exactly as history that stores each text by itself."""

import json
import random
from contextlib import closing

import pytest

from remind_ls.errors import RemindError
from remind_ls.store.history import deltas, packs
from remind_ls.store.history.snapshots import NewChange
from remind_ls.store.store import Store
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile import batches
from remind_ls.workspace.database.backups import backups_of
from tests.store.history.test_births import history_of
from tests.support.stored import stored_text
from tests.support.vault import Vault
from tests.workspace.compile.test_compiler import NAMES, change_something

WORDS = ["tomato", "frame", "wall", "é🎉", "private", "compost", "tray", "seed"]


def report(chance, rows=60):
    steady = random.Random(0)
    plants = [
        {"name": n, "note": " ".join(steady.choices(WORDS, k=12)), "height": chance.random()} for n in range(rows)
    ]
    return json.dumps(plants[chance.randrange(9) :], indent=1, ensure_ascii=False)


def asked(vault, verb, for_agent=False, **arguments):
    try:
        return dispatch.call(Session(vault.workspace, for_agent=for_agent), registry.find(verb), arguments)
    except RemindError as error:
        return error.code, str(error)


def answers(vault):
    store = vault.workspace.store
    head, files = store.history.head_id(), store.files.paths()
    questions = [
        ("delta", {}),
        ("diff", {"from_snapshot_id": 1, "to_snapshot_id": head}),
        *(("history", {"anchor": path}) for path in files.values()),
        *(("search", {"query": f"is:deleted {word}", "peek": True}) for word in ("", "words", "tomato")),
    ]
    return (
        [asked(vault, verb, for_agent, **arguments) for verb, arguments in questions for for_agent in (False, True)],
        [history_of(vault, hidden) for hidden in ({}, {1: 2, 2: 99})],
        [store.versions.at(file, snapshot) for file in files for snapshot in range(head + 1)],
        [(list(store.versions.since(file, 0)), sorted(store.files.all_body_texts(file))) for file in files],
        store.history.maybe_made_public(),
        store.history.concepts_citing(["a"]),
        sorted(store.history.old_texts_holding("words")),
        store.episodes.concepts.once_holding("sub", "words"),
        sorted(store.file_summaries.captions(["one", "name"], None)),
        store._rows("SELECT key, hash, label, content FROM nodes"),
        vault.files("*.*"),
    )


def act(vault, chance, step):
    change_something(vault, chance)
    flag = chance.choice(["", "", "---\nprivate: true\n---\n\n"])
    citing = chance.choice(["[[a#^blk]] words", "other words"])
    changed = {"r.json": report(chance), "diary.md": f"{flag}Day {step}.\n", "sub/concepts/c.md": f"{citing} {step}\n"}
    head = vault.save(dict(chance.sample(sorted(changed.items()), 2)))
    store, earlier = vault.workspace.store, chance.randrange(max(head - 5, 1), head)
    match step % 12:
        case 2:
            return asked(vault, "rollback", snapshot_id=earlier)
        case 3:
            vault.memory.backup()
        case 5:
            return asked(vault, "purge", path=chance.choice(sorted(store.files.paths().values())))
        case 7:
            with store.writing(durable=False):
                return store.erasure.squash(earlier - 1, head - 1)
        case 9:
            return asked(vault, "rollback", snapshot_id=earlier, drop_after=True)
        case 11:
            vault.memory.restore()
    return None


def unused_in_packs(store):
    """The bytes that packs hold although no change names them."""
    left = b""
    for pack_id in store._values("SELECT id FROM packs"):
        data = bytearray(packs.Packs(store._db)._read(pack_id))
        for start, end in store._rows("SELECT pack_start, pack_end FROM changes WHERE pack_id = ?", pack_id):
            data[start:end] = bytes(end - start)
        left += data.replace(b"\0", b"")
    return left


def story(vault, seed):
    chance = random.Random(seed)
    vault.save({name: f"# {name}\r\n\r\nText of {name}.\n\n- item\n" for name in NAMES[:5]})
    for step in range(15):
        yield act(vault, chance, step)
        assert not unused_in_packs(vault.workspace.store)
        if step % 2:
            yield answers(vault)
    assert vault.memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("seed", range(3))
def test_history_reads_the_same_through_edits_rollbacks_erasures_and_backups(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(packs, "_LEAST_PACKED", 300 if seed % 3 == 2 else 1)
    monkeypatch.setattr(packs, "_BYTES_KEPT_OPEN", 0)
    with closing(Vault(tmp_path / "small")) as vault:
        small = list(story(vault, seed))
        assert vault.workspace.store._value("SELECT count(*) FROM packs")
        for backup in backups_of(vault.workspace.database.path):
            with closing(Store(backup)) as store:
                assert not unused_in_packs(store)
    monkeypatch.setattr(packs, "_LEAST_PACKED", 2**62)
    monkeypatch.setattr(batches.Batches, "_rows_in", lambda *_: None)
    with closing(Vault(tmp_path / "plain")) as vault:
        for ours, theirs in zip(small, story(vault, seed), strict=True):
            assert ours == theirs


@pytest.fixture
def regenerated(vault):
    chance = random.Random(1)
    for _ in range(12):
        vault.save({"r.json": report(chance, 400)})
    return vault.workspace.store


def test_a_regenerated_file_keeps_a_fraction_of_its_old_texts(regenerated):
    changes = regenerated.history.changes(0, 99, texts=True)
    kept = "SELECT total(length(inline_text)) + (SELECT total(length(data)) FROM packs) FROM changes"
    assert regenerated._value(kept) < sum(len(change.old_text or "") for change in changes) / 5
    assert regenerated._value("SELECT count(base_id) FROM packs") > 5


@pytest.mark.parametrize("after", [0, 1, 4])
def test_later_packs_outlive_the_one_that_they_are_deltas_from(regenerated, after):
    before = regenerated.history.changes(7, 99, texts=True)
    with regenerated.writing():
        regenerated.erasure.squash(after, 5)
    assert not unused_in_packs(regenerated)
    with regenerated.writing():
        regenerated.erasure.file_until(1, 7)
    with closing(Store(regenerated.path)) as store:
        assert store.history.changes(7, 99, texts=True) == before
        assert store._value("SELECT count(*) FROM packs") == 5


def test_any_text_comes_back_from_a_pack(vault):
    texts = ["é🎉" * 4000, "", None, "a\0b", "\r\n"]
    vault.save({"a.md": "One.\n"})
    store = vault.workspace.store
    with store.writing():
        store.history.record(2, [NewChange(1, "mod", 1, "", 0, text) for text in texts])
    assert store._value("SELECT count(pack_id) FROM changes") == 4
    assert [change.old_text for change in store.history.changes(1, 2, texts=True)] == texts


def test_a_purge_leaves_no_packed_text_in_the_database_or_its_backups(vault):
    for word in ("marrow", "parsnip"):
        vault.save({"a.md": "".join(f"Bed {n} has {word}. {'It is watered at dawn. ' * 9}\n\n" for n in range(99))})
    store = vault.workspace.store
    assert store._value("SELECT count(*) FROM packs") == 1
    vault.memory.backup()
    paths = store.path, *backups_of(store.path)
    assert "marrow" in stored_text(paths[1])
    vault.memory.purge("a.md")
    assert not any("marrow" in stored_text(path) for path in paths)


def test_no_query_opens_a_pack_for_each_row(vault, monkeypatch):
    for turn in range(12):
        lines = (f"Private name {n} of {' '.join(random.Random(n).choices(WORDS, k=50))} {turn}:" for n in range(80))
        vault.save({"a.md": "\n\n".join(lines)})
    store = vault.workspace.store
    monkeypatch.setattr(packs, "_BYTES_KEPT_OPEN", 0)
    opened, apply_delta = [], deltas.apply_delta
    monkeypatch.setattr(deltas, "apply_delta", lambda *given: opened.append(1) or apply_delta(*given))
    history = store.history
    for query in (
        lambda: history.changes(0, 99, texts=True),
        lambda: history.of_files([1], -1, {}),
        lambda: list(history.past_texts({}, "TRUE", ())),
        lambda: history.old_texts_holding("tomato"),
        history.maybe_made_public,
        lambda: store.files.all_body_texts(1),
        lambda: store.file_summaries.captions(["name"], None),
        lambda: store.file_summaries.captions(["name"], [1]),
        lambda: store.erasure._squash_changes(0, 12),
    ):
        opened.clear()
        query()
        assert 0 < len(opened) < 50
