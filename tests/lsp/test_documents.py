import os
import random
import shutil

import pytest

from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.lines import Text
from tests.support.vault import until
from tests.syntax.markdown.test_parser import FRAGMENTS

NOTE = "# Plan\n\nShip on Fridays.\n\nTest the release first.\n"


@pytest.fixture
def client(vault, editor):
    vault.write({"a.md": NOTE, "b.md": "# B\n"})
    (client := editor()).open("a.md")
    client.command("stats")
    return client


def found(client, query):
    return [(hit["file"], hit["line"]) for hit in client.command("search", query=query, peek=True)["hits"]]


def flat(nodes):
    return [one for node in nodes for one in (node, *flat(node["children"]))]


def test_unsaved_text_is_seen_by_this_editor_alone_and_leaves_no_trace(vault, client):
    before = vault.nodes()
    client.replace("a.md", "Ship on Fridays.", "Quinces.\n\nShip on Mondays.")
    assert (found(client, "quinces mondays"), found(client, "fridays")) == ([("a.md", 3), ("a.md", 5)], [])
    assert client.command("search", query="quinces")["hits"]
    assert vault.memory.search("quinces")["hits"] == []
    client.close("a.md")
    assert (found(client, "quinces"), client.command("delta", since_snapshot=1)["head"]) == ([], 1)
    assert vault.nodes() == before


def test_typing_keeps_the_id_warms_once_and_saving_makes_one_snapshot(client):
    node_id = client.node("a.md", "Ship")["id"]
    for old, new in (("Ship", "Sail"), ("on", "at"), ("Fridays.", "dawn.\n\nA new one")):
        client.replace("a.md", old, new)
        assert client.node("a.md", "Sail")["id"] == node_id
    provisional = client.node("a.md", "A new one")["id"]
    client.replace("a.md", "new one", "new one, longer")
    assert client.command("pin", node_id=provisional)["pinned"]
    assert client.node("a.md", "Sail")["temperature"] == 0.65

    client.save("a.md")
    changes = client.command("delta", since_snapshot=1)["changes"]
    assert {(one["snapshot_id"], one["op"], one["node_id"]) for one in changes} == {
        (2, "mod", node_id),
        (2, "add", provisional),
    }
    assert client.command("history", anchor=node_id)["changes"][-1]["author"] == "test editor"
    client.close("a.md")
    assert (client.node("a.md", "Sail")["temperature"], client.node("a.md", "longer")["pinned"]) == (0.65, True)


@pytest.mark.parametrize("order", [("a.md", "b.md"), ("b.md", "a.md")])
@pytest.mark.parametrize("pasted", ["Test the release first.", "Test the whole release first."])
def test_cut_and_paste_between_buffers_keeps_the_id(client, order, pasted):
    node_id = client.node("a.md", "Test")["id"]
    client.open("b.md")
    client.replace("a.md", "Test the release first.\n", "")
    client.replace("b.md", "# B\n", f"# B\n\n{pasted}\n")
    assert client.node("b.md", "Test")["id"] == node_id
    for name in order:
        client.save(name)
        client.command("stats")
    assert client.node("b.md", "Test")["id"] == node_id


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_after_any_edits_the_server_has_what_a_fresh_compile_gives(vault, editor, encoding):
    generator = random.Random(encoding)
    vault.write({"a.md": NOTE})
    (client := editor(encoding=encoding)).open("a.md")
    for step in range(150):
        text = client.text("a.md")
        places = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
        start = generator.randrange(len(places))
        end = places[min(start + generator.choice([0, 0, 2, 9]), len(places) - 1)]
        pieces = [piece for piece in FRAGMENTS if piece != "\0"] + ["\r\n", "\r", "\u2028", "京"]
        client.change("a.md", places[start], end, "".join(generator.choices(pieces, k=3)))
        if step % 20 == 0:
            client.save("a.md")
        if step % 5 == 0:
            fresh = parse(Text.of(client.text("a.md")).lines)
            nodes = flat(client.command("tree", file="a.md", depth=99)["roots"])
            fetched = client.command("fetchBatch", node_ids=[node["id"] for node in nodes] or ["none"])["nodes"]
            assert [(node["line"] - 1, node["type"], node["content"]) for node in fetched] == [
                (line, block.type, block.text) for line, block in zip(fresh.starts, fresh.blocks, strict=True)
            ]


