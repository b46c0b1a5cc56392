import json
import re

import pytest
from mcp.shared.exceptions import MCPError

from remind_ls.compat.remindb import tools
from tests.support.agent import WAYS
from tests.support.vault import LONG_TEXT, until

NOTES = {
    "notes.md": f"# Release\n\nShip on Fridays. See [[run#Deploy]] and [[Later]].\n\n{LONG_TEXT}\n",
    "ops/run.md": "# Deploy\n\nPress the button.\n",
}
each_way = pytest.mark.parametrize(("era", "transport"), WAYS)


@each_way
def test_every_tool_answers_as_remindb_does(vault, home, agent, era, transport):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.write(NOTES)
    release, ship, long, deploy, press = map(vault.id, ("# Release", "Ship on", "Step 1 ", "# Deploy", "Press"))
    me = agent(era=era, transport=transport)
    assert (me.client.server_info.name, me.client.protocol_version == "2026-07-28") == ("remindb", era == "modern")

    steps = [
        (
            "MemoryTree",
            {"root": deploy},
            f"[heading] Deploy (id={deploy} file=ops/run.md temp=0.50 tok=2 line=1)\n"
            f"  [text] Press the button. (id={press} temp=0.50 tok=4 line=3)",
        ),
        (
            "MemoryFetch",
            {"anchor": press},
            f"[text] (score=0.65 id={press} file=ops/run.md line=3)\nPress the button.\n\n---\n\n"
            f"[heading] (score=0.65 id={deploy} line=1)\n# Deploy",
        ),
        (
            "MemorySearch",
            {"query": "fridays"},
            f"[text] Ship on Fridays. (id={ship} file=notes.md score=*.?? temp=0.50 tok=* line=3)",
        ),
        ("MemorySearch", {"query": "zzqqzz"}, "no results"),
        (
            "MemoryFetchBatch",
            {"node_ids": [press, "nope", long], "budget": 100},
            f"[text] (score=0.?? id={press} file=ops/run.md line=3)\nPress the button."
            f"\n\n---\n\nnot found: nope\n\n---\n\nover budget: {long}",
        ),
        (
            "MemoryRelated",
            {"anchor": ship, "direction": "sideways"},
            f"[heading] Deploy (id={deploy} file=ops/run.md hop=1 weight=1.00 temp=0.65 tok=2 line=1)",
        ),
        (
            "MemoryRelate",
            {"source_id": press, "target_id": release, "weight": 2},
            f"edge created (resolved): {press} -> {release}",
        ),
        ("MemoryRelate", {"source_id": press, "target_label": "Soon"}, f'edge created (pending): {press} -> "Soon"'),
        ("MemoryUnrelate", {"source_id": press, "target_id": release}, f"edge removed: {press} -> {release}"),
        ("MemoryRelated", {"anchor": press}, "no related nodes"),
        ("MemoryPin", {"node_id": ship, "temperature": 0.9}, f"pinned node {ship} at temperature 0.9"),
        ("MemoryUnpin", {"node_id": ship}, f"unpinned node {ship}"),
        ("MemoryDelta", {"since_snapshot": 1}, "no changes"),
        (
            "MemoryWrite",
            {"anchor": press, "payload": "Pull the lever."},
            f"wrote node {press} (4 tokens)\nkept as a revision*",
        ),
        (
            "MemorySummarize",
            {"node_id": long, "summary": "Trays move."},
            f"summarized node {long} (* → 4 tokens)\nkept*",
        ),
        (
            "MemoryDelta",
            {"since_snapshot": 1},
            f"[mod] {press} (snapshot 2) ops/run.md:3\n[mod] {long} (snapshot 3) notes.md:5",
        ),
        (
            "MemoryDiff",
            {"from_snapshot_id": 1, "to_snapshot_id": 2},
            f"[mod] {press} ops/run.md:3\n@@ -1 +1 @@\n-Press the button.\n+Pull the lever.",
        ),
        (
            "MemoryHistory",
            {"anchor": press},
            "snapshot 1: add\n  new: Press the button.\n"
            "snapshot 2: mod\n  old: Press the button.\n  new: Pull the lever.",
        ),
        (
            "MemoryForget",
            {"node_id": deploy, "mode": "cascade"},
            f"forgot node {deploy} (mode=cascade, 2 affected)\nkept*",
        ),
        ("MemoryRollback", {"snapshot_id": 1}, "rolled back to snapshot 1 (new snapshot 5, 3 nodes affected)"),
        ("MemoryRollback", {"snapshot_id": 5}, "already at snapshot 5; nothing to do"),
        ("MemoryRollback", {"snapshot_id": 1}, "no rollback applied*"),
        (
            "MemoryWrite",
            {"payload": "Frost came.", "anchor": ""},
            "wrote node ??????????? (4 tokens)\nin memory/notes/*.md:3",
        ),
        (
            "MemoryMove",
            {"source": "ops/run.md", "destination": "go.md"},
            "moved ops/run.md to go.md (1 link edits in 1 notes)",
        ),
        ("MemoryCompile", {"path": str(vault.root)}, "compiled: 0 added, 0 modified, 0 removed (0 ops)"),
        (
            "MemoryStats",
            {},
            "Database: * (* KB)\nNodes:             7 (* tokens)\n  ├─ heading:      3\n  └─ text:         4\n"
            'Snapshots:         7\n  ├─ latest:       #7, *s ago, "mv ops/run.md go.md"\n*  ├─ hot (>=0.5):  *',
        ),
    ]
    for tool, arguments, expected in steps:
        reply = me.call(tool, **arguments)
        assert re.fullmatch(re.escape(expected).replace(r"\*", ".*").replace(r"\?", "."), reply, re.DOTALL), (
            tool,
            reply,
        )
    assert {step[0] for step in steps} == {tool.name for tool in tools.TOOLS} <= me.tools().keys()
    assert "[[go#Deploy]]" in vault.read("notes.md")
    assert vault.memory.snapshots()["snapshots"][0]["author"] == "agent tester"


