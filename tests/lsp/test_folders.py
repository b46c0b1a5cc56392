import os

import pytest

from tests.support.client import ResponseError


def files(client, query, **options):
    return sorted(client.name(hit["uri"]) for hit in client.command("search", query=query, **options)["hits"])


def test_several_roots_are_apart_for_links_and_together_for_search(vault, editor):
    vault.write(
        {"one/a.md": "Tomato [[b]].\n", "one/b.md": "One.\n", "two/c.md": "Tomato [[b]].\n", "two/x/b.md": "Two.\n"}
    )
    client = editor([vault.root / "one"])
    two = {"uri": client.uri("two"), "name": "two"}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [two], "removed": []}})
    assert [client.definition(name, "[[b]]")[0] for name in ("one/a.md", "two/c.md")] == ["one/b.md", "two/x/b.md"]
    assert files(client, "tomato") == ["one/a.md", "two/c.md"]
    assert files(client, "tomato", workspace=two["uri"]) == ["two/c.md"]
    assert client.command("pin", node_id=client.node("two/c.md", "Tomato")["id"])["file"] == "c.md"
    with pytest.raises(ResponseError, match="several roots"):
        client.command("rollback", snapshot_id=1)

    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": [two]}})
    assert files(client, "tomato") == ["one/a.md"]


def test_an_id_that_two_roots_share_needs_its_workspace(vault, editor):
    vault.write({"one/a.md": "Same.\n\nTomato one.\n", "two/a.md": "Same.\n\nTomato two.\n"})
    client = editor([vault.root / "one", vault.root / "two"])
    ids = [hit["id"] for hit in client.command("search", query="tomato")["hits"]]
    assert len(client.command("fetchBatch", node_ids=ids)["nodes"]) == 2
    same = client.node("two/a.md", "Same")
    with pytest.raises(ResponseError, match="is in several roots"):
        client.command("forget", node_id=same["id"], apply=True)
    client.command("forget", node_id=same["id"], apply=True, workspace=same["uri"])
    assert (vault.read("one/a.md"), vault.read("two/a.md")) == ("Same.\n\nTomato one.\n", "Tomato two.\n")


def test_a_lone_file_sees_its_own_folder_or_its_marked_root(vault, editor):
    vault.write({"loose/a.md": "[[b]] [[c]]", "loose/b.md": "", "loose/sub/c.md": ""})
    vault.write({"kept/.obsidian/app.json": "", "kept/in/a.md": "[[c]]", "kept/sub/c.md": ""})
    client = editor([])
    with pytest.raises(ResponseError, match="no workspace is open"):
        client.command("stats")
    client.open("loose/a.md"), client.open("kept/in/a.md")
    assert [client.definition("loose/a.md", link) for link in ("[[b]]", "[[c]]")] == [("loose/b.md", 0), None]
    assert client.definition("kept/in/a.md", "[[c]]") == ("kept/sub/c.md", 0)


def test_an_untitled_buffer_needs_no_folder(editor):
    (client := editor([])).open("untitled:1", "Tomato [[#B]]\n\n## B\n")
    assert (client.definition("untitled:1", "#B"), files(client, "tomato")) == (("untitled:1", 2), ["untitled:1"])


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_answers_use_the_editors_spelling_of_the_root(vault, editor, tmp_path):
    vault.write({"a.md": "[[b c]]", "b c.md": ""})
    (link := tmp_path / "link").symlink_to(vault.root)
    client = editor([link])
    client.root = link
    client.open("a.md")
    assert client.definition("a.md", "[[b c]]") == ("b c.md", 0)
    assert client.command("stats")["db_path"] == vault.memory.stats()["db_path"]


def test_a_first_compile_shows_progress_and_a_restart_compiles_only_what_changed(vault, editor):
    vault.write({f"{number}.md": f"Note {number} of [[hub]].\n" for number in range(600)} | {"hub.md": "# Hub\n"})
    first = editor()
    assert len(first.references("hub.md", "Hub")) == 600
    node_id = first.command("pin", node_id="7.md:1")["id"]
    assert [one["value"]["kind"] for one in first.sent("$/progress")] == ["begin", "report", "end"]
    assert first.stop() == 0

    (vault.root / "7.md").rename(vault.root / "seven.md")
    second = editor()
    assert ("seven.md", "[[hub]]") in second.references("hub.md", "Hub")
    assert second.sent("$/progress") == []
    assert [(one["op"], one["node_id"]) for one in second.command("delta", since_snapshot=1)["changes"]] == [
        ("mod", node_id)
    ]
    assert second.node("seven.md", "Note")["pinned"]


def test_definition_answers_from_the_stored_index_while_a_catch_up_cannot_run(vault, editor):
    vault.save({"a.md": "[[b]]", "b.md": "B.\n"})
    with vault.workspace.exclusive():
        client = editor()
        waiting = client.ask(
            "textDocument/references", client.at("b.md", "B") | {"context": {"includeDeclaration": False}}
        )
        assert client.definition("a.md", "[[b]]") == ("b.md", 0)
        assert client.hover("a.md", "[[b]]").endswith("1 backlink so far")
        vault.write({"c.md": "[[b]]"})
    assert len(client.reply_to(waiting)) == 2
