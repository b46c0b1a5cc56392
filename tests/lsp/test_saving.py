"""What an editor is told is done is on disk, and its undo leaves no text in no file."""

import pytest

from tests.support.client import CAPABILITIES, RELOADING, ResponseError
from tests.support.vault import until

NOTE = "# A\n\nOne.\n\n## Shed\n\nThe shed holds the tools.\n"


def start(vault, editor, capabilities=RELOADING, files=None):
    vault.write({"a.md": NOTE} | (files or {})).memory.compile()
    (client := editor(capabilities=capabilities)).open("a.md")
    client.command("stats")
    return client


def items(client, **arguments):
    return [item for group in client.command("editor.review", **arguments)["groups"] for item in group["items"]]


def decide(client, decision):
    return client.command("editor.decide", keys=[items(client)[0]["key"]], decision=decision)


def as_agent(vault):
    vault.workspace.author = "agent ada"
    return vault.memory


def act(client, name, part, title):
    actions = client.code_actions(name, client.span(name, part))
    client.run(next(one for one in actions if one["title"].startswith(title))["command"])


def put(client, name, text):
    """As undo and redo do."""
    client.change(name, 0, len(client.text(name)), text)


@pytest.mark.parametrize("capabilities", [RELOADING, CAPABILITIES])
def test_accepting_into_a_saved_open_note_is_on_disk(vault, editor, capabilities):
    client = start(vault, editor, capabilities)
    as_agent(vault).write("Uno.", anchor="a.md:3")
    assert decide(client, "accept") == {"done": 1, "refused": [], "unsaved": [], "waiting": 0}
    assert vault.read("a.md") == client.text("a.md") == NOTE.replace("One.", "Uno.")


def test_a_task_that_is_completed_in_an_open_note_is_on_disk(vault, editor):
    client = start(vault, editor)
    task = client.command("taskAdd", content="Mend the gate")
    client.open(task["file"])
    for status in ("in_progress", "done"):
        assert client.command("taskUpdateStatus", task_id=task["id"], status=status)["unsaved"] == []
    assert "[x] Mend the gate" in vault.read(task["file"])
    assert client.text(task["file"]) == vault.read(task["file"])


def test_replacing_text_by_a_summary_keeps_the_id_that_a_link_needs(vault, editor):
    client = start(vault, editor, files={"a.md": "The shed holds the tools. ^shed\n", "b.md": "[[a#^shed]]\n"})
    client.command("editor.keepSummary", node_id="a.md:1", summary="Tools.", apply=True)
    assert vault.read("a.md") == client.text("a.md") == "Tools. ^shed\n"


def test_a_revision_accepted_beside_unsaved_text_waits_for_the_save(vault, editor):
    client = start(vault, editor)
    as_agent(vault).write("Uno.", anchor="a.md:3")
    client.replace("a.md", "# A", "# Mine")
    assert decide(client, "accept") == {"done": 0, "refused": [], "unsaved": ["a.md"], "waiting": 1}
    client.wait_for_message("unsaved text in a.md")
    assert (vault.read("a.md"), items(client)[0]["awaits_save"]) == (NOTE, "a.md")

    client.close("a.md")  # Don't Save.
    assert [(item["stale"], item["awaits_save"]) for item in items(client)] == [(False, None)]
    client.open("a.md")
    client.replace("a.md", "# A", "# Mine")
    decide(client, "accept")
    client.save("a.md")
    until(lambda: not vault.memory.revisions()["revisions"])
    assert vault.read("a.md") == NOTE.replace("One.", "Uno.").replace("# A", "# Mine")


def test_a_write_undone_beside_unsaved_text_waits_for_the_save(vault, editor):
    client = start(vault, editor)
    memory = as_agent(vault)
    name = memory.write("First.")["node"]["file"]
    memory.write("Second.")
    for is_saved in (False, True):
        client.open(name)
        client.replace(name, "# ", "# My ")
        assert decide(client, "undo") == {"done": 0, "refused": [], "unsaved": [name], "waiting": 2}
        if is_saved:
            client.save(name)
        client.close(name)
    assert [item["label"] for item in items(client)] == ["First."]


def test_a_buffer_that_is_modified_but_equal_to_its_file_is_not_written_under(vault, editor):
    client = start(vault, editor)
    put(client, "a.md", NOTE)
    assert client.command("write", payload="Uno.", anchor="a.md:3", apply=True)["unsaved"] == ["a.md"]
    assert vault.read("a.md") == NOTE


def test_a_buffer_that_is_behind_its_file_brings_no_old_text_back(vault, editor):
    client = start(vault, editor)
    vault.write({"a.md": NOTE + "\nFrom outside.\n"})
    client.command("write", payload="Uno.", anchor="a.md:3", apply=True)
    assert vault.read("a.md") == NOTE.replace("One.", "Uno.") + "\nFrom outside.\n"


