"""The short way that a first compile takes, and the words that it may leave for later."""

import random

import pytest

from remind_ls.workspace.compile import batches, compiler
from remind_ls.workspace.privacy.private_files import read_flags
from tests.support.vault import Vault
from tests.workspace.compile.test_compiler import NAMES, PIECES, change_something, index_of

TABLES = "files names tags properties file_times attention nodes title_texts word_uses word_totals snapshots"
FRONT_MATTER = "---\ntitle: Other\nid: x1\ntags: [one, two/three]\nrating: 4\n---\n"


def some_notes(generator):
    return {name: FRONT_MATTER * (at % 2) + "".join(generator.choices(PIECES, k=60)) for at, name in enumerate(NAMES)}


def test_rows_from_workers_are_those_of_an_ordinary_compile(vault, tmp_path, monkeypatch):
    vault.write(some_notes(random.Random(1)) | {"empty.md": "", "p.png": "", ".remindb/pinned": "sub/\n"})
    vault.write({".remindb/temperatures.json": {"deep": 0.9}})

    def stored(name):
        monkeypatch.setenv("REMIND_LS_HOME", str(tmp_path / name))
        vault.memory.compile()
        store = vault.workspace.store
        store._rows("UPDATE files SET stamp = ''")  # A file that was just written has none.
        tables = {table: store._rows(f"SELECT * FROM {table}") for table in [*TABLES.split(), "relations"]}
        versions = store._rows("SELECT file_id, snapshot_id, id, renamed_from, deltas_before, is_delta FROM versions")
        tables["versions"] = [(*row, store.versions.at(*row[:2])) for row in versions]
        vault.close()
        return tables

    with monkeypatch.context() as patched:
        patched.delattr(batches, "commit")
        short = stored("short")
    monkeypatch.setattr(batches.Batches, "_rows_in", lambda *_: None)
    assert short == stored("ordinary")
    assert all(short.values())


@pytest.fixture
def behind(vault, monkeypatch):
    """A vault as an editor leaves it when its links are done."""
    monkeypatch.setattr(batches, "_BATCH", 1)
    monkeypatch.setattr(compiler, "_INDEXED", 7)
    vault.write(some_notes(random.Random(2)) | {"secret.md": "# Title\n\nWords.\n\nprivate:: true\n"})
    vault.workspace.background.is_served = vault.workspace.scan.counts_later = True
    compiler.catch_up(vault.workspace, words_later=True)
    assert vault.workspace.store.words.count() == 0
    return vault


@pytest.mark.parametrize("seed", range(3))
def test_edits_while_words_wait_end_as_a_fresh_compile(behind, tmp_path, seed):
    generator = random.Random(seed)
    while compiler.index_words(behind.workspace):
        change_something(behind, generator)
        compiler.catch_up(behind.workspace)
    behind.workspace.background.is_served = behind.workspace.scan.counts_later = False
    fresh = Vault(tmp_path / "fresh").write(behind.files())
    assert index_of(behind) == index_of(fresh)
    ours, theirs = (vault.workspace.store.words for vault in (behind, fresh))
    assert (ours.totals(), ours.beginning_with("")) == (theirs.totals(), theirs.beginning_with(""))
    fresh.close()


def test_a_private_note_is_known_before_its_words_are(behind):
    assert list(read_flags(behind.workspace.store).private) == ["secret.md"]


def test_an_agents_server_that_has_waited_for_an_editors_compile_knows_the_private_words(behind):
    agents = Vault(behind.root)
    agents.workspace.background.is_served = True
    compiler.catch_up(agents.workspace)
    assert "secret.md" in agents.workspace.store.files.blocks_with(["words"]).values()
    agents.close()


def test_the_next_process_finishes_the_words(behind):
    behind.close()
    assert "secret.md" in {hit["file"] for hit in behind.memory.search("title")["hits"]}
    assert behind.memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("seed", range(3))
def test_many_new_notes_beside_old_ones_end_as_a_fresh_compile(vault, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(batches, "_BATCH", 1)
    notes = some_notes(random.Random(seed))
    vault.save({name: notes[name] for name in NAMES[seed : seed + 2]})
    (vault.root / NAMES[seed]).rename(vault.root / "moved.md")  # Its nodes keep the ids of their old path.
    vault.memory.purge("moved.md")
    vault.save({name: text for name, text in notes.items() if name != NAMES[seed + 1]})
    fresh = Vault(tmp_path / "fresh").write(vault.files())
    assert index_of(vault) == index_of(fresh)
    fresh.close()


def test_an_editor_gets_whole_answers_during_a_large_first_compile(vault, editor):
    vault.write({f"{number}.md": f"Tomato {number}, see [[a]].\n" for number in range(520)})
    vault.write({"a.md": "# A\n\n[[^^zucchini\n", "z.md": "Zucchini.\n"})
    (client := editor()).open("a.md")
    asked = [
        client.ask("textDocument/references", client.at("a.md", "# A") | {"context": {"includeDeclaration": False}}),
        client.ask("textDocument/completion", client.at("a.md", "^^zucchini", after=True)),
    ]
    assert [hit["file"] for hit in client.command("search", query="519")["hits"]] == ["519.md"]
    references, completions = map(client.reply_to, asked)
    assert len(references) == 520
    assert "Zucchini." in [item["label"] for item in completions["items"]]
