import pytest

from remind_ls import ConflictError, UsageError
from remind_ls.syntax.memory_notes.concepts import RELATIONS
from tests.support.remembered import concepts, edit, episodes, keep, redis_concept


def test_an_answer_makes_and_changes_concepts_with_every_relation(vault):
    redis = redis_concept(vault)
    edit(vault, redis["file"], "# Redis\n", "# Cache\n\nMy words.\n")
    ids = [keep(vault, "Logins are slow"), keep(vault, "Redis restarts daily"), keep(vault, "Hm")]
    work = vault.memory.pending_work()
    assert ([one["id"] for one in work["episodes"]], [one["id"] for one in work["concepts"]]) == (ids, [redis["id"]])
    new = {
        "title": "Logins",
        "summary": "They are slow.",
        "conditions": "at 9",
        "exceptions": ["admins"],
        "confidence": 0.7,
    }
    answer = {
        "new_concepts": [
            new | {"temp_id": "A", "source_episodes": ids[:1]},
            {"summary": "Weak", "confidence": 0.1, "source_episodes": ids[2:]},
        ],
        "updates": [
            {
                "concept_id": redis["id"],
                "new_title": "Theirs",
                "new_summary": "A store.",
                "confidence_delta": 0.1,
                "source_episodes": ids[1:2],
            }
        ],
        "new_relations": [{"source_id": "A", "target_id": redis["id"], "type": kind} for kind in RELATIONS],
        "contradictions": [{"concept_id": redis["id"], "evidence": "It was said never to restart"}],
    }
    result = vault.memory.apply_consolidation(work["batch"], answer)
    assert [result[key] for key in ("concepts_created", "concepts_updated", "contradictions_found", "pending")] == [
        1,
        1,
        1,
        0,
    ]
    logins, cache = (concepts(vault)[title] for title in ("Logins", "Cache"))
    assert {key: logins[key] for key in new} == new and tuple(one["type"] for one in logins["relations"]) == RELATIONS
    assert cache["summary"] == "A store.\nMy words.\nRedis cache TTL is 300 seconds"
    assert (cache["confidence"], cache["instance_count"]) == (pytest.approx(redis["confidence"] + 0.1), 4)
    assert vault.memory.check()["problems"] == []
    with pytest.raises(ConflictError, match="are consolidated"):
        vault.memory.apply_consolidation(work["batch"], answer)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"concepts": []}, "unknown key 'concepts'; it takes analysis"),
        ({"updates": [{"concept_id": "nothing"}]}, "neither a temp_id nor a concept"),
        ({"updates": "x"}, "answer.updates must be a list"),
        ({"new_relations": [{"source_id": "NEW_0", "target_id": "NEW_9", "type": "causes"}]}, "'NEW_9' is neither"),
        (
            {"new_relations": [{"source_id": "NEW_0", "target_id": "NEW_0", "type": "likes"}]},
            r"\[0\].type must be one of implies",
        ),
        ({"episodes": [{"id": "nothing"}]}, "is not an episode to consolidate; these are"),
    ],
)
def test_one_fault_refuses_the_whole_answer(vault, fault, message):
    good = {"new_concepts": [{"summary": "Good", "source_episodes": [keep(vault, "One")]}]}
    batch, before = vault.memory.pending_work()["batch"], vault.files()
    with pytest.raises(UsageError, match=message):
        vault.memory.apply_consolidation(batch, good | fault)
    assert vault.files() == before


def test_a_batch_outlives_new_episodes_but_not_an_edit(vault):
    first = keep(vault, "One")
    batch = vault.memory.pending_work()["batch"]
    later = keep(vault, "Two")
    vault.memory.update_episode(first, content="Uno")
    with pytest.raises(ConflictError):
        vault.memory.apply_consolidation(batch, {"analysis": "nothing lasting"})
    vault.memory.update_episode(first, content="One")
    vault.memory.apply_consolidation(batch, {"analysis": "nothing lasting"})
    assert list(episodes(vault, pending=True)) == [later]


@pytest.mark.parametrize(("by_hand", "left"), [(False, []), (True, ["mine"])])
def test_only_the_models_own_tags_go_with_its_summary(vault, by_hand, left):
    source = keep(vault, "Logins are slow")
    new = {"title": "Logins", "summary": "Slow.", "tags": ["speed"], "source_episodes": [source, keep(vault, "Very")]}
    vault.memory.apply_consolidation(vault.memory.pending_work()["batch"], {"new_concepts": [new]})
    if by_hand:
        edit(vault, concepts(vault)["Logins"]["file"], '["speed"]', "[mine]")
    vault.memory.delete_episode(source)
    assert [list(one["tags"]) for one in concepts(vault).values()] == [left]