@each_way
def test_every_resource_has_its_envelope_and_warms_nothing(vault, agent, era, transport):
    vault.configure(server={"logging": {"session_files": {"enabled": True}}}).save(NOTES)
    vault.save({"ops/run.md": "# Deploy\n\nPress the red button.\n"})
    ship, deploy, press = map(vault.id, ("Ship on", "# Deploy", "Press"))
    me = agent(era=era, transport=transport)
    me.call("MemoryStats")
    (session,) = me.read("sessions")["sessions"]
    (client,) = me.read("sessions/history")["clients"]
    leaf = {"id": press, "type": "text", "label": "Press the red button.", "depth": 2, "tokens": 5}
    leaf |= {"temperature": 0.5, "source": "ops/run.md", "line": 3, "children": []}

    assert me.read("overview")["nodes"]["by_type"] == {"heading": 2, "text": 3}
    assert me.read("files")["roots"][0]["files"][1] == {"path": "ops/run.md", "nodes": 2, "tokens": 7}
    assert me.read("tree")["roots"][1]["children"] == me.read(f"tree/{press}?depth=1")["roots"] == [leaf]
    assert me.read(f"tree/{deploy}")["roots"] == me.read("tree")["roots"][1:]
    graph = me.read("graph")
    assert graph["edges"] == [{"source": ship, "target": deploy, "weight": 1.0, "origin": "parsed"}]
    assert ([one["target_label"] for one in graph["pending"]], {one["id"] for one in graph["nodes"]}) == (
        ["Later"],
        {ship, deploy},
    )
    snapshots = me.read("snapshots")["snapshots"]
    assert [(one["id"], one["parent_id"], one["is_head"]) for one in snapshots] == [(2, 1, True), (1, None, False)]
    assert me.read("snapshots?limit=1")["snapshots"] == snapshots[:1]
    (diff,) = me.read("snapshots/2/diffs")["diffs"]
    assert (diff["op"], diff["old_content"], diff["new_content"]) == ("mod", "Press the button.", leaf["label"])
    assert re.fullmatch("[0-9a-f]{16}", diff["old_hash"])
    assert me.read("doctor")["status"] == "pass"
    assert [record["msg"] for record in me.read("logs")["records"]][-1] == "client connected"
    assert (session["client_meta"]["name"], session["transport"], session["count_tool_calls"]) == (
        "tester",
        transport,
        1,
    )
    assert ("listen" in session) == (transport == "http")
    assert me.read(f"sessions/history/{client['hash']}")["tool_calls"] == client["sessions"] == 1
    assert [log["session_id"] for log in me.read("sessions/logs")["logs"]] == [session["id"]]
    assert me.read(f"sessions/logs/{session['id']}")["entries"][-1]["fields"]["tool"] == "MemoryStats"
    assert until(lambda: me.read("rescan")["last_meta"]["run_at"]) and me.read("rescan")["interval_s"] == 30
    heat = me.read("temperature")
    assert ({node["temperature"] for node in heat["nodes"]}, heat["summary"]["cold_threshold"]) == ({0.5}, 0.1)

    listed = [str(one.uri) for one in me.ask("list_resources").resources if str(one.uri).startswith("remindb://")]
    assert len(listed) >= 12 and len(me.ask("list_resource_templates").resource_templates) == 5
    for name in (
        "tree/nope",
        "snapshots?limit=0",
        "snapshots/x/diffs",
        "sessions/history/0",
        "sessions/logs/..%2Fx",
        "no",
    ):
        with pytest.raises(MCPError, match=r"not found|must be|no client|no log"):
            me.read(name)


