"""The MCP server's tools, resources, flags and environment, as an agent's client meets them."""

import os
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.releases.manual.shapes import Keep, Some, Text, check, fields, filled
from tests.support.agent import serve_command
from tests.support.vault import until

KEY = "AKIA" + "Q" * 16
# Each tool, with its arguments.
TOOLS = {
    "MemoryTree": "root file depth budget",
    "MemorySearch": "query budget limit peek rerank snippets",
    "MemoryFetch": "anchor budget depth",
    "MemoryFetchBatch": "node_ids budget",
    "MemoryRelated": "anchor direction depth budget weight_min",
    "MemoryStats": "",
    "MemoryDelta": "since_snapshot limit budget",
    "MemoryDiff": "from_snapshot_id to_snapshot_id budget",
    "MemoryHistory": "anchor depth",
    "MemoryRollback": "snapshot_id file node_id dry_run drop_after force",
    "MemoryWrite": "payload anchor apply",
    "MemorySummarize": "node_id summary apply temperature dry_run",
    "MemoryForget": "node_id mode apply",
    "MemoryRelate": "source_id target_id target_label target_source weight",
    "MemoryUnrelate": "source_id target_id target_label target_source",
    "MemoryPin": "node_id temperature",
    "MemoryUnpin": "node_id",
    "MemoryCompile": "path message",
    "MemoryMove": "source destination dry_run",
    "remember": "content episode_type entities metadata confidence",
    "recall": "query k episode_k context entity budget",
    "ingest": "content source",
    "flush_ingest": "",
    "inspect": "concept_id show_episodes limit start_date end_date",
    "stats": "",
    "entities": "entity_type limit",
    "inspect_entity": "entity_id show_relations limit",
    "update_episode": "episode_id content episode_type entities metadata plan_id spec_ids depends_on priority",
    "supersede": "episode_id by",
    "delete_episode": "episode_id",
    "restore_episode": "episode_id",
    "list_deleted": "item_type limit",
    "consolidate": "force dry_run",
    "pending_work": "limit",
    "apply_consolidation": "batch answer dry_run",
    "update_concept": "concept_id title summary confidence conditions exceptions tags relations",
    "delete_concept": "concept_id",
    "restore_concept": "concept_id",
    "task_add": "content entities priority plan_id spec_ids depends_on",
    "task_update_status": "task_id status reason",
    "list_tasks": "status entity plan_id include_done ready notes limit",
    "list_specs": "entity status limit",
    "list_plans": "entity status limit",
    "memory": "action target content old_text",
    "session_search": "query limit",
    "record_message": "role content conversation",
}
READ = "MemoryTree MemorySearch MemoryFetch MemoryFetchBatch MemoryRelated MemoryStats"
HISTORY = "MemoryDelta MemoryDiff MemoryHistory MemoryRollback"
WRITE = "MemoryWrite MemorySummarize MemoryForget MemoryRelate MemoryUnrelate MemoryPin MemoryUnpin MemoryCompile"
# A value of --tools, tools that it offers, and tools that it does not.
SELECTIONS = [
    ("read,history,MemoryPin", f"{READ} {HISTORY} MemoryPin", "MemoryUnpin remember memory"),
    ("nodes", f"{READ} {HISTORY} {WRITE}", "MemoryMove remember memory"),
    ("write,episodes,tasks", f"{WRITE} remember recall task_add list_tasks", "MemoryTree consolidate memory"),
    ("concepts,personal", "consolidate update_concept memory session_search record_message", "remember task_add"),
]

HIT = r"^\[text\] Water the tomatoes.* \(id=(?P<water>\w{11}) file=tomatoes.md score=[\d.]+ temp=0.50 tok=\d+ line=3\)"
ANSWER = '{"new_concepts": [{"temp_id": "NEW_0", "title": "Bees", "summary": "Hives.", "source_episodes": ["$fact"]}]}'


def new_id(name):
    return rf"\b(?P<{name}>[0-9a-f]{{12}})\b"


