"""`is:deleted` finds what is gone, and each hit says how to put it back."""

import shlex

from tests.support.past import PRIVATE, TOKEN
from tests.support.seen import as_agent

JAM = "Quince jam needs as much sugar as fruit."


def gone(vault, words="quince"):
    return vault.memory.search(f"is:deleted {words}")["hits"]


def test_a_note_a_block_an_item_and_a_sentence_come_back(vault):
    before = {
        "note.md": f"# Jam\n\n{JAM}\n\nQuinces keep.\n",
        "block.md": "# Beds\n\nThe quince stands by the wall.\n\nDig.\n",
        "item.md": "- apple\n- quince\n- pear\n",
        "sentence.md": "Dig the bed first. Then plant a quince. Water it well.\n",
    }
    vault.save(before)
    (vault.root / "note.md").unlink()
    vault.save({"block.md": "# Beds\n\nDig.\n", "item.md": "- apple\n- pear\n"})
    vault.save({"item.md": "- apple\n- pear\n- plum\n", "sentence.md": "Dig the bed first. Water it well.\n"})
    vault.memory.mv("block.md", "beds.md")
    hits = gone(vault)
    assert sorted(hit["file"] for hit in hits) == ["beds.md", "item.md", "note.md", "sentence.md"]
    assert [hit["snippet"] for hit in gone(vault, "quince path:item")] == ["- quince"]
    assert [hit["file"] for hit in gone(vault, "note")] == ["note.md"]
    assert len(gone(vault, "")) == 4 and not vault.memory.search("quince")["hits"]
    for hit in hits:
        vault.memory.rollback(**hit["restore"])
    before |= {"beds.md": before.pop("block.md"), "item.md": before["item.md"] + "- plum\n"}
    assert {name: data.decode() for name, data in vault.files().items()} == before
    assert gone(vault) == []


def test_the_shell_prints_the_step(vault):
    vault.save({"my jam.md": JAM})
    (vault.root / "my jam.md").unlink()
    command = vault.shell("search", "is:deleted quince").stdout.partition("to put it back: remind ")[2]
    assert vault.shell(*shlex.split(command)).returncode == 0
    assert vault.read("my jam.md") == JAM


def test_text_that_moved_or_was_reworded_or_ignored_is_not_deleted(vault):
    first = {"a.md": f"{JAM}\n", "b.md": "Dig the bed. A quince likes the sun.\n", "c.md": "- quince\n- fig\n"}
    vault.save(
        first | {"d.md": "Our quince tree is old.\n", "e.md": "Quince paste.\n", "f.md": "Quince wine is sweet.\n"}
    )
    (vault.root / "f.md").rename(vault.root / "g.md")
    vault.save({"a.md": "", "b.md": "Dig the bed.\n", "c.md": "- fig\n", "d.md": "Our quince tree is very old.\n"})
    assert sorted(hit["file"] for hit in gone(vault)) == ["a.md", "b.md", "c.md"]
    vault.save(
        {"to.md": f"{JAM}\n\nMind this. A quince likes\nthe sun.\n\n- nut\n- quince\n", ".remindb/ignore": "e.md\n"}
    )
    assert gone(vault) == []


def test_a_deleted_note_is_found_although_a_later_note_has_its_words(vault):
    vault.save({"first.md": "Quince notes to come.\n"})
    vault.save({"first.md": f"{JAM}\n"})
    vault.save({"later.md": f"# Later\n\n{JAM}\n"})
    vault.clock.seconds += 86400  # A copy that was only just made would count as a move.
    (vault.root / "first.md").unlink()
    vault.save({"other.md": "Dig.\n"})
    vault.memory.rollback(**gone(vault)[0]["restore"])
    assert (vault.root / "first.md").read_text() == f"{JAM}\n"


def test_private_purged_and_secret_text_is_out_of_reach(vault):
    private = {"hush.md": PRIVATE + "Quince one.\n", "was.md": PRIVATE + "Quince two.\n"}
    vault.save(private | {"purged.md": "Quince three.\n", "open.md": f"Quince key {TOKEN}\n"})
    episode = vault.memory.remember("Quince four")
    for name in ("hush.md", "purged.md", "open.md"):
        (vault.root / name).unlink()
    vault.save({"was.md": "Open.\n"})
    vault.memory.purge("purged.md")
    vault.memory.purge_episode(episode["id"])
    assert sorted(hit["file"] for hit in gone(vault)) == ["hush.md", "open.md", "was.md"]
    for query in ("is:deleted quince", "is:deleted"):
        hits = as_agent(vault.workspace, "search", query=query)["hits"]
        assert [hit["snippet"] for hit in hits] == ["Quince key «redacted:github_pat»"]
    assert as_agent(vault.workspace, "search", query="is:deleted ghp_zq7w*")["hits"] == []