@each_way
def test_subscribers_hear_of_changes_made_by_anybody(vault, agent, era, transport):
    quick = {"debounce": "10ms", "overrides": {"temperature": "10ms", "logs": "10ms"}}
    vault.configure(server={"resources": quick}).save(NOTES)
    me = agent(era=era, transport=transport)
    me.subscribe("tree", "snapshots", "graph", "files", "rescan", "temperature", "logs")

    def hears(names, action):
        me.updates.clear()
        action()
        until(lambda: set(me.updates) >= names)

    def save():
        return vault.save({"ops/run.md": "# Deploy\n"})

    hears({"graph"}, lambda: vault.memory.relate("notes.md:1", target_label="Deploy"))
    hears({"temperature"}, lambda: vault.memory.pin("notes.md:1"))
    hears({"tree", "snapshots", "graph"}, lambda: me.call("MemoryForget", node_id="notes.md:5"))
    assert "files" not in me.updates
    hears({"tree", "snapshots", "files", "rescan"}, save)
    hears({"logs"}, lambda: vault.configure(server={"resources": quick}, budgets={"search": "many"}))
    if era == "legacy":
        with pytest.raises(MCPError, match="only these"):
            me.subscribe("doctor")
    else:
        assert me.subscribe("doctor", "tree") == ["remindb://tree"]


@each_way
def test_a_cold_node_is_announced_once_and_again_after_it_was_warm(vault, agent, era, transport):
    vault.write({"a.md": "Old news.\n", "b.md": "---\nprivate: true\n---\n"})
    node = vault.id("Old news")
    me = agent(era=era, transport=transport)
    if era == "legacy":
        me.ask("set_logging_level", "info")
    heard = []

    def count():
        heard.extend(re.findall(r"\n\nCold nodes detected.*: (.*)", me.call("MemoryDelta", since_snapshot=1)))
        return len(heard) + len(me.notices)

    vault.idle(40)
    assert until(count) == 1
    vault.idle(40)
    assert count() == 1
    me.call("MemoryFetch", anchor=node)
    vault.idle(40)
    until(lambda: count() == 2)
    if era == "legacy":
        first = me.notices[0]
        assert (first.level, first.logger, first.data["suggested_action"]) == (
            "warning",
            "remindb.temperature",
            "MemorySummarize",
        )
        assert [(one["id"], one["file"]) for one in first.data["nodes"]] == [(node, "a.md")]
    else:
        assert heard == [f"{node} (3 tok)"] * 2
