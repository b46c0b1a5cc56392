import json
import signal
import subprocess
import sys

import pytest

from remind_ls.episodes.triage import by_rule, chunks_of
from tests.support.chat import Failure
from tests.support.remembered import SECRET, all_text, concepts, episodes, redis_concept

TALK = """User: Hi there! How are you today?
Assistant: I'm doing well, thanks. Let me check the logs, because that may help.
User: OK, so the API rate limit is 100 requests per minute. We decided to use Postgres for billing.
I tried restarting the worker. That didn't help.
Assistant: Raising the pool size to 50 fixed the timeouts.
User: Great, thanks! I prefer short commit messages. Should we shard the orders table?"""


def test_triage_keeps_facts_decisions_and_actions_with_their_results():
    density, kept = by_rule(TALK)
    assert density == 0.7 and [(one.type, one.content) for one in kept] == [
        ("fact", "The API rate limit is 100 requests per minute."),
        ("decision", "We decided to use Postgres for billing."),
        ("outcome", "I tried restarting the worker. That didn't help."),
        ("outcome", "Raising the pool size to 50 fixed the timeouts."),
        ("preference", "I prefer short commit messages."),
        ("question", "Should we shard the orders table?"),
    ]
    assert kept[2].metadata == {"strategy": "restarting the worker", "result": "failure", "prediction_error": "low"}


@pytest.mark.parametrize("size", [1, 50, 400])
def test_chunks_keep_to_the_size_and_lose_nothing(size):
    words = [f"w{number}{'.' * (number % 5 == 0)}" for number in range(600)]
    chunks = list(chunks_of(" ".join(words), size))
    assert max(map(len, chunks)) <= size
    assert (
        set(words) <= {word for chunk in chunks for word in chunk.split()}
        if size > 1
        else "".join(chunks) == " ".join(words)
    )


def test_text_waits_until_the_buffer_is_full_and_is_then_remembered_once(vault):
    vault.configure(episodes={"ingest_buffer_size": 400})
    assert vault.memory.ingest("Hello!") == {
        "ids": [],
        "flushed_characters": 0,
        "buffered_characters": 6,
        "buffer_size": 400,
    }
    ids = vault.memory.ingest(f"{TALK}\nThe token is {SECRET} for 30 days.", source="standup")["ids"]
    assert len(ids) == 7 and {(one["metadata"]["source"], one["consolidated"]) for one in episodes(vault).values()} == {
        ("standup", True)
    }
    assert "Restarting the worker" in concepts(vault) and SECRET not in all_text(vault)
    vault.memory.ingest(TALK)
    assert vault.memory.flush_ingest()["ids"] == []


def test_filler_is_dropped_but_stays_searchable_as_a_message(vault):
    vault.memory.ingest("Good morning! Lovely weather, isn't it? See you later.")
    assert (vault.memory.flush_ingest()["ids"], vault.files()) == ([], {})
    assert len(vault.memory.session_search("weather")["results"]) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_the_buffer_outlasts_a_crash(vault):
    script = "import os, remind_ls; remind_ls.Memory('.').ingest('The port is 8080.'); os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script], cwd=vault.root, check=False).returncode == -signal.SIGKILL
    assert vault.memory.end_session()["episodes_processed"] == 1
    assert concepts(vault)["Port"]["summary"] == "The port is 8080."


def test_a_model_triages_knowing_what_is_remembered(vault, stand_in):
    redis_concept(vault.configure(episodes={"auto_consolidate": False}))
    kept = [{"content": "Redis moves to Valkey", "type": "decision", "entities": ["tool:valkey"]}]
    stand_in.choose().answer({"density": 0.3, "episodes": kept}, {"density": 0.9, "episodes": kept})
    for expected in (0, 1):
        vault.memory.ingest("Blah about the Redis cache")
        assert len(ids := vault.memory.flush_ingest()["ids"]) == expected
    assert episodes(vault)[ids[0]]["metadata"] == {"source": "conversation", "triage_density": 0.9}
    assert "300 seconds" in json.loads(stand_in.requests[0].body["messages"][-1]["content"])["already_known"][0]


@pytest.mark.parametrize(
    ("text", "kind"), [("The port is 8080.", "fact"), ("Nothing that a rule would notice", "observation")]
)
def test_when_the_model_fails_nothing_is_lost(vault, stand_in, text, kind):
    stand_in.choose().answer(Failure(500))
    vault.memory.ingest(text)
    assert "without the model" in vault.memory.flush_ingest()["warning"]
    assert [(one["content"], one["episode_type"]) for one in episodes(vault, pending=True).values()] == [(text, kind)]


def test_between_people_greetings_are_dropped_and_news_keeps_its_speaker():
    talk = """Ana: Hey Ben! That's great, Ben.
Ben: Thanks, Ana! I adopted a greyhound named Rex last week. Wow, Ana, that must have been fun.
Ana: The release is on March 3. It takes about 40 minutes. Result: 14 passed."""
    assert [(one.type, one.content) for one in by_rule(talk).kept] == [
        ("observation", "Ben: I adopted a greyhound named Rex last week."),
        ("fact", "The release is on March 3. It takes about 40 minutes."),
    ]