# A tool, its arguments, and a pattern of its reply.
CALLS = [
    ("MemorySearch", {"query": "water tomatoes", "peek": True}, HIT),
    ("MemorySearch", {"query": "worms", "snippets": True}, "damp cardboard"),
    ("MemoryTree", {"budget": 60}, r"\nnote: "),
    ("MemoryTree", {"file": "compost.md"}, "Compost.*Worms"),
    ("MemoryFetch", {"anchor": "$water"}, "early in the morning.*# Tomatoes"),
    ("MemoryFetchBatch", {"node_ids": ["compost.md:3", "00000000000"]}, "Turn the heap.*00000000000"),
    ("MemoryRelate", {"source_id": "$water", "target_id": "winter.md:3"}, ""),
    ("MemoryRelated", {"anchor": "$water"}, "winter.md"),
    ("MemoryUnrelate", {"source_id": "$water", "target_id": "winter.md:3"}, ""),
    ("MemoryPin", {"node_id": "$water"}, ""),
    ("MemorySearch", {"query": "is:pinned"}, "$water"),
    ("MemoryUnpin", {"node_id": "$water"}, ""),
    ("MemoryStats", {}, r"\d"),
    ("MemoryCompile", {}, ""),
    ("MemoryWrite", {"payload": "Water at dusk.", "anchor": "$water", "apply": True}, "$water"),
    ("MemoryDelta", {"since_snapshot": 1}, "$water"),
    ("MemoryDiff", {"from_snapshot_id": 1, "to_snapshot_id": 2}, "morning.*dusk"),
    ("MemoryHistory", {"anchor": "$water"}, "dusk"),
    ("MemoryRollback", {"snapshot_id": 1}, ""),
    ("MemoryFetch", {"anchor": "$water"}, "morning"),
    ("MemorySummarize", {"node_id": "$water", "summary": "Water early."}, ""),
    ("MemoryForget", {"node_id": "tomatoes.md:5"}, ""),
    ("MemoryFetch", {"anchor": "tomatoes.md:1"}, r"^(?!.*June).*Water early\."),
    ("MemoryMove", {"source": "compost.md", "destination": "heap.md"}, "heap.md"),
    ("MemoryWrite", {"payload": "The gate sticks."}, "memory/notes/"),
    (
        "remember",
        {"content": "We keep two hives", "entities": "subject:bees,person:dana", "metadata": '{"by": "me"}'},
        new_id("fact"),
    ),
    ("update_episode", {"episode_id": "$fact", "episode_type": "fact"}, "$fact"),
    ("recall", {"query": "hives"}, "We keep two hives"),
    ("entities", {}, "person:dana"),
    ("inspect_entity", {"entity_id": "subject:bees"}, "two hives"),
    ("inspect", {"show_episodes": True}, "two hives"),
    ("pending_work", {}, r'"batch": "(?P<batch>[^"]+)"'),
    ("apply_consolidation", {"batch": "$batch", "answer": ANSWER}, ""),
    ("inspect", {}, new_id("concept")),
    ("update_concept", {"concept_id": "$concept", "title": "Apiary"}, ""),
    ("inspect", {"concept_id": "$concept"}, "Apiary"),
    ("delete_concept", {"concept_id": "$concept"}, ""),
    ("list_deleted", {}, "$concept"),
    ("restore_concept", {"concept_id": "$concept"}, "$concept"),
    ("remember", {"content": "Hives face south", "episode_type": "spec"}, new_id("spec")),
    ("remember", {"content": "Move the hives", "episode_type": "plan"}, new_id("plan")),
    ("list_specs", {}, "face south"),
    ("list_plans", {}, "Move the hives"),
    ("supersede", {"episode_id": "$fact", "by": "$spec"}, "$fact"),
    ("task_add", {"content": "Buy a stand", "plan_id": "$plan", "spec_ids": "$spec"}, new_id("task")),
    ("task_update_status", {"task_id": "$task", "status": "in_progress"}, "$task"),
    ("list_tasks", {"status": "in_progress"}, "Buy a stand"),
    ("delete_episode", {"episode_id": "$task"}, ""),
    ("list_deleted", {}, "$task"),
    ("restore_episode", {"episode_id": "$task"}, "$task"),
    ("consolidate", {"force": True}, ""),
    ("ingest", {"content": "We decided to use Postgres."}, ""),
    ("flush_ingest", {}, ""),
    ("recall", {"entity": "tool:postgres"}, "decided to use Postgres"),
    ("stats", {}, r"\d"),
    ("memory", {"action": "add", "target": "user", "content": "Prefers short answers"}, "USER.md"),
    ("record_message", {"role": "user", "content": "Move the launch to May"}, ""),
    ("session_search", {"query": "launch"}, "to May"),
]
RESOURCES = {
    "overview": fields("db_path db_bytes nodes snapshots temperature relations fts_rows root notes problems"),
    "files": {"roots": [{"files": Some(fields("nodes tokens", path="compost.md"))}]},
    "tree": {"roots": Some({"label": "Compost", "children": Some({"label": "Worms"})})},
    "tree/$node": dict,
    "tree/$node?depth=1": dict,
    "graph": {"nodes": list, "edges": [dict], "pending": [{"target_label": "catalogue"}]},
    "snapshots": {"snapshots": [{"id": 2, "author": "agent tester"}, {"id": 1}]},
    "snapshots?limit=1": {"snapshots": [{"id": 2}]},
    "snapshots/1/diffs": {"diffs": Some({"node_id": "$node"})},
    "temperature": {"nodes": Some(fields("temperature", id="$node"))},
    "rescan": dict,
    "doctor": fields("status", checks=Some(fields("name status detail"))),
    "logs": {"records": list},
    "sessions": {"sessions": [{"id": Keep("session")}]},
    "sessions/history": {"clients": [{"hash": Keep("client")}]},
    "sessions/history/$client": dict,
    "sessions/logs": {"logs": [dict]},
    "sessions/logs/$session": dict,
}


