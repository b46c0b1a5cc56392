"""Search by meaning, with the real models where `.ci/embeddings` has fetched them."""

import json
import os
import sys
from pathlib import Path

import pytest

from remind_ls.models import loading
from remind_ls.search import relevance
from remind_ls.search.search import search
from remind_ls.verbs.session import Session
from tests.support.vault import until

NOTES = {
    "garage.md": "The car would not start, so the mechanic replaced its battery.\n",
    "kitchen.md": "Knead the dough and bake the loaf for an hour.\n",
    "health.md": "The doctor prescribed antibiotics for my sore throat.\n",
}
MANY = {"log.md": "".join(f"Entry {number}.\n\n" for number in range(300))}


@pytest.fixture
def configure(home):
    return lambda **search: (home / "config.json").write_text(json.dumps({"search": {"semantic": True} | search}))


@pytest.fixture
def models(configure):
    if not (folder := os.environ.get("REMIND_LS_TEST_SEARCH_MODELS")):
        stop = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
        stop("the embedding model is not here: source .ci/embeddings")
    settings = {"model": str(Path(folder, "embedder")), "reranker": str(Path(folder, "reranker"))}
    configure(**settings)
    return settings


@pytest.fixture
def embedded(models, monkeypatch):
    """The texts that the model is given."""
    model, texts = loading.embedder(models["model"]).wait(), []
    packed = model.packed
    monkeypatch.setattr(model, "packed", lambda text: texts.append(text) or packed(text))
    return texts


def files(reply):
    return [hit["file"] for hit in reply["hits"]]


def test_what_the_model_cannot_read_is_like_nothing(vault, models):
    unread = {"address.md": "https://example.com/x\n\n![](a.png)\n", "rice.md": "ฉันชอบกินข้าวผัด\n"}
    memory = vault.write(NOTES | unread).memory
    expected = {"automobile": ["garage.md"], "zzqqxx": [], "ftp": [], "แมว": [], "ข้าวผัด": ["rice.md"]}
    assert {query: files(memory.search(query)) for query in expected} == expected
    assert files(memory.search("https://example.com/x")) == ["address.md"]


def test_meaning_finds_what_words_cannot_and_leaves_the_unrelated_out(vault, models):
    memory = vault.write(NOTES).memory
    for query, expected in {"automobile repair": ["garage.md"], "making bread": ["kitchen.md"], "volcano": []}.items():
        assert files(reply := memory.search(query)) == expected and "note" not in reply
    assert files(memory.search('"automobile repair"')) == files(memory.search("automobile repair path:kitchen")) == []
    vault.write({"new.md": "I feel ill and need medicine.\n"})
    assert files(memory.similar("new.md:1")) == ["health.md"]


def test_a_rare_word_is_not_outvoted_by_meaning(vault, models):
    vault.write(NOTES | {"a.md": "We moved the shelves, see ticket ZX4471.\n", "b.md": "A support ticket.\n"})
    assert files(vault.memory.search("ticket ZX4471"))[0] == "a.md"


def test_only_new_text_is_embedded_and_the_work_resumes(vault, embedded, monkeypatch):
    monkeypatch.setattr(relevance, "_SECONDS_TO_EMBED", 0)
    reply = vault.write(NOTES | MANY).memory.search("battery")
    assert files(reply)[0] == "garage.md" and "287 of the texts have no vector yet" in reply["note"]
    assert vault.memory.doctor()["status"] == "warn"
    vault.close()
    vault.memory.compile()
    assert len(embedded) == len(set(embedded)) == 303 and "note" not in vault.memory.search("battery")

    embedded.clear()
    vault.memory.mv("garage.md", "car.md")
    vault.save({"copy.md": NOTES["health.md"], "kitchen.md": NOTES["kitchen.md"] + "\nLet it cool.\n"})
    assert embedded == ["Let it cool."] and vault.memory.doctor()["status"] == "pass"


def test_another_model_starts_over_and_erasing_takes_the_vectors_too(vault, models, configure, embedded, tmp_path):
    vault.save(NOTES)
    vectors = vault.workspace.store.vectors
    first = vectors.after(0, 9)
    (other := tmp_path / "other" / "1_Pooling").mkdir(parents=True)
    (other / "config.json").write_text('{"pooling_mode_cls_token": true}')
    for file in Path(models["model"]).iterdir():
        (other.parent / file.name).write_bytes(file.read_bytes())
    configure(model=str(other.parent))
    vault.memory.compile()
    assert vectors.count() == 3 and {row[2] for row in vectors.after(0, 9)}.isdisjoint(row[2] for row in first)

    (vault.root / "health.md").unlink()
    vault.memory.purge("health.md")
    assert vectors.count() == 2 and files(vault.memory.search("automobile repair"))[0] == "garage.md"


