import asyncio
from contextlib import closing

import pytest

from remind_ls import (
    EntityType,
    EpisodeType,
    NotFoundError,
    Relation,
    RelationType,
    TaskStatus,
    UsageError,
    create_memory,
)
from remind_ls.syntax.memory_notes.concepts import RELATIONS
from remind_ls.syntax.memory_notes.entities import ENTITY_TYPES
from remind_ls.syntax.memory_notes.episodes import TYPES

run = asyncio.run


@pytest.fixture
def memory(vault, monkeypatch):
    monkeypatch.chdir(vault.root)
    with closing(create_memory(consolidation_threshold=2)) as made:
        yield made


def test_the_enums_are_in_step():
    assert (tuple(EpisodeType), tuple(RelationType), tuple(EntityType)) == (TYPES, RELATIONS, (*ENTITY_TYPES, "other"))


def test_episodes_and_entities(memory, vault):
    spec = memory.remember("Login must lock after 5 tries", episode_type=EpisodeType.SPEC, entities=["module:auth"])
    assert f"^{spec}".encode() in b"".join(vault.files().values())
    other = memory.remember("Frost", {"by": "me"}, None, None, 0.5, False)
    assert [one.id for one in memory.get_recent_episodes(1)] == [other]
    assert [one.id for one in memory.get_pending_episodes()] == [spec, other]
    (episode,) = memory.get_episodes_by_type(EpisodeType.SPEC)
    assert episode.episode_type is EpisodeType.SPEC and memory.get_episodes_mentioning("module:auth") == [episode]
    assert (memory.pending_episodes_count, memory.should_consolidate, memory.get_stats()["episodes"]) == (2, True, 2)
    entity = memory.get_entity("module:auth")
    assert entity.type is EntityType.MODULE and memory.get_all_entities() == [entity]
    assert memory.get_entity_mention_counts() == [(entity, 1)]
    assert memory.update_episode(other, "Hail", EpisodeType.FACT, ["subject:x"], {"n": 1}).metadata == {
        "by": "me",
        "n": 1,
    }
    assert memory.delete_episode(other) and [one.id for one in memory.get_deleted_episodes()] == [other]
    assert [memory.restore_episode(other), memory.restore_episode(other)] == [True, False]
    assert [memory.purge_episode(other), memory.purge_episode(other), memory.delete_episode(other)] == [
        True,
        False,
        False,
    ]
    assert memory.update_episode(other, "x") is memory.get_entity("tool:x") is memory.get_concept("x") is None


def test_tasks(memory):
    task = memory.remember("Rotate keys", episode_type=EpisodeType.TASK, entities=["module:auth"])
    assert memory.update_task_status(task, TaskStatus.BLOCKED, "no access").metadata["blocked_reason"] == "no access"
    assert [one.id for one in memory.get_tasks(TaskStatus.BLOCKED, "module:auth")] == [task]
    assert (memory.get_tasks("todo"), memory.update_task_status("nothing", "done")) == ([], None)


def test_ingest_concepts_and_recall(memory, tmp_path):
    assert run(memory.ingest("The port is 8080.")) == [] and memory.ingest_buffer_size == 17
    assert len(run(memory.flush_ingest())) == 1
    memory.remember("Cache TTL is 300 seconds", episode_type="fact", entities=["tool:redis"])
    assert run(memory.consolidate()).episodes_processed == 0
    (cache,) = run(memory.consolidate(force=True)).created_concept_ids
    (port,) = {one.id for one in memory.get_all_concepts()} - {cache}
    relation = Relation(RelationType.CAUSES, port, 0.9)
    assert memory.update_concept(cache, "TTL", tags=["a"], relations=[relation]).relations == [relation]
    with pytest.raises(NotFoundError):  # The message holds the concept's own id, but it is the target that is missing.
        memory.update_concept(cache, relations=[{"type": "implies", "target_id": f"{cache}x"}])
    assert f"[{cache}] TTL (confidence: " in run(memory.recall("cache"))
    best = run(memory.recall("cache", raw=True))[0]
    assert (best.concept.id, best.source, best.hops, best.activation > 0) == (cache, "search", 0, True)
    assert [one.content for one in run(memory.recall(entity="tool:redis", raw=True))] == ["Cache TTL is 300 seconds"]

    assert len(memory.export_memory(file := tmp_path / "all.json")["concepts"]) == 2
    with closing(create_memory(db_path=tmp_path / "other.db")) as other:
        assert other.import_memory(file)["concepts_imported"] == 2 and other.get_concept(cache).title == "TTL"
    assert (tmp_path / "other-notes" / "memory" / "concepts").is_dir()
    assert memory.delete_concept(cache) and [one.id for one in memory.get_deleted_concepts()] == [cache]
    assert memory.restore_concept(cache) and memory.purge_concept(cache) and memory.update_concept(cache, "x") is None


def test_leaving_async_with_consolidates(memory):
    async def session():
        async with memory:
            memory.remember("The port is 80", episode_type="fact")

    run(session())
    assert [one.summary for one in memory.get_all_concepts()] == ["The port is 80"]


def test_arguments_choose_the_model_the_memory_and_the_settings(stand_in, home):
    stand_in.answer({"new_concepts": []})
    with closing(create_memory("openai", db_path="work", openai=stand_in.settings()["openai"])) as memory:
        memory.remember("Hello")
        assert run(memory.end_session()).episodes_processed == len(stand_in.requests) == 1
    assert (home / "named" / "work" / "memory").is_dir()
    for wrong, message in (
        ({"speed": 1}, "there are decay.enabled"),
        ({"llm_provider": "x"}, "anthropic"),
        ({"embedding_provider": "x"}, "local or none"),
    ):
        with pytest.raises(UsageError, match=message):
            create_memory(db_path="work", **wrong)
