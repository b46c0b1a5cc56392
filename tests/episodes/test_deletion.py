import pytest

from remind_ls import NotFoundError
from tests.support.remembered import all_text, concepts, episodes, keep, redis_concept


def test_a_deleted_episode_leaves_every_search_and_comes_back_whole(vault):
    redis_concept(vault)
    gone = keep(vault, "Redis zebra count is 4", "fact", "tool:redis", "project:zoo")
    vault.memory.consolidate(force=True)
    vault.memory.delete_episode(gone)
    memory = vault.memory
    seen = [
        memory.search("zebra")["hits"],
        memory.recall("redis count"),
        memory.recall(entity="tool:redis"),
        memory.entities(),
    ]
    assert "zebra" not in str([*seen, memory.tree(), concepts(vault)]) and "zoo" not in str(seen)
    assert [one["id"] for one in memory.list_deleted()["episodes"]] == [gone]
    with pytest.raises(NotFoundError, match="was deleted"):
        memory.update_episode(gone, content="x")
    assert memory.restore_episode(gone)["entity_ids"] == ["tool:redis", "project:zoo"]
    memory.consolidate(force=True)
    assert "zebra" in concepts(vault)["Redis"]["summary"] and not memory.check()["problems"]


def test_a_concept_goes_with_its_last_source(vault):
    for source in redis_concept(vault)["source_episodes"]:
        vault.memory.delete_episode(source)
    assert not concepts(vault) and not [path for path in vault.files() if "concepts/" in path]


def test_a_deleted_concept_stays_away_and_returns_with_the_relations_to_it(vault):
    keep(vault, "Raising the pool size fixed the checkout timeouts", "outcome")
    vault.memory.consolidate(force=True)
    before = concepts(vault)
    vault.memory.delete_concept(effect := before["Fixed the checkout timeouts"]["id"])
    assert vault.memory.consolidate(force=True)["concepts"] == []
    assert [one["relations"] for one in concepts(vault).values()] == [[]]
    assert all(effect not in hit["file"] for hit in vault.memory.search("checkout timeouts")["hits"])
    assert [one["id"] for one in vault.memory.list_deleted(item_type="concepts")["concepts"]] == [effect]
    vault.memory.restore_concept(effect)
    assert concepts(vault)["Raising the pool size"]["relations"] == before["Raising the pool size"]["relations"]


def test_a_purged_episode_is_in_no_note_and_no_database(vault, home):
    redis_concept(vault)
    ids = [
        keep(vault, f"The {word} count is 4", "fact", *names)
        for word, names in (("xylophone", ["tool:redis"]), ("quokka", []))
    ]
    vault.memory.consolidate(force=True)
    vault.memory.purge_episode(ids[0])
    vault.memory.delete_episode(ids[1])
    assert vault.memory.purge_all()["episodes"] == 1
    assert len(episodes(vault)) == 3 and vault.memory.doctor()["status"] == "pass"
    vault.close()
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()
    for word in ("xylophon", "quokka"):
        assert word not in all_text(vault).lower() + str(list(vault.files())) and word.encode() not in stored


def test_a_purged_concept_leaves_its_episodes_consolidated(vault):
    vault.memory.purge_concept(redis_concept(vault)["id"])
    assert not concepts(vault) and [one["consolidated"] for one in episodes(vault).values()] == [True] * 3


def test_purging_what_was_ingested_strikes_it_from_the_messages(vault, home):
    vault.memory.ingest("user: OK, the xylophone\ncount is 4. The quokka count is 5.\nuser: The wombat count is 6.")
    vault.memory.flush_ingest()
    ids = {one["content"].split()[1]: key for key, one in episodes(vault).items()}
    assert "warning" not in vault.memory.purge_episode(ids["xylophone"])
    vault.memory.update_episode(ids["wombat"], content="There are six marsupials")
    assert "messages purge" in vault.memory.purge_episode(ids["wombat"])["warning"]
    assert [len(vault.memory.session_search(word)["results"]) for word in ("xylophone", "quokka")] == [0, 1]
    vault.close()
    assert b"xylophon" not in b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()
