import json

import pytest

from remind_ls import UsageError
from remind_ls.compat.remind import replies
from remind_ls.episodes.recall import recall
from remind_ls.syntax.memory_notes.episodes import TYPES
from remind_ls.verbs.session import Session
from tests.support.remembered import concepts, keep, redis_concept


def lone_concept(vault, text, *entities):
    vault.clock.seconds += 86400
    keep(vault, text, "fact", *entities)
    return vault.memory.consolidate(force=True)["created_concept_ids"][0]


def test_recall_gives_episodes_and_concepts_and_no_ordinary_note(vault):
    vault.write({"a.md": "The cache TTL is a setting.\n"})
    concept = redis_concept(vault)
    result = vault.memory.recall("how long is the cache TTL?", episode_k=1)
    assert [one["content"] for one in result["episodes"]] == ["Redis cache TTL is 300 seconds"]
    assert [(one["id"], one["source"]) for one in result["concepts"]] == [(concept["id"], "search")]
    assert vault.memory.recall("cache", episode_k=0)["episodes"] == []
    assert replies.recalled(vault.memory.recall("giraffe")) == "(No relevant memories found)"
    with pytest.raises(UsageError, match="a query or an entity"):
        vault.memory.recall(" ")


def test_activation_spreads_for_two_hops_by_the_relations_weights(vault):
    ids = [lone_concept(vault, f"The {name} is 1") for name in ("alpha", "beta", "gamma", "delta")]
    for source, target in zip(ids, [*ids[1:], ids[0]], strict=True):
        vault.memory.update_concept(
            source, confidence=1, relations=[{"type": "implies", "target_id": target, "strength": 1}]
        )
    found = vault.memory.recall("alpha", k=9)["concepts"]
    assert [(one["id"], one["source"], one["hops"]) for one in found] == [
        (ids[0], "search", 0),
        (ids[1], "association", 1),
        (ids[2], "association", 2),
    ]
    assert [one["activation"] for one in found] == pytest.approx([1, 0.45, 0.45 * 0.9 * 0.25], abs=1e-3)


def test_an_entity_in_the_query_brings_what_does_not_name_it(vault):
    concept = lone_concept(vault, "Entries last 300 seconds", "tool:Varnish")
    result = vault.memory.recall("tell me about varnish")
    assert [(one["id"], one["source"]) for one in result["concepts"]] == [(concept, "entity")]
    assert "MATCHED ENTITIES:\n\n[tool:varnish] Varnish\n  [FACTS]\n    • [fact, " in replies.recalled(result)


def test_recall_by_entity_has_every_type(vault):
    for kind in TYPES:
        keep(vault, f"A {kind}", kind, "module:auth")
    text = replies.recalled(vault.memory.recall("ignored", entity="module:auth"))
    assert text.startswith("MEMORY ABOUT: auth") and all(f"A {kind}" in text for kind in TYPES)
    assert replies.recalled(vault.memory.recall(entity="tool:x")) == "(No memories about tool:x)"


def test_context_decides_between_equals(vault):
    for place in ("north", "south"):
        vault.clock.seconds += 86400
        keep(vault, f"Frost hit the {place} bed")
    for place in ("north", "south"):
        assert place in vault.memory.recall("frost", context=place)["episodes"][0]["content"]


def test_an_overtaken_fact_is_marked_and_never_leads(vault):
    old, new = keep(vault, "Cache TTL is 300 seconds", "fact"), keep(vault, "The cache TTL is now 600 seconds", "fact")
    found = vault.memory.recall("cache TTL 300")["episodes"]
    assert [(one["id"], one.get("contradicted_by")) for one in found] == [(new, None), (old, new)]


def test_a_contradiction_between_concepts_shows_on_both(vault):
    one, other = lone_concept(vault, "The alpha is 1"), lone_concept(vault, "The beta is 2")
    vault.memory.update_concept(one, relations=[{"type": "contradicts", "target_id": other}])
    for query, title in (("alpha", "Beta"), ("beta", "Alpha")):
        assert f"Contradictions: {title}" in replies.recalled(vault.memory.recall(query, k=1))


@pytest.mark.parametrize("budget", [30, 120, 400, None])
def test_the_whole_reply_keeps_to_the_budget(vault, budget):
    keep(vault, "Padding comes first. " * 2000 + "The Redis password rotates monthly.", "fact", "tool:redis")
    for number in range(12):
        keep(vault, f"Redis shard {number} holds the sessions of region {number}")
    vault.memory.consolidate()
    count = vault.workspace.tokens.count
    text = replies.recalled(recall(Session(vault.workspace, wording=replies.recalled), "redis password", budget=budget))
    assert count(text) <= (budget or 2000)
    assert "rotates monthly" in text if budget != 30 else "left out by the budget" in text
    assert count(json.dumps(vault.memory.recall("redis", budget=500), ensure_ascii=False)) <= 500


def test_unused_concepts_fade_and_use_brings_them_back(vault):
    vault.configure(episodes={"decay": {"decay_interval": 2, "decay_rate": 0.5}})
    lone_concept(vault, "The alpha is 1")
    lone_concept(vault, "The beta is 2")
    fresh = vault.memory.recall("beta", peek=True)["concepts"][0]["activation"]
    for _ in range(4):
        vault.memory.recall("alpha")
    assert {title: (one["decay_factor"], one["access_count"]) for title, one in concepts(vault).items()} == {
        "Alpha": (1, 4),
        "Beta": (0, 0),
    }
    series = [vault.memory.recall("beta")["concepts"][0]["activation"] for _ in range(12)]
    assert series == sorted(series) and series[0] < fresh / 2 and series[-1] == fresh


def test_recall_warms_what_it_returns_unless_it_peeks(vault):
    keep(vault, "Frost came")
    cold = vault.temperature("Frost came")
    vault.memory.recall("frost", peek=True)
    assert vault.temperature("Frost came") == cold
    vault.memory.recall("frost")
    assert vault.temperature("Frost came") > cold


def test_a_neighbour_comes_along_only_if_it_bears_on_the_match(vault):
    for text in ("Invoices round VAT per line", "The rate limit is 100", "Refresh tokens live in a cookie"):
        keep(vault, text)
    vault.clock.seconds += 86400
    for text in ("Ann: Which port does the proxy take?", "Bob: 8443"):
        keep(vault, text)
    found = vault.memory.recall("what is the rate limit?")["episodes"]
    assert [one["content"] for one in found] == ["The rate limit is 100"]
    assert "Bob: 8443" in [one["content"] for one in vault.memory.recall("what is the proxy port?")["episodes"]]


def test_an_outcome_takes_one_place_among_the_concepts(vault):
    keep(vault, "Raising the pool size fixed the checkout timeouts", "outcome")
    assert vault.memory.consolidate(force=True)["concepts_created"] == 2
    assert len(vault.memory.recall("pool size timeouts")["concepts"]) == 1
