import pytest

from remind_ls import ConflictError, NotFoundError, RemindError, UsageError
from tests.support.vault import LONG_TEXT

NOTE = f"# Plan\n\n## Spring\n\n{LONG_TEXT}\n\n### Trays\n\nQuince seedlings, see [[shed]].\n\n## Autumn\n\nRake.\n"


@pytest.fixture
def memory(vault):
    vault.save({"a.md": NOTE})
    return vault.memory


def shown(memory, anchor="a.md:1"):
    return [node["content"] for node in memory.fetch(anchor)["nodes"]]


def found(memory, query):
    return [hit["label"] for hit in memory.search(query)["hits"]]


def test_a_summary_stands_for_a_section_survives_a_restart_and_leaves_the_file(vault, memory):
    reply = memory.summarize("a.md:3", "Harden everything off.", temperature=0.8)
    assert (reply["snapshot_id"], reply["node"]["temperature"], vault.read("a.md")) == (2, 0.8, NOTE)
    vault.close()
    memory = vault.memory
    assert shown(memory) == ["# Plan", "## Spring\n\nHarden everything off.", "## Autumn", "Rake."]
    assert found(memory, "quince") == found(memory, "harden") == ["Spring"]
    assert [one["op"] for one in memory.delta(1)["changes"]] == ["mod", "rem", "rem", "rem"]
    with pytest.raises(ConflictError, match="under the summary"):
        memory.write("x", anchor=vault.id("Quince"))


def test_an_edit_in_its_span_makes_a_revision_stale_and_one_elsewhere_does_not(vault, memory):
    memory.summarize("a.md:3", "Harden off.")
    vault.save({"a.md": "Above.\n\n" + NOTE.replace("Rake", "Sweep")})
    assert [one["stale"] for one in memory.revisions()["revisions"]] == [False]
    vault.save({"a.md": NOTE.replace("Quince", "Medlar")})
    assert [one["stale"] for one in memory.revisions()["revisions"]] == [True]
    assert LONG_TEXT in shown(memory) and found(memory, "harden") == []
    with pytest.raises(ConflictError, match="stale"):
        memory.accept("a.md:3")
    memory.discard("a.md:3")
    assert memory.revisions() == {"revisions": []}


def test_accepting_puts_a_revision_into_the_file_and_the_original_stays_in_history(vault, memory):
    node_id = memory.summarize("a.md:5", "- Move\n\nthe trays.")["node"]["id"]
    assert memory.accept(node_id)["node"]["label"] == "1-item list: Move"
    assert vault.read("a.md") == NOTE.replace(LONG_TEXT, "- Move\n\nthe trays.")
    assert (memory.history(node_id)["changes"][-1]["old"], memory.revisions()["revisions"]) == (LONG_TEXT, [])


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_apply_changes_no_other_byte(vault, codec):
    text = "# Café\r\n\r\nOld one.\r\nOld two.\r\n\nMixed  \rend"
    vault.write({"b.md": text.encode(codec)}).memory.write("Né.\nNew.", anchor="b.md:3", apply=True)
    vault.memory.write("last", anchor="b.md:6", apply=True)
    assert (vault.root / "b.md").read_bytes() == "# Café\r\n\r\nNé.\r\nNew.\r\n\nlast".encode(codec)


def test_applied_text_does_not_run_into_its_neighbours(vault):
    vault.write({"b.md": "Before.\n```\ncode\n```\nAfter.\n"}).memory.summarize("b.md:2", "Some code.", apply=True)
    assert vault.read("b.md") == "Before.\n\nSome code.\n\nAfter.\n"


def test_a_rewritten_node_is_found_by_its_new_words_only(memory):
    reply = memory.write("Sweep the path.", anchor="a.md:13")
    assert (found(memory, "rake"), found(memory, "sweep")) == ([], ["Sweep the path."])
    assert memory.write("Sweep the path.", anchor="a.md:13")["snapshot_id"] == reply["snapshot_id"]


