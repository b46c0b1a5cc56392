"""HTML and data files in a workspace."""

import json
import os

import pytest

from remind_ls import UsageError
from remind_ls.notes.refactor.rename import renaming_at
from tests.support.cursor import act, changed, load
from tests.support.vault import until

SERVICE = """{
  "name": "api",
  "limits": {"cpu": 1, "memory": 2, "disk": 3, "files": 4, "threads": 5},
  "ports": [
    80, 81, 82, 83, 84
  ],
  "zone": "eu"
}
"""
PAGE = '<h1>Deploy</h1><p>Ship on Fridays.</p><p>Then <knowledge weight="2" source="ops.md">Undo</knowledge>.</p>\n'


def indexed(vault):
    return sorted({node.path for node in vault.nodes()})


def test_nodes_have_lines_and_formats_and_are_found(vault):
    memory = vault.write({"service.json": SERVICE}).memory
    assert [memory.node_at("service.json", line)["label"] for line in (1, 3, 5, 7)] == [
        *("name, zone", "limits", "ports[5]", "name, zone")
    ]
    assert memory.node_at("service.json", 9) is None
    (hit,) = memory.search("threads")["hits"]
    assert (hit["file"], hit["line"], hit["type"], hit["format"]) == ("service.json", 3, "kv", "plain")
    node = memory.fetch("service.json:4")["nodes"][0]
    assert (node["format"], node["content"]) == ("toon", "ports[5]: 80,81,82,83,84")


@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.rstrip().encode("utf-16"),
])  # fmt: skip
def test_a_file_as_people_save_it_gives_the_same_nodes(vault, encode):
    files = {"a.json": SERVICE, "b.html": PAGE * 2, "c.yml": "a: |\n  é\n  b\n", "d.toon": "a: 1\nb: 2\n"}
    shape = lambda: [(node.id, node.line, node.end_line, node.content) for node in vault.nodes()]  # noqa: E731
    vault.write(files)
    before = shape()
    vault.save({name: encode(text) for name, text in files.items()})
    assert shape() == before


def test_nodes_on_one_line_keep_their_order_and_their_edges(vault):
    memory = vault.write({"page.html": PAGE, "ops.md": "# Undo\n\n[[Deploy]]\n"}).memory
    vault.save({"page.html": PAGE.replace("<p>Ship", "<p>First.</p><p>Ship")})
    assert [node["label"] for node in memory.fetch("page.html:1")["nodes"]] == [
        *("Deploy", "First.", "Ship on Fridays.", "Then Undo.")
    ]
    related = lambda anchor: [(one["label"], one["weight"]) for one in memory.related(anchor, direction="out")["nodes"]]  # noqa: E731
    assert related("ops.md:3") == [("Deploy", 1)]
    assert related(vault.id("Then")) == [("Undo", 2)]
    memory.relate("ops.md:1", target_id=vault.id("Ship"))
    assert related("ops.md:1") == [("Ship on Fridays.", 1)]


def test_a_tree_keeps_the_order_of_nodes_on_one_line(vault):
    vault.save({"a.html": "<h1>One</h1><p>First.</p><h2>Two</h2><p>Second.</p>"})
    assert [node["label"] for node in vault.memory.tree()["roots"][0]["children"]] == ["First.", "Two"]


def test_a_file_that_was_once_malformed_is_rolled_back_like_any_other(vault):
    before = vault.save({"a.md": "A."})
    vault.save({"b.jsonl": '[\n  {"a": 1}\n]\n'})
    assert "line 1: not valid JSON Lines: a record must fit on one line" in vault.memory.stats()["problems"][0]
    vault.save({"b.jsonl": '{"a": 1}\n'})
    assert vault.memory.rollback(before)["removed"] == ["b.jsonl"]


def test_ids_last_through_edits_reformatting_and_a_move(vault):
    vault.write({"service.json": SERVICE})
    ids = [node.id for node in vault.nodes()]
    edited = json.loads(SERVICE) | {"owner": "ann", "ports": [80, 81, 82, 83, 84, 85]}
    edited["limits"]["cpu"] = 8
    vault.save({"service.json": json.dumps(edited)})
    assert [node.id for node in vault.nodes()] == ids
    snapshot = vault.save({"service.json": json.dumps(edited, indent=4)})
    assert [(node.id, node.line + 1, node.end_line + 1) for node in vault.nodes()] == [
        *zip(ids, (1, 3, 10), (20, 9, 17), strict=True)
    ]
    assert vault.memory.delta(snapshot - 1)["changes"] == []
    vault.memory.mv("service.json", "conf/api.json")
    assert [(node.id, node.path) for node in vault.nodes()] == [(one, "conf/api.json") for one in ids]