def test_meaning_does_not_reach_what_is_forgotten_private_or_secret(vault, models):
    secret = {"health.md": "A_PASSWORD=doctor-medicine-illness\n"}
    vault.save(NOTES | secret | {"garage.md": "---\nprivate: true\n---\n\n" + NOTES["garage.md"]})
    vault.memory.forget("kitchen.md:1")
    queries = ("automobile repair", "physician sickness", "making bread")
    assert [files(vault.memory.search(query)) for query in queries] == [["garage.md"], ["health.md"], []]
    assert [files(search(Session(vault.workspace, for_agent=True), query)) for query in queries] == [[], [], []]


def test_a_summary_is_found_by_the_meaning_of_what_it_stands_for(vault, models):
    vault.save(NOTES | {"garage.md": "# Monday\n\n" + NOTES["garage.md"]})
    vault.memory.summarize("garage.md:1", "Dealt with.")
    assert [hit["line"] for hit in vault.memory.search("automobile repair")["hits"]] == [1]


def test_the_reranker_puts_the_answer_first(vault, models, configure):
    configure(**models, semantic=False)
    vault.write(NOTES | MANY)
    vault.write(
        {"a.md": "People in Berlin live for museums.\n", "b.md": "Some 3,500,000 people are residents of Berlin.\n"}
    )
    question = "How many people live in Berlin?"
    assert files(vault.memory.search(question, peek=True)) == ["a.md", "b.md"]
    assert files(vault.memory.search(question, peek=True, rerank=True)) == ["b.md", "a.md"]
    configure(model=models["reranker"], reranker=models["model"])
    note = vault.memory.search(question, rerank=True)["note"]
    assert "gives a vector, not a score" in note and "gives a score, not a vector" in note


def test_a_server_embeds_in_the_background_with_progress_and_follows_saves(vault, models, editor):
    vault.write(NOTES | MANY)
    client = editor()
    assert files(client.command("search", query="battery", peek=True))[0] == "garage.md"
    until(lambda: "note" not in client.command("search", query="battery", peek=True), 90)
    client.wait(lambda: any(one["value"].get("message") == "303 blocks" for one in client.sent("$/progress")))
    assert "Embedding notes" in [one["value"].get("title") for one in client.sent("$/progress")]
    client.open("kitchen.md")
    client.replace("kitchen.md", NOTES["kitchen.md"], "The volcano erupted.\n")
    assert files(client.command("search", query="erupted", peek=True))[0] == "kitchen.md"
    client.save("kitchen.md")
    until(lambda: files(client.command("search", query="molten lava", peek=True)) == ["kitchen.md"])


@pytest.mark.parametrize("fault", ["offline", "folder", "damage", "package"])
def test_without_its_model_search_still_answers_and_says_why(vault, configure, tmp_path, monkeypatch, fault):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    model = "nobody/no-such-model" if fault == "offline" else str(tmp_path / "model")
    if fault == "damage":
        vault.write({"../model/model.onnx": "half a download", "../model/tokenizer.json": "{}"})
    if fault == "package":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    configure(model=model, reranker=model)
    reply = vault.write(NOTES).memory.search("battery", rerank=True)
    reason = {
        "offline": "REMIND_LS_OFFLINE is set",
        "folder": "is not a folder with tokenizer.json",
        "damage": "could not be loaded",
        "package": "this adds the semantic extra: ",
    }[fault]
    assert files(reply) == ["garage.md"] and reply["note"].count(reason) == 2
    assert "searched by words only" in reply["note"] and "not reranked" in reply["note"]


def test_a_cloned_repository_cannot_choose_a_model(vault):
    reply = vault.configure(search={"semantic": True, "model": "some/model"}).write(NOTES).memory.search("battery")
    assert "note" not in reply and not vault.workspace.settings.search.semantic


def test_text_written_after_a_restore_is_found_by_meaning(vault, models):
    vault.save({"kitchen.md": NOTES["kitchen.md"]})
    vault.memory.backup()
    vault.save({"health.md": NOTES["health.md"]})
    assert files(vault.memory.search("illness medicine")) == ["health.md"]
    (vault.root / "health.md").unlink()
    vault.memory.restore()
    vault.save({"garage.md": NOTES["garage.md"]})
    assert files(vault.memory.search("automobile repair")) == ["garage.md"]
