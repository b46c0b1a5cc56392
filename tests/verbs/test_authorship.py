"""By default an agent undoes and replaces only what agents did."""

import time

import pytest

from remind_ls import ConflictError
from tests.support.vault import LONG_TEXT


@pytest.fixture
def bot(vault, agent):
    vault.save({"a.md": f"# Plan\n\n{LONG_TEXT}\n"})
    return agent()


def shown(vault, place):
    return vault.memory.fetch(place)["nodes"][0]["content"]


def test_accept_refuses_a_revision_that_replaced_the_one_that_was_read(vault, bot):
    bot.call("MemorySummarize", node_id="a.md:3", summary="First.")
    (read,) = vault.memory.revisions()["revisions"]
    bot.call("MemorySummarize", node_id="a.md:3", summary="Second.")
    for given in ({}, {"revision": read["id"]}):
        with pytest.raises(ConflictError, match="replaced"):
            vault.memory.accept("a.md:3", **given)
    assert LONG_TEXT in vault.read("a.md")
    assert vault.memory.revisions()["revisions"][0]["text"] == "Second."
    vault.memory.accept("a.md:3")
    assert vault.read("a.md") == "# Plan\n\nSecond.\n"


@pytest.mark.parametrize(
    ("tool", "arguments", "accepted"),
    [
        ("MemorySummarize", {"node_id": "a.md:3", "summary": "Theirs."}, "# Plan\n\nTheirs.\n"),
        ("MemorySummarize", {"node_id": "a.md:1", "summary": "Theirs."}, "# Plan\n\nTheirs.\n"),
        ("MemoryWrite", {"anchor": "a.md:3", "payload": "Theirs."}, "# Plan\n\nTheirs.\n"),
        ("MemoryForget", {"node_id": "a.md:3"}, "# Plan\n"),
    ],
)
def test_an_agents_change_to_a_persons_summary_waits_as_a_proposal(vault, bot, tool, arguments, accepted):
    vault.memory.summarize("a.md:3", "Mine.")
    assert "proposal" in bot.call(tool, **arguments)
    assert shown(vault, "a.md:3") == "Mine."
    mine, theirs = vault.memory.revisions()["revisions"]
    assert [(one["proposed"], one["stale"]) for one in (mine, theirs)] == [(False, False), (True, False)]
    vault.memory.accept(theirs["node"]["id"], revision=theirs["id"])
    assert vault.read("a.md") == accepted
    assert theirs["id"] not in [one["id"] for one in vault.memory.revisions()["revisions"]]


def test_an_agents_rollback_takes_back_its_own_work_and_proposes_the_rest(vault, bot):
    bot.call("MemoryWrite", payload="Agent one.")
    vault.clock.seconds = time.time()  # So that both write to one day's note.
    vault.memory.write("Person one.")
    bot.call("MemoryWrite", payload="Agent two.")
    vault.memory.remember("The shed key is under the pot.")
    vault.save({"memory/mine.md": "By hand.\n"})
    vault.memory.summarize("a.md:3", "Mine.")

    reply = bot.call("MemoryRollback", snapshot_id=1)
    kept = b"".join(vault.files().values()).decode()
    assert "Agent" not in kept and all(text in kept for text in ("Person one.", "shed key", "By hand."))
    assert "shed key" in str(vault.memory.recall("shed key")) and shown(vault, "a.md:3") == "Mine."
    assert "memory/mine.md" in reply and "propos" in reply

    proposals = [one for one in vault.memory.revisions()["revisions"] if one["proposed"]]
    assert len(proposals) == 3 and not any(one["stale"] for one in proposals)
    bot.call("MemoryRollback", snapshot_id=1)
    assert [one for one in vault.memory.revisions()["revisions"] if one["proposed"]] == proposals
    for proposal in proposals:
        vault.memory.accept(proposal["node"]["id"], revision=proposal["id"])
    assert [*vault.files()] == ["a.md"] and len(vault.memory.revisions()["revisions"]) == 1


@pytest.mark.parametrize("scope", [{"file": "memory/mine.md"}, {"node_id": "memory/mine.md:1"}])
def test_an_agent_cannot_roll_back_one_note_or_block_of_a_persons(vault, bot, scope):
    bot.call("MemoryWrite", payload="Agent one.")
    first = vault.save({"memory/mine.md": "By hand, at first.\n"})
    vault.save({"memory/mine.md": "By hand, at last.\n"})
    bot.call("MemoryRollback", snapshot_id=first, **scope)
    assert vault.read("memory/mine.md") == "By hand, at last.\n"
    vault.memory.accept("memory/mine.md:1")
    assert vault.read("memory/mine.md") == "By hand, at first.\n"


def test_an_agents_rollback_does_not_bring_back_what_the_person_discarded(vault, bot):
    bot.call("MemorySummarize", node_id="a.md:3", summary="Unwanted.")
    vault.memory.discard("a.md:3")
    bot.call("MemoryRollback", snapshot_id=2)
    assert vault.memory.revisions()["revisions"] == []


def test_what_a_person_wrote_in_the_memory_folder_gets_a_revision_like_any_note(vault, bot):
    bot.call("MemoryWrite", payload="Agent one.")
    vault.save({"memory/mine.md": "By hand.\n"})
    bot.call("MemoryForget", node_id="memory/mine.md:1")
    bot.call("MemoryForget", node_id=vault.id("Agent one"))
    kept = b"".join(vault.files().values())
    assert b"By hand." in kept and b"Agent one." not in kept


def test_accept_refuses_a_sections_summary_in_place_of_the_paragraphs_that_was_read(vault, bot):
    bot.call("MemorySummarize", node_id="a.md:3", summary="Read.")
    vault.shell("revisions")
    bot.call("MemoryRollback", snapshot_id=1)
    bot.call("MemorySummarize", node_id="a.md:1", summary="Unread.")
    vault.memory.revisions()  # What a script lists, the person has not read.
    refused = vault.shell("accept", "a.md:3")
    assert "replaced" in refused.stderr and LONG_TEXT in vault.read("a.md")