def test_every_tool_takes_its_arguments_and_answers(garden, agent, user_settings):
    user_settings({"agents": {"edit_notes": True}})
    client, kept = agent(), {}
    offered = client.tools()
    for tool, arguments in TOOLS.items():
        check(offered[tool].input_schema.get("properties", {}), fields(arguments), where=tool)
    for tool, arguments, reply in CALLS:
        check(client.call(tool, **filled(arguments, kept)), Text(reply), kept, tool)
    assert {tool for tool, _, _ in CALLS} == set(TOOLS)


@pytest.mark.parametrize(("selection", "offered", "left_out"), SELECTIONS, ids=[row[0] for row in SELECTIONS])
def test_tools_are_chosen_by_group_or_name(garden, agent, selection, offered, left_out):
    tools = set(agent("--tools", selection).tools())
    assert tools >= set(offered.split())
    assert tools.isdisjoint(left_out.split())


def test_the_resources_and_the_prompt(garden, agent, memory):
    garden.configure(server={"logging": {"session_files": {"enabled": True}}, "resources": {"debounce": "10ms"}})
    memory.memory("add", "user", "Prefers short answers")
    kept = {"node": memory.node_at("compost.md", 1)["id"]}
    client = agent(era="legacy")
    client.subscribe("files", "tree", "graph", "snapshots")
    client.call("MemoryWrite", payload="The gate sticks.")
    until(lambda: set(client.updates) >= {"files", "tree", "graph", "snapshots"})
    for name, shape in RESOURCES.items():
        check(client.read(filled(name, kept)), shape, kept, name)
    assert "Prefers short answers" in client.read("context")
    assert "Prefers short answers" in client.client.instructions
    assert "Prefers short answers" in client.ask("get_prompt", "context").messages[0].content.text


def test_what_an_agent_cannot_do_or_see_by_default(garden, agent, memory):
    garden.write({"diary.md": "---\nprivate: true\n---\nQuince one\n", "journal/a.md": "Quince two\n"})
    garden.write({"shop.md": f"Quince three {KEY} for CUST-123456\n"})
    custom = [{"kind": "customer_id", "pattern": r"CUST-\d{6}"}]
    garden.configure(agents={"exclude": ["journal/"]}, redaction={"custom": custom})
    client = agent()
    check(client.call("MemoryFetch", anchor="shop.md:1"), Text(r"«redacted:\w+» for «redacted:customer_id»"))
    check(client.call("MemorySearch", query="quince"), Text(r"^(?!.*(diary|journal)).*shop\.md"))
    assert client.refused("MemoryFetch", anchor="00000000000")
    assert client.refused("MemoryWrite", payload="Mine.", anchor="winter.md:3", apply=True)
    client.call("MemoryWrite", payload="Mine.", anchor="winter.md:3")
    check(memory.revisions(), {"revisions": [{"text": "Mine.", "author": "agent tester"}]})
    assert "frost" in garden.read("winter.md")


def test_the_flags_of_the_server(garden, agent, tmp_path):
    database = tmp_path / "flag.db"
    client = agent("--db", database, "--rescan-interval", "45s", "--insecure-public", "-v", transport="http")
    check(client.read("overview"), {"root": str(garden.root), "db_path": str(database)})
    assert client.read("rescan")["interval_s"] == 45
    client.call("MemoryStats")
    until(lambda: "MemoryStats" in agent.log.read_text())
    assert "MemoryTree" in agent(url=client.url.removesuffix("mcp")).tools()


def test_the_environment_of_the_server(garden, agent, tmp_path):
    environment = {
        "REMINDB_SOURCE": str(garden.root),
        "REMINDB_DB": str(tmp_path / "variable.db"),
        "REMINDB_TRANSPORT": "http",
        "REMINDB_LISTEN": "127.0.0.1:0",
        "REMINDB_AUTH_TOKEN": "open-sesame",
        "REMINDB_RESCAN_INTERVAL": "45s",
    }
    command = serve_command(None)
    with (
        open(agent.log, "a") as log,
        subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, stderr=log) as server,
    ):
        try:
            address = until(lambda: re.search(r"http://(127\.0\.0\.1:\d+)/mcp", agent.log.read_text()), 120)
            assert not address[1].endswith(":7474")
            with closing(HTTPConnection(address[1])) as without_token:
                without_token.request("POST", "/mcp", "{}")
                assert without_token.getresponse().status == 401
            client = agent(url=address[0], headers={"Authorization": "Bearer open-sesame"})
            check(client.read("overview"), {"root": str(garden.root), "db_path": environment["REMINDB_DB"]})
            assert client.read("rescan")["interval_s"] == 45
            client.close()
        finally:
            server.terminate()