def test_an_extraction_is_undone_and_redone_whole(vault, editor):
    client = start(vault, editor)
    act(client, "a.md", "## Shed", "Extract the section")
    extracted = vault.files()
    assert (client.text("a.md"), list(extracted)) == (vault.read("a.md"), ["Shed.md", "a.md"])
    put(client, "a.md", NOTE)
    client.command("stats")
    assert vault.files() == extracted, "nothing leaves the disk before the save"
    client.save("a.md")
    client.wait_for_message("taken back in Shed.md")
    assert vault.files() == {"a.md": NOTE.encode()}
    put(client, "a.md", extracted["a.md"].decode())
    client.save("a.md")
    until(lambda: vault.files() == extracted)


def test_undoing_a_rollback_brings_back_the_note_that_it_deleted(vault, editor):
    client = start(vault, editor)
    act(client, "a.md", "## Shed", "Extract the section")
    extracted = vault.files()
    client.command("rollback", snapshot_id=1)
    put(client, "a.md", extracted["a.md"].decode())
    client.replace("a.md", "One.", "One more.")
    client.save("a.md")
    client.wait_for_message("taken back in Shed.md")
    assert vault.files()["Shed.md"] == extracted["Shed.md"]


def test_a_reload_is_not_taken_for_an_undo(vault, editor):
    client = start(vault, editor)
    act(client, "a.md", "## Shed", "Extract the section")
    client.command("rollback", snapshot_id=1, file="a.md")
    client.save("a.md")
    client.command("stats")
    assert list(vault.files()) == ["Shed.md", "a.md"]


def test_undoing_the_rollback_of_a_move_leaves_one_name(vault, editor):
    client = start(vault, editor, files={"a.md": "See [[b]].\n", "b.md": "The note.\n"})
    client.open("b.md")
    client.command("mv", source="b.md", destination="c.md")
    moved = {"a.md": b"See [[c]].\n", "c.md": b"The note.\n"}
    assert vault.files() == moved
    client.command("rollback", snapshot_id=1)
    assert list(client.texts) == [client.uri("a.md")]
    put(client, "a.md", "See [[c]].\n")
    client.save("a.md")
    client.wait_for_message("taken back in b.md, c.md")
    assert vault.files() == moved


def test_no_note_is_deleted_from_under_unsaved_text_or_into_it(vault, editor):
    client = start(vault, editor)
    act(client, "a.md", "## Shed", "Extract the section")
    extracted = vault.files()
    for name, refusal in ("Shed.md", "would delete Shed.md"), ("a.md", "move the text of Shed.md into a.md"):
        client.open(name)
        client.replace(name, "# ", "# My ")
        with pytest.raises(ResponseError, match=refusal):
            client.command("rollback", snapshot_id=1)
        client.close(name)
    assert vault.files() == extracted


def test_an_agents_write_to_the_personal_memory_is_reviewed(vault, editor, agent, home):
    client = start(vault, editor)
    helper = agent()
    for content in ("Prefers tea.", "Keeps bees."):
        helper.call("memory", action="add", target="user", content=content)
    bees, tea = items(client)
    assert (bees["label"], bees["kind"], tea["label"]) == ("Keeps bees.", "Addition", "Prefers tea.")
    (side,) = client.command("editor.reviewItem", key=bees["key"])["sides"]
    assert "bees" in side["new"] and "bees" not in side["old"]
    assert decide(client, "undo")["waiting"] == 1
    (user_file,) = home.rglob("USER.md")
    assert "bees" not in user_file.read_text()

    client.open(user_file.as_uri(), user_file.read_text())
    assert decide(client, "undo")["waiting"] == 0
    assert "tea" not in user_file.read_text() + client.text(user_file.as_uri())


def test_an_undone_fact_leaves_its_concept(vault, editor):
    client = start(vault, editor)
    for fact in ("The pump filter is 20 cm wide", "The pump filter costs nine pounds"):
        as_agent(vault).remember(fact, episode_type="fact")
    client.command("consolidate", force=True)
    assert any(b"nine pounds" in data for name, data in vault.files().items() if "concepts/" in name)
    decide(client, "undo")
    assert not [name for name, data in vault.files().items() if b"nine pounds" in data]
    assert any(b"20 cm" in data for name, data in vault.files().items() if "concepts/" in name)


def test_a_lens_accepts_only_the_revision_that_was_read(vault, editor):
    client = start(vault, editor)

    def lenses():
        return {one["command"]["title"]: one["command"] for one in client.about("codeLens", "a.md")}

    as_agent(vault).write("Uno.", anchor="a.md:3")
    read = lenses()
    client.run(read["Rewritten by agent ada: show"])
    vault.memory.write("Something else.", anchor="a.md:3")
    with pytest.raises(ResponseError, match="replaced"):
        client.run(read["Accept"])
    assert "Accept" not in lenses()
    client.run(lenses()["Rewritten by agent ada, changed since you read it: show"])
    client.run(lenses()["Accept"])
    assert "Something else." in vault.read("a.md")
