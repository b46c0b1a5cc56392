"""Memory notes as a careless hand or a bad merge leaves them."""

import random
import re

import pytest

from tests.support.data import LONG_RUN
from tests.support.remembered import PIECES, edit, episodes, keep, redis_concept

SEEDS = range(30 if LONG_RUN else 2)
VALUES = ["null", "[]", "{}", "-1", "1e999", '"x"', "true", "[[1]]", '{"a": null}', "0000-00-00", "9999-12-31", ""]


def mangled(chance, text):
    for _ in range(chance.randrange(1, 5)):
        if chance.random() < 0.6:
            values = list(re.finditer(r'(?<=": )[^,}]+|(?<=: ).+|(?<=· )[^·^\n]+|\d{4}-\d\d-\d\d', text))
            start, end = chance.choice(values).span() if values else (0, 0)
            text = text[:start] + chance.choice(VALUES) + text[end:]
        else:
            start = chance.randrange(len(text) + 1)
            text = text[:start] + chance.choice(PIECES).replace("\0", "") + text[start + chance.choice([0, 1, 9]) :]
    return text


@pytest.mark.parametrize("seed", SEEDS)
def test_mangled_episodes_and_concepts_stop_no_verb_and_mend_with_their_text(vault, seed):
    chance, memory = random.Random(seed), vault.memory
    redis_concept(vault)
    keep(vault, "The Redis upgrade worked", "outcome", "tool:redis", metadata={"strategy": "wait", "result": "success"})
    memory.task_add("Upgrade Redis", depends_on=[memory.task_add("Back Redis up")["id"]])
    sound, before = vault.files(), episodes(vault).keys()
    for _ in range(40):
        vault.save({name: mangled(chance, data.decode()) for name, data in sound.items()})
        memory.recall("redis", peek=True)
        memory.list_tasks()
        memory.consolidate(force=True, dry_run=True)
        memory.export_memory()
    vault.save(sound)
    assert episodes(vault).keys() == before and memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("start", ["- **Fact:**\n  ", "", "```\n- **Fact:** "])
def test_a_fact_that_was_wrapped_or_reworded_around_does_not_stop_consolidation(vault, start):
    file = redis_concept(vault)["file"]
    edit(vault, file, "- **Fact:** ", start)
    keep(vault, "Redis runs on port 6380", "fact", "tool:redis")
    vault.memory.consolidate(force=True)
    assert (vault.read(file).count("TTL is 300 seconds"), vault.read(file).count("port 6380")) == (1, 1)


def test_a_fact_that_a_formatter_has_respelled_does_not_stop_consolidation(vault):
    keep(vault, "Redis is *never* restarted", "fact", "tool:redis")
    edit(vault, file := redis_concept(vault)["file"], "*never*", "_never_")
    keep(vault, "Redis runs on port 6380", "fact", "tool:redis")
    vault.memory.consolidate(force=True)
    assert "port 6380" in vault.read(file) and vault.read(file).count("restarted") == 1
