"""An agent removes the pins and edges of agents, and not those of the person."""

import json
import sqlite3
from contextlib import closing
from functools import partial

import pytest

from remind_ls import RemindError
from remind_ls.store.schema import MIGRATIONS
from tests.support.seen import as_agent

EDGE = {"source_id": "a.md:1", "target_id": "b.md:1"}


@pytest.fixture
def agent(vault):
    vault.save({"a.md": "One\n\nTwo\n\nThree\n", "b.md": "Other\n"})
    return partial(as_agent, vault.workspace)


@pytest.fixture(params=["block", "personal entry"])
def item(request, vault, agent):
    if request.param == "block":
        return "a.md:1"
    vault.memory.memory("add", "user", "Prefers short answers")
    return vault.memory.search("short in:personal")["hits"][0]["id"]


def refused():
    return pytest.raises(RemindError, match=r"the user made this .* needs the setting agents\.edit_notes")


def test_a_pin_is_the_persons_once_they_have_set_it(vault, agent, item):
    agent("pin", node_id=item)
    assert not agent("unpin", node_id=item)["pinned"]
    agent("pin", node_id=item)
    vault.memory.pin(item)
    agent("pin", node_id=item)
    with refused():
        agent("unpin", node_id=item)
    assert vault.memory.fetch(item)["nodes"][0]["pinned"]


def test_an_agent_takes_back_only_its_own_part_of_a_pinned_note(vault, agent):
    vault.memory.pin("a.md:3", temperature=0.9)
    with refused():
        agent("pin", node_id="a.md:3", temperature=0.1)
    agent("pin", node_id="a.md")
    agent("unpin", node_id="a.md")
    assert [node["label"] for node in vault.memory.fetch("a.md")["nodes"] if node["pinned"]] == ["Two"]
    with refused():
        agent("unpin", node_id="a.md")


def test_a_pin_from_the_pinned_file_is_the_persons(vault, agent):
    vault.save({".remindb/pinned": "c.md\n"})
    vault.workspace.reload_settings()
    vault.save({"c.md": "Rule\n"})
    with refused():
        agent("unpin", node_id="c.md:1")


def test_an_edge_stays_the_persons(vault, agent):
    agent("relate", **EDGE)
    agent("relate", **EDGE, weight=3)
    assert agent("unrelate", **EDGE)["removed"] == 1
    vault.memory.relate(**EDGE, weight=2)
    agent("relate", **EDGE, weight=2)
    with refused():
        agent("relate", **EDGE, weight=0.1)
    with refused():
        agent("unrelate", **EDGE)
    assert [node["weight"] for node in vault.memory.related("a.md:1")["nodes"]] == [2]
    assert vault.memory.unrelate(**EDGE)["removed"] == 1


def test_with_edit_notes_an_agent_removes_the_persons_too(vault, agent, item):
    vault.memory.pin(item)
    vault.memory.relate(**EDGE)
    (vault.workspace.home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    assert not agent("unpin", node_id=item)["pinned"]
    assert agent("unrelate", **EDGE)["removed"] == 1


def test_a_pin_from_the_first_release_stays_removable():
    with closing(sqlite3.connect(":memory:")) as db:
        for number, step in enumerate(MIGRATIONS):
            for statement in step:
                db.execute(statement) if isinstance(statement, str) else statement(db)
            if number == 0:
                db.execute("INSERT INTO entries VALUES ('user', 'Likes tea', 0, 1, 0, 1, NULL, 0)")
        assert db.execute("SELECT agent_may_unpin FROM entries").fetchall() == [(1,)]