def test_a_change_is_a_revision_and_never_spliced_into_the_file(vault):
    memory = vault.write({"service.json": SERVICE, "page.html": PAGE}).memory
    first, ports, text = memory.compile()["snapshot_id"], vault.id("ports["), vault.id("Ship")
    revised = memory.write("The usual ports.", anchor=ports)["node"]
    assert (revised["format"], memory.fetch(ports)["nodes"][0]["content"]) == ("plain", "The usual ports.")
    for refused in (
        lambda: memory.accept(ports),
        lambda: memory.write("Ship.", anchor=text, apply=True),
        lambda: memory.summarize(text, "Ship.", apply=True),
        lambda: memory.forget(text, apply=True),
    ):
        with pytest.raises(UsageError, match="can only be a revision"):
            refused()
    memory.rollback(first, node_id=ports)
    assert memory.fetch(ports)["nodes"][0]["format"] == "toon"
    assert (vault.read("service.json"), vault.read("page.html")) == (SERVICE, PAGE)


def test_a_file_is_rolled_back_byte_for_byte_but_not_one_node_of_it(vault):
    original = SERVICE.replace("\n", "\r\n").encode("utf-16")
    first = vault.save({"service.json": original})
    vault.save({"service.json": SERVICE.replace("84", "99")})
    with pytest.raises(UsageError, match="roll back the file"):
        vault.memory.rollback(first, node_id=vault.id("ports["))
    assert vault.memory.rollback(first, file="service.json")["files"] == ["service.json"]
    assert (vault.root / "service.json").read_bytes() == original


def test_a_malformed_file_is_named_keeps_its_nodes_and_can_be_rolled_back(vault):
    broken = SERVICE.replace('"api",', '"api"')
    good, memory, ids = vault.save({"service.json": SERVICE}), vault.memory, vault.ids()
    bad = vault.save({"service.json": broken, "new.yaml": "a: 1\n b: 2\n", "note.md": "Fine.\n"})
    assert memory.compile()["problems"] == [
        "new.yaml was skipped: line 2: not valid YAML: mapping values are not allowed in this context",
        "service.json was skipped: line 3: not valid JSON: Expecting ',' delimiter",
    ]
    assert vault.ids() == ids | {"Fine.": vault.id("Fine.")}
    note = "service.json is shown as it last compiled; now: line 3: not valid JSON: Expecting ',' delimiter"
    assert memory.fetch("service.json:2")["note"] == memory.fetch_batch(["note.md:1", "service.json:2"])["note"] == note
    assert "note" not in memory.fetch("note.md:1")
    checked = memory.check()
    assert [(one["file"], one["line"], one["code"]) for one in checked["problems"]] == [
        ("new.yaml", 2, "malformed-file"),
        ("service.json", 3, "malformed-file"),
    ]
    assert (checked["status"], memory.mv("note.md", "other.md")["unchecked"]) == ("pass", [])

    mended = memory.rollback(good, file="service.json")["snapshot_id"]
    assert (vault.read("service.json"), len(memory.compile()["problems"])) == (SERVICE, 1)
    memory.rollback(bad, file="service.json")
    assert vault.read("service.json") == broken
    memory.rollback(mended, file="service.json")
    assert vault.read("service.json") == SERVICE
    assert vault.ids().items() > ids.items()


FILES = {
    "a.md": "A.",
    "a.json": "[1]",
    "docs/b.HTML": "B",
    "package-lock.json": "[2]",
    "pnpm-lock.yaml": "[3]",
    "data.min.json": "[4]",
    "packed.json": json.dumps([{"n": n} for n in range(4000)], separators=(",", ":")),
    "large.yaml": "a: 1\n" + "#" * 2**20,
    "clone/.git/HEAD": "",
    "clone/conf/c.yml": "[5]",
}


@pytest.mark.parametrize(
    ("marks", "settings", "expected"),
    [
        ([], None, ["a.json", "docs/b.HTML"]),
        ([".git"], None, []),
        ([".git", ".obsidian"], None, []),
        ([".git", ".remindb"], None, ["a.json", "docs/b.HTML"]),
        ([], {"enabled": []}, []),
        ([], {"enabled": ["yaml"], "max_file_size": "2MB"}, ["clone/conf/c.yml", "large.yaml"]),
        ([], {"exclude": ["docs/"]}, ["a.json"]),
        ([], {"include": ["packed.json", "clone/"]}, ["clone/conf/c.yml", "packed.json"]),
    ],
)
def test_which_files_are_indexed(vault, marks, settings, expected):
    vault.write(FILES | {f"{mark}/keep": "" for mark in marks})
    if settings:
        vault.configure(formats=settings)
    assert indexed(vault) == sorted(["a.md", *expected])
    assert vault.memory.compile()["problems"] == []


