import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from remind_ls import Memory, UsageError
from remind_ls.english.claims import claim_in, disagree
from tests.support.remembered import PIECES, SECRET, all_text, concepts, edit, episodes, keep, redis_concept


def test_episodes_on_one_subject_become_a_note_that_links_to_them(vault):
    keep(vault, "Had lunch")
    concept = redis_concept(vault)
    assert concept["summary"].split("\n") == [
        "Redis cache TTL is 300 seconds",
        "Use Redis for sessions because it is already running",
        "Redis memory spikes at night",
    ]
    assert list(concepts(vault)) == ["Redis"] and all(one["consolidated"] for one in episodes(vault).values())
    source = episodes(vault)[concept["source_episodes"][0]]
    assert [one["file"] for one in vault.memory.related(source["node_id"], direction="in")["nodes"]] == [
        concept["file"]
    ]
    assert vault.memory.check()["problems"] == []


def test_a_later_episode_extends_a_concept_or_joins_one_that_was_alone(vault):
    keep(vault, "The greenhouse gets too warm by noon")
    before = redis_concept(vault)
    keep(vault, "Redis evicts the oldest keys first")
    keep(vault, "The greenhouse needs a second vent")
    result = vault.memory.consolidate(force=True)
    assert (result["updated_concept_ids"], result["concepts_created"]) == ([before["id"]], 1)
    assert concepts(vault)["Redis"]["confidence"] > before["confidence"]
    assert concepts(vault)["Greenhouse"]["instance_count"] == 2


def test_fewer_than_three_wait_and_a_preview_writes_nothing(vault):
    keep(vault, "The port is 80", "fact")
    before = vault.files()
    assert [vault.memory.consolidate()[key] for key in ("episodes_processed", "pending", "snapshot_id")] == [0, 1, None]
    assert "+- **Fact:** The port is 80" in vault.memory.consolidate(force=True, dry_run=True)["diff"]
    assert vault.files() == before


def test_a_run_is_one_snapshot_that_can_be_reverted(vault):
    keep(vault, "Had lunch")
    redis_concept(vault)
    latest = vault.memory.snapshots()["snapshots"][0]
    assert latest["message"] == "consolidate: 4 episodes, built-in"
    vault.memory.revert(latest["id"])
    assert not concepts(vault) and len(episodes(vault, pending=True)) == 4


def test_runs_take_turns(vault):
    for number in range(30):
        keep(vault, f"Redis shard {number} is busy")

    def run(_):
        with Memory(vault.root) as memory:
            return memory.consolidate()["episodes_processed"]

    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(run, range(3))) == [0, 0, 30]


@pytest.mark.parametrize(
    "fact",
    [
        "a\n\n```\nb = 1",
        "x <b>y</b> <br> &#10; `z",
        "- [ ] # [[a|2020-01-01]]",
        "p --> q ^abcdefghijkl",
        "long " * 900 + "end",
        "北京是首都",
    ],
)
def test_a_fact_is_kept_word_for_word(vault, fact):
    keep(vault, fact, "fact")
    vault.memory.consolidate(force=True)
    assert [one["summary"] for one in concepts(vault).values()] == [fact]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Redis cache TTL is 300 seconds", "The Redis cache TTL is now 600 seconds", True),
        (
            "The API rate limit is 100 requests per minute",
            "The API rate limit was raised to 500 requests per minute",
            True,
        ),
        ("The backup runs at 02:00 UTC. It takes 40 minutes.", "The backup runs at 03:00 UTC.", True),
        ("Dana lives in Berlin", "Dana lives in Lisbon", True),
        ("The launch date is March 3", "The launch date is May 3", True),
        ("Caching is enabled in staging", "Caching is disabled in staging", True),
        ("The database is Postgres", "The database is MySQL", True),
        ("Sessions are stored in Redis", "Sessions are stored in Postgres", True),
        ("Marco owns the billing service", "Priya owns the billing service.", True),
        ("The admin panel is public", "The admin panel is now private", True),
        ("The default branch is master", "The default branch is main", True),
        ("Debug mode is enabled", "Debug mode is disabled", True),
        ("The log level is debug in staging", "The log level is warning in production", False),
        ("The admin panel is slow", "The admin panel is ugly", False),
        ("The admin panel is public", "The admin panel is not private", False),
        ("Marco owns the billing service", "Priya owns the search service", False),
        ("Cache TTL is 300 seconds", "Cache TTL is 5 minutes", False),
        ("Postgres runs on port 5433 in staging", "Postgres runs on port 5432 in production", False),
        ("The read timeout is 5 s", "The write timeout is 9 s", False),
        ("The service uses Redis", "The service uses Kafka", False),
    ],
)
def test_which_facts_disagree(old, new, expected):
    assert disagree(claim_in(old), claim_in(new)) == expected


