import pytest

from remind_ls.verbs.registry import VERB_NAMES, camel_case
from tests.support.client import CAPABILITIES, ResponseError
from tests.support.vault import LONG_TEXT

NOTE = f"# Plan 🎉\r\n\r\nWater the [[beds]].\r\n\r\n{LONG_TEXT}"


@pytest.fixture
def client(vault, editor):
    vault.write({"a.md": NOTE, "beds.md": "Beds.\n"})
    (client := editor()).open("a.md")
    client.command("stats")
    return client


def test_every_verb_is_a_command(vault, client):
    offered = set(client.offers["executeCommandProvider"]["commands"])
    assert offered >= {f"remind.{camel_case(verb)}" for verb in VERB_NAMES}
    run = client.command
    (hit,) = run("search", query="water", budget=500)["hits"]
    assert (hit["uri"], client.slice("a.md", hit["range"])) == (client.uri("a.md"), "Water the [[beds]].")
    water, long = hit["id"], client.node("a.md", "Step 3")["id"]
    assert client.command("nodeAt", uri=hit["uri"], position={"line": 1, "character": 0}) is None
    assert [run(verb, node_id=water)["pinned"] for verb in ("pin", "unpin")] == [True, False]
    assert [node["type"] for node in run("fetch", anchor=water)["nodes"]] == ["text", "heading"]
    assert run("fetchBatch", node_ids=[long])["nodes"][0]["content"] == LONG_TEXT
    assert len(run("tree")["roots"]) == 2
    assert run("relate", source_id=long, target_id=water)["resolved"]
    assert {node["file"] for node in run("related", anchor=water)["nodes"]} == {"a.md", "beds.md"}
    assert run("summarize", node_id=long)["node"]["label"].startswith("Summary: Step")
    assert run("forget", node_id=water)["snapshot_id"] == 3
    assert run("write", payload="Remember this.")["node"]["file"].startswith("memory/")
    assert [one["op"] for one in run("delta", since_snapshot=1)["changes"]] == ["mod", "rem", "add", "add"]
    assert run("diff", from_snapshot_id=1, to_snapshot_id=2)["changes"][0]["old"] == LONG_TEXT
    assert [one["op"] for one in run("history", anchor=water)["changes"]] == ["add", "rem"]
    assert run("revert", snapshot_id=3)["revisions"] == 1
    assert len(run("rollback", snapshot_id=1)["files"]) == 1
    vault.write({"new.md": "New.\n"})
    assert run("compile", path=".")["snapshot_id"] == 7
    assert run("stats")["nodes"]["total"] == 5


def test_an_open_note_changes_on_disk_and_in_the_editor(vault, client):
    node_id = client.node("a.md", "Step 3")["id"]
    reply = client.command("summarize", node_id=node_id, summary="Trays.\n\n- out", apply=True)
    assert (reply["snapshot_id"], reply["unsaved"], reply["node"]["label"]) == (2, [], "Trays.")
    assert client.text("a.md") == vault.read("a.md") == NOTE.replace(LONG_TEXT, "Trays.\r\n\r\n- out")
    client.save("a.md")
    assert client.command("history", anchor=node_id)["changes"][-1]["message"] == f"summarize:{node_id}"


def test_a_rollback_records_unsaved_text_first(vault, client):
    vault.write({"beds.md": "Changed.\n"})
    client.replace("a.md", "Water", "Never saved: weed")
    unsaved = client.text("a.md")
    reply = client.command("rollback", snapshot_id=1)
    assert (reply["files"], reply["unsaved"]) == (["a.md", "beds.md"], ["a.md"])
    assert (client.text("a.md"), vault.read("beds.md")) == (NOTE, "Beds.\n")

    recorded = client.command("snapshots")["snapshots"][1]
    assert recorded["message"] == "unsaved text before rollback to 1"
    client.command("rollback", snapshot_id=recorded["id"], file=client.uri("a.md"))
    assert client.text("a.md") == vault.read("a.md") == unsaved


def test_a_rollback_reaches_the_file_behind_a_buffer_that_was_not_reloaded(vault, client):
    vault.write({"a.md": "Overwritten from outside.\n"})
    client.command("rollback", snapshot_id=1)
    assert vault.read("a.md") == client.text("a.md") == NOTE


def test_unsaved_text_is_recorded_even_when_its_file_is_gone(vault, client):
    client.replace("a.md", "Water", "Never saved: weed")
    (vault.root / "a.md").unlink()
    client.command("rollback", snapshot_id=1)
    assert vault.read("a.md") == client.text("a.md") == NOTE
    assert "Never saved" in str(client.command("history", anchor="a.md:3"))


def test_an_edit_that_the_editor_declines_changes_nothing(vault, client):
    vault.write({"beds.md": "Changed.\n"})
    client.replace("a.md", "Water", "Weed")
    client.accepts_edits = False
    with pytest.raises(ResponseError, match=r"declined the edit to a\.md"):
        client.command("rollback", snapshot_id=1)
    assert vault.read("beds.md") == "Changed.\n"
    assert vault.memory.search("weed")["hits"] == []


def test_a_revision_of_unsaved_text_takes_effect_for_others_when_saved(vault, client):
    client.replace("a.md", "Water", "Brand new text.\r\n\r\nWater")
    client.command("summarize", node_id=client.node("a.md", "Brand")["id"], summary="Novel.")
    assert client.node("a.md", "Brand")["label"] == "Summary: Novel."
    client.save("a.md")
    client.command("stats")
    assert vault.memory.node_at("a.md", 3)["label"] == "Summary: Novel."


def test_an_editor_that_takes_no_edits_has_a_saved_note_changed_on_disk(vault, editor):
    vault.write({"a.md": "One.\n", "b.md": "Two.\n"})
    (client := editor(capabilities={})).open("a.md")
    client.open("b.md", "Unsaved.\n")
    client.command("write", payload="New.", anchor="a.md:1", apply=True)
    with pytest.raises(ResponseError, match=r"save b\.md"):
        client.command("write", payload="New.", anchor="b.md:1", apply=True)
    assert vault.files() == {"a.md": b"New.\n", "b.md": b"Two.\n"}


def test_a_refusal_has_a_code_and_fields_and_names_no_id_to_a_person(vault, editor):
    vault.save({"a.md": "One.\n\nTwo.\n"})
    node_id = vault.memory.node_at("a.md", 3)["id"]
    vault.save({"a.md": "One.\n"})
    script = editor()
    person = editor(capabilities=CAPABILITIES | {"experimental": {"remind": {"hidesIds": True}}})
    for client, command, message in (
        (script, "pin", f"block {node_id} was removed from a.md; `history` shows when"),
        (script, "editor.proposeSummary", "this block was removed from a.md"),
        (person, "pin", "this block was removed from a.md"),
    ):
        with pytest.raises(ResponseError) as refusal:
            client.command(command, node_id=node_id)
        assert str(refusal.value) == message
        assert refusal.value.data == {"code": "node-removed", "node_id": node_id, "file": "a.md"}