def test_compiling_a_file_that_is_not_indexed_says_why(vault):
    with pytest.raises(UsageError, match=r"large\.yaml is not indexed: it is over 1 MB"):
        vault.write(FILES).memory.compile("large.yaml")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_not_read(vault):
    os.mkfifo(vault.root / "pipe.json")
    assert indexed(vault) == []


def test_a_file_that_outgrows_the_limit_is_an_attachment_until_it_shrinks(vault):
    first = vault.save({"service.json": SERVICE, "a.md": "[conf](service.json)\n"})
    memory, ids, large = vault.memory, vault.ids(), SERVICE + " " * 2**20
    grown = vault.save({"service.json": large})
    assert (indexed(vault), memory.check()["problems"], memory.compile()["snapshot_id"]) == (["a.md"], [], grown)
    assert (memory.rollback(first)["left"], vault.read("service.json")) == (["service.json"], large)
    vault.save({"service.json": SERVICE})
    assert vault.ids() == ids
    assert (memory.rollback(grown)["left"], vault.read("service.json")) == (["service.json"], SERVICE)


@pytest.mark.parametrize("enabled", [[], ["html", "json"]])
def test_links_to_such_files_are_the_same_whether_they_are_indexed_or_not(vault, enabled):
    note = "[a](service.json#x) [[service.json]] [b](page.html#deploy) [c](page.html#made-by-a-script)\n"
    vault.configure(formats={"enabled": enabled}).write({"service.json": SERVICE, "page.html": PAGE, "a.md": note})
    memory = vault.memory
    assert memory.check()["problems"] == []
    memory.mv("service.json", "api.json")
    memory.mv("page.html", "site/index.html")
    assert vault.read("a.md") == note.replace("service", "api").replace("page", "site/index")
    assert (vault.read("api.json"), vault.read("site/index.html")) == (SERVICE, PAGE)


def test_a_note_s_heading_comes_before_a_page_s(vault):
    memory = vault.write({"a.html": PAGE, "b.md": "[[Deploy]]\n", "z.md": "## Deploy\n"}).memory
    assert [node["file"] for node in memory.related("b.md:1")["nodes"]] == ["z.md"]


def test_a_move_mends_knowledge_and_no_other_byte(vault):
    page = ("<p>🎉\r\n" + PAGE.replace(" source", "\r\n source")).replace(">\n", ">\r\n")
    vault.write({"page.html": page.encode("utf-16"), "ops.md": "# Undo\n"}).memory.mv("ops.md", "run/book.md")
    assert (vault.root / "page.html").read_bytes() == page.replace("ops.md", "run/book.md").encode("utf-16")
    assert [node["file"] for node in vault.memory.related(vault.id("Then"))["nodes"]] == ["run/book.md"]


def test_renaming_or_extracting_a_heading_mends_knowledge(vault):
    at = load(vault, {"page.html": PAGE, "ops.md": "# Ops\n\n## Un‸do\n\nSteps.\n"})
    changed(vault, at, renaming_at(at.view, at.path, at.span.start).plan("Back & forth"))
    assert vault.read("page.html") == PAGE.replace("Undo", "Back &amp; forth")
    act(vault, {"ops.md": "# Ops\n\n## Ba‸ck & forth\n\nSteps.\n"}, "Extract")
    assert [node["file"] for node in vault.memory.related(vault.id("Then"))["nodes"]] == ["Back & forth.md"]


def test_a_page_s_heading_is_not_renamed(vault):
    at = load(vault, {"page.html": PAGE, "a.md": "[[Dep‸loy]]"})
    with pytest.raises(UsageError, match="only those of Markdown notes"):
        renaming_at(at.view, at.path, at.span.start).plan("Ship")


def test_an_editor_follows_links_into_them_and_hears_no_complaint(vault, editor):
    vault.write({"page.html": "<p>Intro</p>\n" + PAGE, "bad.json": "{", "service.json": SERVICE})
    vault.write({"a.md": "[[Deploy]] [s](service.json)\n"})
    client = editor()
    client.open("a.md")
    (hit,) = client.command("search", query="83")["hits"]
    assert (hit["range"]["start"]["line"], hit["range"]["end"]) == (3, {"line": 6, "character": 0})
    assert "Ship on Fridays." in client.hover("a.md", "Deploy")
    assert "zone: eu" in client.hover("a.md", "service")
    assert client.sent("window/showMessage") == []
    vault.write({"service.json": SERVICE.replace("eu", "antarctica")})
    until(lambda: client.command("search", query="antarctica")["hits"])
