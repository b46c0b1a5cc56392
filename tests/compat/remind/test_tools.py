import json
import re

import pytest

from remind_ls import RemindError
from remind_ls.compat.remind.tools import TOOLS
from remind_ls.compat.remindb import tools as node_tools
from tests.support.remembered import SECRET, all_text, keep
from tests.support.vault import until


def id_in(text):
    return re.search(r"\b[0-9a-f]{12}\b", text)[0]


def test_every_tool_as_remind_calls_it(vault, agent):
    me, called = agent(), set()

    def call(tool, /, **arguments):
        called.add(tool)
        return me.call(tool, **arguments)

    reply = call(
        "remember",
        content="The queue uses Redis 7",
        episode_type="fact",
        entities="module:queue, tool:redis",
        metadata='{"a": 1}',
    )
    fact = id_in(reply)
    assert reply == f"Remembered as episode {fact}\n  Type: fact\n  Entities: module:queue, tool:redis"
    spec = id_in(
        call(
            "remember",
            content="Must retry",
            episode_type="spec",
            entities=["module:queue"],
            metadata={"status": "draft"},
        )
    )
    plan = id_in(call("remember", content="Move it", episode_type="plan", entities="", metadata=""))
    assert call("list_specs", status="draft") == f"[{spec}] (draft) Must retry (by agent tester)"
    assert "Move it" in call("list_plans")
    task = id_in(call("task_add", content="Drain", priority="p0", plan_id=plan, spec_ids=spec))
    assert (
        call("task_update_status", task_id=task, status="blocked", reason="no access")
        == f"Task {task} -> blocked (no access)"
    )
    listed = call("list_tasks", plan_id=plan, status="")
    assert listed.startswith(f"BLOCKED (1):\n  [{task}] (p0) Drain — blocked: no access (by agent tester")
    assert call("update_episode", episode_id=task, priority="p2") == f"Updated episode {task}\n  Changed: priority"
    assert call("entities", entity_type="module") == "module:queue (2 mentions)"
    assert "→ uses redis (50%)" in call("inspect_entity", entity_id="module:queue")

    assert "Episodes processed: 3" in call("consolidate")
    concept = id_in(next(line for line in call("inspect").split("\n") if "Queue" in line))
    assert call("update_concept", concept_id=concept, tags="a, b", relations="[]").endswith("Changed: tags, relations")
    assert "Tags: a, b" in call("inspect", concept_id=concept) and "(fact, ✓)" in call("inspect", show_episodes=True)
    assert re.search(
        r"• \[fact, \S+ \S+\] \(a=1\) The queue uses Redis 7.*RELEVANT MEMORY", call("recall", query="redis"), re.DOTALL
    )
    for kind, item in (("episode", fact), ("concept", concept)):
        assert call(f"delete_{kind}", **{f"{kind}_id": item}).startswith(f"Deleted {kind} {item}")
        assert f"[{item}]" in call("list_deleted", item_type=f"{kind}s")
        assert call(f"restore_{kind}", **{f"{kind}_id": item}) == f"Restored {kind} {item}."

    work = json.loads(call("pending_work"))
    answer = {"new_concepts": [{"title": "Broker", "summary": "It is Redis.", "source_episodes": [fact]}]}
    assert "Broker" in call("apply_consolidation", batch=work["batch"], answer=json.dumps(answer))
    assert vault.memory.snapshots()["snapshots"][0]["author"] == "agent tester"
    assert call("ingest", content="The port is 8080.").startswith("Buffered (17/4000 chars)")
    newer = id_in(call("flush_ingest"))
    assert newer in call("supersede", episode_id=fact, by=newer) and "Episodes:    5" in call("stats")
    assert called == {tool.name for tool in TOOLS} <= me.tools().keys()

    before = vault.files()
    assert "one of observation" in me.refused("remember", content="x", episode_type="idea")
    assert "not valid JSON" in me.refused("remember", content="x", metadata="{")
    assert "list_tasks lists the ids" in me.refused("task_update_status", task_id="nothing", status="done")
    assert vault.files() == before and not [name for name in me.tools() if "purge" in name]


def test_with_a_model_a_full_buffer_is_read_in_the_background(vault, agent, stand_in):
    vault.configure(episodes={"ingest_buffer_size": 20, "auto_consolidate": False})
    stand_in.choose().answer({"density": 1, "episodes": [{"content": "From the model", "type": "fact"}]})
    me = agent()
    assert "has started" in me.call("ingest", content="Exactly twenty chars")
    until(lambda: "From the model" in me.call("inspect", show_episodes=True))


def test_no_tool_shows_a_secret_or_a_private_episode(vault):
    public = keep(vault, f"Redis token is {SECRET}", "fact", metadata={"DB_PASSWORD": "hunter2222"})
    keep(vault, f"Redis needs {SECRET}", "task")
    vault.memory.delete_episode(keep(vault, f"Redis had {SECRET}"))
    vault.clock.seconds += 86400
    for kind in ("fact", "task", "spec", "plan"):
        private = vault.memory.remember(
            "Redis oncology result is 4", episode_type=kind, entities=["tool:redis", "subject:oncology"]
        )
    vault.memory.consolidate()
    vault.save({private["file"]: "---\nprivate: true\n---\n" + vault.read(private["file"])})
    vault.clock.seconds += 86400
    keep(vault, f"Redis key is {SECRET}", "fact")
    tools = {tool.name: tool for tool in (*TOOLS, *node_tools.TOOLS)}
    calls = [
        (name, {})
        for name in ("inspect", "entities", "list_tasks", "list_specs", "list_plans", "list_deleted", "pending_work")
    ]
    calls += [
        ("recall", {"query": "redis oncology"}),
        ("recall", {"entity": "redis"}),
        ("inspect", {"show_episodes": True}),
    ]
    calls += [
        ("inspect", {"concept_id": one["id"]})
        for one in vault.memory.list_concepts()["concepts"]
        if one["source_episodes"] == [public]
    ]
    calls += [("inspect_entity", {"entity_id": "redis"}), ("consolidate", {"force": True, "dry_run": True})]
    calls += [("MemorySearch", {"query": "redis result", "snippets": True}), ("MemoryTree", {})]
    for name, given in calls:
        text = tools[name].call(vault.workspace, given, offered=())
        assert not re.search(f"{SECRET[4:14]}|hunter2|oncology", text, re.IGNORECASE), (name, text)
    with pytest.raises(RemindError, match="not found"):
        tools["delete_episode"].call(vault.workspace, {"episode_id": private["id"]}, offered=())

    tools["remember"].call(vault.workspace, {"content": f"Another {SECRET}"}, offered=())
    assert "Another «redacted:" in all_text(vault)


def test_an_agent_cannot_remember_where_it_may_not_read(vault):
    vault.configure(agents={"exclude": ["memory/"]}).memory.compile()
    with pytest.raises(RemindError, match="covers memory/, so nothing was written"):
        TOOLS[0].call(vault.workspace, {"content": "Hello"}, offered=())
    assert not vault.files()