def test_a_newer_fact_stands_beside_the_older_and_can_supersede_it(vault):
    before = redis_concept(vault)
    old, new = before["source_episodes"][0], keep(vault, "Redis cache TTL is 600 seconds", "fact")
    (found,) = vault.memory.consolidate(force=True)["contradiction_details"]
    assert (found["concept_id"], found["older_id"], found["newer_id"]) == (before["id"], old, new)
    assert (
        "600 seconds\nContradicts earlier: Redis cache TTL is 300 seconds"
        in (doubted := concepts(vault)["Redis"])["summary"]
    )
    keep(vault, "Redis is fast")
    assert vault.memory.consolidate(force=True)["contradictions_found"] == 0, "it is reported once"
    vault.memory.supersede(old, new)
    after = concepts(vault)["Redis"]
    assert "Superseded: Redis cache TTL is 300" in after["summary"] and not after["contradictions"]
    assert doubted["confidence"] < before["confidence"] <= after["confidence"]
    with pytest.raises(UsageError, match="superseded itself"):
        vault.memory.supersede(new, old)


def test_an_outcome_is_a_cause_and_a_reversed_one_a_contradiction(vault):
    for text, result in (("Checkout timeouts stopped", "success"), ("The database ran out of memory", "failure")):
        keep(vault, text, "outcome", metadata={"strategy": "raise the pool size", "result": result})
        vault.memory.consolidate(force=True)
    links = {
        (title, one["type"], one["target_title"])
        for title, concept in concepts(vault).items()
        for one in concept["relations"]
    }
    assert links == {
        ("Raise the pool size", "causes", "Checkout timeouts stopped"),
        ("Raise the pool size", "causes", "The database ran out of memory"),
        ("The database ran out of memory", "contradicts", "Checkout timeouts stopped"),
    }


def test_conditions_and_exceptions_are_read_from_the_words(vault):
    keep(vault, "Queue retries stop after 7 attempts in production, except for billing jobs", "fact")
    vault.memory.consolidate(force=True)
    (concept,) = concepts(vault).values()
    assert (concept["title"], concept["conditions"], concept["exceptions"]) == (
        "Queue retries",
        "production",
        ["billing jobs"],
    )


def test_what_a_person_wrote_in_a_concept_stays(vault):
    concept = redis_concept(vault)
    edit(vault, concept["file"], "# Redis\n", "# Our cache\n\nAsk ops first.\n")
    edit(vault, concept["file"], "spikes at night", "spikes at night (the report job)")
    edit(vault, concept["file"], "<!-- remind", "## Mine\n\n---\n\n- a point\n\n<!-- remind")
    keep(vault, "Redis evicts the oldest keys first")
    vault.memory.consolidate(force=True)
    vault.memory.reconsolidate()
    for source in concept["source_episodes"]:
        vault.memory.delete_episode(source)
    text = vault.read(concept["file"])
    for part in ("# Our cache\n\nAsk ops first.\n", "(the report job)", "## Mine\n\n---\n\n- a point\n", "oldest keys"):
        assert text.count(part) == 1
    assert "300 seconds" not in text and list(concepts(vault)) == ["Our cache"]


def test_what_update_concept_sets_stays(vault):
    redis, _ = redis_concept(vault)["id"], keep(vault, "The port is 80", "fact")
    (port,) = vault.memory.consolidate(force=True)["created_concept_ids"]
    given = {
        "title": "Cache",
        "summary": "Our hot store.",
        "confidence": 0.4,
        "conditions": "production",
        "exceptions": ["tests"],
    }
    vault.memory.update_concept(
        redis, **given, tags=["infra"], relations=[{"type": "part_of", "target_id": port, "strength": 0.9}]
    )
    keep(vault, "Redis evicts the oldest keys first")
    vault.memory.consolidate(force=True)
    concept = concepts(vault)["Cache"]
    assert {key: concept[key] for key in given} == given and list(concept["tags"]) == ["infra"]
    assert [(one["type"], one["target_id"], one["strength"]) for one in concept["relations"]] == [
        ("part_of", port, 0.9)
    ]
    assert vault.memory.recall("hot store")["concepts"][0]["id"] == redis
    with pytest.raises(UsageError, match="one of implies, specializes"):
        vault.memory.update_concept(redis, relations=[{"type": "likes", "target_id": port}])


def test_an_episode_that_is_edited_by_hand_is_followed(vault):
    concept = redis_concept(vault)
    edit(vault, episodes(vault)[concept["source_episodes"][0]]["file"], "300 seconds", "45 seconds")
    assert "300 seconds" not in concepts(vault)["Redis"]["summary"]
    assert vault.memory.consolidate()["updated_concept_ids"] == [concept["id"]]
    assert "45 seconds" in vault.read(concept["file"]) and "300 seconds" not in all_text(vault)


def test_reconsolidating_builds_everything_anew(vault):
    keep(vault, "Had lunch")
    before = redis_concept(vault)
    result = vault.memory.reconsolidate()
    assert [result[key] for key in ("episodes_processed", "concepts_created", "concepts_removed", "pending")] == [
        4,
        1,
        1,
        0,
    ]
    assert concepts(vault)["Redis"]["summary"] == before["summary"]


