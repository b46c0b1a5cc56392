import json

import pytest

from remind_ls import Memory, RemindError
from tests.support.chat import DISCONNECT, HANG, WEB_PAGE, Failure
from tests.support.remembered import SECRET, all_text, concepts, episodes, keep


def work_in(request):
    return json.loads(request.body["messages"][-1]["content"])


def one_concept(request):
    work = work_in(request)
    ids = [one["id"] for one in work["episodes"]]
    if work["concepts"]:
        return {"new_concepts": [], "updates": [{"concept_id": work["concepts"][0]["id"], "source_episodes": ids}]}
    return {"new_concepts": [{"title": "Cache", "summary": "Entries last about five minutes.", "source_episodes": ids}]}


def fill(vault, count=3):
    return [keep(vault, f"Observation {number} of the cache") for number in range(count)]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_writes_the_concept_and_code_keeps_the_fact_and_the_chosen_type(vault, stand_in, provider):
    fact, loose = keep(vault, "Cache TTL is 300 seconds", "fact"), keep(vault, f"We went with Valkey, token {SECRET}")
    found = [
        {"id": fact, "type": "observation"},
        {"id": loose, "type": "decision", "title": "Valkey", "entities": ["tool:valkey"]},
    ]
    stand_in.choose(provider).answer(lambda request: one_concept(request) | {"episodes": found})
    assert vault.memory.consolidate(force=True)["thinker"].startswith(provider)
    assert concepts(vault)["Cache"]["summary"] == "Entries last about five minutes.\nCache TTL is 300 seconds"
    after = episodes(vault)
    assert [after[one]["episode_type"] for one in (fact, loose)] == ["fact", "decision"]
    assert (after[loose]["title"], after[loose]["entity_ids"], after[loose]["consolidated"]) == (
        "Valkey",
        ["tool:valkey"],
        True,
    )
    assert SECRET not in stand_in.requests[0].text

    vault.memory.delete_episode(loose)
    assert "five minutes" not in all_text(vault), "a model's words go with any episode that they may have come from"
    assert list(episodes(vault, pending=True)) == [fact]


def test_a_fact_or_an_outcome_that_the_model_leaves_out_is_kept_all_the_same(vault, stand_in):
    keep(vault, "The port is 80", "fact")
    keep(vault, "Raising the pool size fixed the checkout timeouts", "outcome")
    stand_in.choose().answer({"analysis": "Nothing lasting.", "new_concepts": []})
    assert vault.memory.consolidate(force=True)["pending"] == 0
    assert concepts(vault)["Port"]["summary"] == "The port is 80"
    assert concepts(vault)["Raising the pool size"]["relations"][0]["type"] == "causes"


def test_batches_see_what_earlier_ones_made_and_are_one_snapshot(vault, stand_in):
    fill(vault, 30)
    stand_in.choose().answer(one_concept)
    assert vault.memory.consolidate()["snapshot_id"] == 31
    assert [len(work_in(one)["episodes"]) for one in stand_in.requests] == [25, 5]
    assert concepts(vault)["Cache"]["instance_count"] == 30


@pytest.mark.parametrize(
    "step",
    [
        *(Failure(500), Failure(401), HANG, DISCONNECT, WEB_PAGE, "Sure! Here you go", {}),
        {"new_concepts": [{"title": "A", "summary": "B", "source_episodes": ["unknown"]}]},
        lambda request: {"new_concepts": [one_concept(request)["new_concepts"][0] | {"confidence": 80}]},
        lambda request: one_concept(request) | {"contradictions": [{"concept_id": "NEW_0", "evidence": " "}]},
    ],
)
def test_a_failure_or_a_malformed_answer_leaves_the_episodes_pending(vault, stand_in, step):
    fill(vault)
    before = vault.files()
    stand_in.choose(**{"timeout": "200ms"} if step is HANG else {}).answer(step)
    with pytest.raises(RemindError, match=r"the model openai.*nothing was changed"):
        vault.memory.consolidate()
    assert vault.files() == before and len(episodes(vault, pending=True)) == 3


def test_the_batches_before_a_failure_are_kept(vault, stand_in):
    fill(vault, 27)
    stand_in.choose().answer(one_concept, Failure(500))
    result = vault.memory.consolidate()
    assert (result["episodes_processed"], result["pending"]) == (25, 2) and "HTTP 500" in result["warning"]


def test_a_batch_that_is_too_long_is_halved(vault, stand_in):
    fill(vault, 4)
    stand_in.choose().answer(Failure(400, "exceeds the context size"), one_concept)
    assert vault.memory.consolidate()["episodes_processed"] == 4
    assert [len(work_in(one)["episodes"]) for one in stand_in.requests] == [4, 2, 2]


def test_others_can_write_while_the_model_thinks_and_an_outdated_answer_is_dropped(vault, stand_in):
    first = fill(vault)[0]

    def meanwhile(request):
        with Memory(vault.root) as other:
            other.update_episode(first, content="Corrected")
        return one_concept(request)

    stand_in.choose().answer(meanwhile)
    assert vault.memory.consolidate()["pending"] == 3 and not concepts(vault)


def test_a_model_extracts_relations_once(vault, stand_in):
    one = keep(vault, "Tokens of the one are kept by the other", None, "module:auth", "tool:redis")
    assert vault.memory.extract_relations()["relations_found"] == 0
    relation = {"source": "module:auth", "target": "tool:redis", "type": "Stores in"}
    stand_in.choose().answer({"episodes": [{"id": one, "relations": [relation]}]})
    assert [vault.memory.extract_relations(force=force)["episodes_processed"] for force in (False, False, True)] == [
        1,
        0,
        1,
    ]
    assert vault.memory.inspect_entity("tool:redis")["relations"][0]["relation_type"] == "stores in"


def test_a_real_model_consolidates_and_triages(vault, llama):
    llama.choose(timeout="5m")
    # Unlike `remember`, this gives the same id, and so the same prompt, each time.
    fact = {"content": "Redis cache TTL is 300 seconds", "episode_type": "fact", "created_at": "2026-03-02T09:15"}
    vault.memory.import_memory({"episodes": [fact | {"entity_ids": ["tool:redis"]}]})
    result = vault.memory.consolidate(force=True)
    assert (result["thinker"][:7], result["episodes_processed"], result["pending"]) == ("openai:", 1, 0)
    assert any("Redis cache TTL is 300 seconds" in one["summary"] for one in concepts(vault).values())

    vault.configure(episodes={"auto_consolidate": False}).memory.ingest("We decided to ship on Friday.")
    assert "warning" not in (flushed := vault.memory.flush_ingest()) and flushed["buffered_characters"] == 0