def test_forget(vault, memory):
    with pytest.raises(ConflictError, match="has 2 blocks under it; use mode cascade or reparent"):
        memory.forget("a.md:3")
    assert memory.forget("a.md:7", mode="cascade")["affected"] == 2
    assert memory.forget("a.md:11", mode="reparent")["affected"] == 2
    assert shown(memory) == ["# Plan", "## Spring", LONG_TEXT, "Rake."]
    assert (found(memory, "quince"), memory.stats()["nodes"]["total"], vault.read("a.md")) == ([], 4, NOTE)
    with pytest.raises(NotFoundError, match="was forgotten"):
        memory.fetch("a.md:9")
    memory.discard("a.md:9")
    assert found(memory, "quince") == ["Quince seedlings, see shed."]


@pytest.mark.parametrize(("line", "expected"), [(1, "B.\n\nC.\n"), (3, "A.\n\nC.\n"), (5, "A.\n\nB.\n")])
def test_forget_with_apply_leaves_no_gap(vault, line, expected):
    vault.write({"b.md": "A.\n\nB.\n\nC.\n"}).memory.forget(f"b.md:{line}", apply=True)
    assert vault.read("b.md") == expected


def test_write_adds_to_a_folder_that_hides_from_git_but_is_indexed(vault, memory):
    vault.write({".gitignore": "memory/\n"})
    first = memory.write("- Prefers tea\r\n")["node"]
    second = memory.write("- Dislikes coffee")["node"]
    assert first["file"] == second["file"] and first["file"].startswith("memory/notes/")
    assert vault.read(first["file"]).endswith("\n\n- Prefers tea\n\n---\n\n- Dislikes coffee\n")
    assert memory.write("- Prefers tea")["node"]["id"] == first["id"]
    assert "*" in vault.read("memory/.gitignore")

    memory.write("Prefers green tea", anchor=first["id"])
    memory.forget(second["id"])
    assert "green" in (text := vault.read(first["file"])) and "coffee" not in text
    memory.share()
    assert not (vault.root / "memory/.gitignore").exists()


def test_an_open_code_fence_swallows_no_later_entry(memory):
    memory.write("```\nnever closed")
    assert memory.write("Next.")["node"]["label"] == "Next."


def test_write_refuses_before_writing_where_it_would_not_be_seen(vault, memory):
    vault.write({".remindb/ignore": "notes/\n"})
    with pytest.raises(RemindError, match="excluded by"):
        memory.write("Lost.")
    assert list(vault.files()) == ["a.md"]


def test_a_memory_folder_of_the_users_own_is_left_alone(vault, memory):
    vault.write({"memory/mine.md": "Mine.\n"})
    assert memory.write("Ours.")["node"]["file"].startswith("remind-memory/")
    memory.forget("memory/mine.md:1")
    assert vault.read("memory/mine.md") == "Mine.\n"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda memory: memory.write(" \n"), UsageError, "payload is empty"),
        (lambda memory: memory.write("x" * 2**21), UsageError, "the most is"),
        (lambda memory: memory.write("x", anchor="nope"), NotFoundError, "nope"),
        (lambda memory: memory.summarize("a.md:5", ""), UsageError, "summary is empty"),
        (lambda memory: memory.summarize("a.md:13"), RemindError, "too short to summarise"),
        (lambda memory: memory.forget("a.md:5", mode="all"), UsageError, "strict, cascade, reparent"),
        (lambda memory: memory.accept("a.md:5"), NotFoundError, "has no revision"),
    ],
)
def test_a_refused_change_changes_nothing(vault, memory, call, error, message):
    with pytest.raises(error, match=message):
        call(memory)
    assert (vault.files(), vault.save({})) == ({"a.md": NOTE.encode()}, 1)


@pytest.mark.parametrize(
    ("summary", "written"),
    [
        ("Short.", "Short. ^one\n\n^two"),
        ("Short. ^two", "Short. ^two\n\n^one"),
        ("```\ncode\n```", "```\ncode\n```\n\n^one\n\n^two"),
    ],
)
def test_new_text_keeps_each_block_id_that_a_link_needs(vault, summary, written):
    section = "# Plan\n\nFirst. ^one\n\n- Second ^two\n- Third ^unused\n"
    vault.save({"c.md": section, "d.md": "[[c#^one]] and [[c#^TWO]]\n"})
    vault.memory.summarize("c.md:1", summary, apply=True)
    assert vault.read("c.md") == f"# Plan\n\n{written}\n"
    assert vault.memory.check("d.md")["problems"] == []
