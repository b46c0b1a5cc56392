"""`revisions` shows a person, in the shell too, the text of theirs that agents took out of files."""

import pytest


def removed(vault):
    return ["\n".join(found["removed"]) for found in vault.memory.revisions().get("replacements", [])]


@pytest.mark.parametrize(
    ("tool", "arguments"), [("update_episode", {"content": "We use Memcached"}), ("delete_episode", {})]
)
def test_a_change_to_a_persons_episode_is_listed_until_it_is_undone(vault, agent, tool, arguments):
    episode_id = vault.memory.remember("We use Redis")["id"]
    agent().call(tool, episode_id=episode_id, **arguments)
    (found,) = vault.memory.revisions()["replacements"]
    assert found["author"] == "agent tester" and "> We use Redis" in found["removed"]
    assert f"revert {found['snapshot_id']} --root" in vault.shell("revisions").stdout
    vault.memory.revert(found["snapshot_id"])
    assert vault.memory.revisions() == {"revisions": []}


def test_a_removed_personal_entry_is_listed_until_it_is_kept(vault, agent):
    vault.shell("memory", "add", "memory", "I like tea")
    bot = agent()
    bot.call("memory", action="add", target="memory", content="The shed is green")
    bot.call("memory", action="remove", target="memory", old_text="shed")
    bot.call("memory", action="remove", target="memory", old_text="tea")
    assert removed(vault) == ["I like tea"]
    vault.memory.revisions(keep_replacements=True)
    assert removed(vault) == []


def test_an_agent_replaces_its_own_summary_of_a_concept_but_not_a_persons(vault, agent):
    vault.memory.remember("The pump filter is 20 cm wide", episode_type="fact")
    vault.memory.consolidate(force=True)
    (path,) = (name for name in vault.files() if "concepts/" in name)
    concept_id = path.removesuffix(".md").rpartition("-")[2]
    bot = agent()
    bot.call("update_concept", concept_id=concept_id, summary="First.", exceptions=["In winter"])
    bot.call("update_concept", concept_id=concept_id, summary="Second.", exceptions=["In frost"])
    vault.write({path: vault.read(path).replace("Second.", "Mine.")})

    refusal = bot.refused("update_concept", concept_id=concept_id, summary="Third.")
    bot.refused("MemoryWrite", anchor=concept_id, payload="Third.")
    place = next(word for word in refusal.split() if word.startswith(path))
    bot.call("MemoryWrite", anchor=place, payload="Third.")
    assert "Mine." in vault.read(path) and "Third." not in vault.read(path)
    assert [revision["text"] for revision in vault.memory.revisions()["revisions"]] == ["Third."]