def test_the_server_watches_the_files_itself(vault, client):
    client.replace("a.md", "Fridays", "[[new]]")
    vault.write({"deep/er/new.md": "Quinces.\n"})
    assert until(lambda: client.definition("a.md", "[[new]]")) == ("deep/er/new.md", 0)
    node_id = client.node("deep/er/new.md", "Quinces")["id"]
    (vault.root / "deep").rename(vault.root / "moved")
    until(lambda: found(client, "quinces") == [("moved/er/new.md", 1)])
    vault.write({"moved/er/new.md": "Quinces, medlars.\n"})
    until(lambda: found(client, "medlars"))
    node = client.node("moved/er/new.md", "Quinces")
    assert node["id"] == node_id
    vault.write({".gitignore": "moved/\n"})
    until(lambda: not found(client, "medlars"))
    (vault.root / "b.md").unlink()
    until(lambda: not found(client, "B"))


def test_an_untitled_buffer_is_part_of_the_workspace(client):
    client.open("untitled:Untitled-1", "Quinces for [[b]] and [[#Own]].\n\n## Own\n")
    assert client.definition("untitled:Untitled-1", "[[b]]") == ("b.md", 0)
    assert client.definition("untitled:Untitled-1", "#Own") == ("untitled:Untitled-1", 2)
    assert client.references("b.md", "# B") == [("untitled:Untitled-1", "[[b]]")]
    assert client.command("search", query="quinces")["hits"][0]["uri"] == "untitled:Untitled-1"
    client.close("untitled:Untitled-1")
    assert found(client, "quinces") == []


def test_unsaved_text_blocks_other_writers_until_its_editor_ends(vault, client):
    client.replace("a.md", "Ship", "Sail")
    client.command("stats")
    refused = vault.shell("write", "Other.", "--anchor", "a.md:5", "--apply")
    assert (refused.returncode, vault.read("a.md")) == (1, NOTE)
    assert "a.md has unsaved changes in test editor" in refused.stderr
    client.kill()
    assert vault.shell("write", "Other.", "--anchor", "a.md:5", "--apply").returncode == 0


def test_two_editors_share_ids_and_make_one_snapshot_of_a_save(client, editor):
    other = editor(name="other editor")
    other.command("stats")
    client.replace("a.md", "Fridays.", "Fridays.\n\nQuinces.")
    client.command("stats")
    client.save("a.md")
    until(lambda: found(other, "quinces"))
    assert other.node("a.md", "Quinces")["id"] == client.node("a.md", "Quinces")["id"]
    assert [one["author"] for one in other.command("snapshots")["snapshots"]][:-1] == ["test editor"]


def test_a_pin_in_an_untitled_buffer_survives_editing_and_saving_it(vault, client):
    client.open("untitled:1", "Quinces ripen late in the year.\n")
    client.command("pin", node_id=client.node("untitled:1", "Quinces")["id"])
    client.close("untitled:1")
    vault.write({"new.md": "Quinces ripen very late in the year.\n"})
    until(lambda: found(client, "quinces"))
    assert client.node("new.md", "Quinces")["pinned"]


def test_a_root_that_is_made_again_is_watched_again(vault, client):
    shutil.rmtree(vault.root)
    vault.write({"a.md": NOTE})
    until(lambda: not found(client, "B"), 15)
    vault.write({"c.md": "Quinces.\n"})
    until(lambda: found(client, "quinces"), 15)


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks")
def test_a_symlinked_note_follows_its_file_and_shares_its_lease(vault, client):
    (vault.root / "same.md").symlink_to("a.md")
    until(lambda: len(found(client, "fridays")) == 2)
    client.replace("a.md", "Fridays", "Mondays")
    client.command("stats")
    assert "a.md has unsaved changes" in vault.shell("forget", "same.md:5", "--apply").stderr
    client.save("a.md")
    assert found(client, "mondays") == [("a.md", 3), ("same.md", 3)]


def test_a_save_that_another_process_notices_with_other_changes_is_still_the_editors(vault, client):
    client.replace("a.md", "Fridays", "Mondays")
    client.command("stats")
    with vault.workspace.exclusive():
        vault.save({"a.md": client.text("a.md"), "b.md": "# Changed\n"})
    assert [one["author"] for one in client.command("snapshots")["snapshots"]][:2] == ["outside", "test editor"]