def test_a_private_episode_reaches_no_concept_and_a_secret_no_title(vault):
    private = vault.memory.remember("The diagnosis is 42", episode_type="fact")["file"]
    vault.save({private: "---\nprivate: true\n---\n" + vault.read(private)})
    vault.clock.seconds += 86400
    keep(vault, f"{SECRET} is the token", "fact")
    assert vault.memory.consolidate(force=True)["concepts_created"] == 1
    assert [path for path, data in vault.files().items() if b"diagnosis" in data] == [private]
    assert SECRET[4:12].lower() not in str([*vault.files(), *concepts(vault)]).lower()


def test_no_text_can_forge_a_line_of_a_concept_or_hold_up_a_run(vault):
    chance = random.Random(1)
    pieces = (
        *PIECES,
        "[[a#^cccccccccccc|2020-01-01]]",
        "**Except:** ",
        " is 5",
        "I tried ",
        " but it failed",
        "Dana: I ",
    )
    texts = ["".join(chance.choices(pieces, k=chance.randrange(1, 7))) for _ in range(240)]
    given = [
        {"content": text, "episode_type": chance.choice(["fact", "fact", None, "outcome", "decision"])}
        for text in texts
        if text.strip()
    ]
    vault.memory.import_memory({"episodes": given})
    assert vault.memory.consolidate()["pending"] == 0
    known, made = episodes(vault), vault.memory.list_concepts(limit=1000)["concepts"]
    said = {source: line["text"] for one in made for line in one["statements"] for source in line["episode_ids"]}
    assert said.keys() <= known.keys()
    assert [
        one["content"]
        for key, one in known.items()
        if one["episode_type"] == "fact" and said[key] != one["content"].strip()
    ] == []
    assert vault.memory.reconsolidate()["concepts_removed"] == len(made), "each line is recognised as the memory's own"


@pytest.mark.parametrize(
    ("kind", "old", "new", "expected"),
    [
        ("decision", "We decided to use Stripe for payments", "Use Adyen for payments because it is cheaper", 1),
        ("decision", "Use Stripe for payments", "Use Adyen for refunds", 0),
        ("fact", "The database is Stripe", "The database is Adyen", 1),
        ("fact", "The fee is 3%", "The fee is 2%", 0),
    ],
)
def test_a_later_choice_contradicts_an_earlier_one_whatever_its_entity(vault, kind, old, new, expected):
    for text, entity in ((old, "tool:stripe"), (new, "tool:adyen")):
        keep(vault, text, kind, entity)
        result = vault.memory.consolidate(force=True)
    assert result["contradictions_found"] == expected


def test_titles_are_whole_and_name_what_the_statements_share(vault):
    keep(vault, "Backups run daily at 02:00 UTC", "fact")
    keep(vault, "The refund test fails near midnight UTC")
    keep(vault, "Restoring the dump took an hour and worked", "outcome")
    for text in ("The API rate limit is 9", "The API rate limit is 5", "API errors are JSON"):
        keep(vault, text, "fact", "module:API")
    vault.memory.consolidate()
    assert sorted(concepts(vault)) == [
        "API",
        "Backups",
        *(f"Restoring the dump took an hour{end}" for end in ("", ": worked")),
    ]


def test_an_exception_among_several_statements_names_its_rule(vault):
    keep(vault, "Tokens expire after 15 minutes", "fact", "module:auth")
    keep(vault, "Login locks after 5 tries, except for SSO accounts", "spec", "module:auth")
    vault.memory.consolidate(force=True)
    assert concepts(vault)["Auth"]["exceptions"] == ["SSO accounts (Login locks after 5 tries)"]


@pytest.mark.parametrize("own", ["aliases: [cache]", "tags: [infra]", "# ask ops"])
def test_a_persons_front_matter_keeps_a_concept(vault, own):
    concept = redis_concept(vault)
    edit(vault, concept["file"], "\n---\n", f"\n{own}\n---\n")
    vault.memory.reconsolidate()
    for source in concept["source_episodes"]:
        vault.memory.delete_episode(source)
    assert f"\n{own}\n" in vault.read(concept["file"])


@pytest.mark.parametrize(("old", "new"), [("\n- ", "\n-   "), ("**", "__"), ("\n- ", "\n-\xa0")])
def test_a_formatter_changes_nothing_about_a_concept(vault, old, new):
    keep(vault, "Raising the pool size fixed the checkout timeouts", "outcome")
    vault.memory.consolidate(force=True)
    before = concepts(vault)["Raising the pool size"]
    edit(vault, before["file"], old, new)
    vault.memory.update_concept(before["id"], confidence=0.9)
    after = concepts(vault)["Raising the pool size"]
    assert (after["summary"], after["relations"]) == (before["summary"], before["relations"])
