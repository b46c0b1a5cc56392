import json

from remind_ls.compat.remindb.tools import TOOLS
from tests.support.vault import LONG_TEXT, until


def test_bad_calls_say_what_to_do_and_change_nothing(vault, home, agent, tmp_path):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.save({"a.md": "# Top\n\nTomato.\n"})
    (outside := tmp_path / "outside").mkdir()
    (outside / "x.md").write_text("Outside.\n")
    (vault.root / "door").symlink_to(outside)
    me = agent()
    for tool, arguments, message in [
        ("MemoryFetch", {}, "anchor is missing"),
        ("MemoryFetch", {"anchor": "nope"}, "get an id from MemorySearch"),
        ("MemoryFetch", {"anchor": "../outside/x.md:1"}, "give a path inside it"),
        ("MemoryFetch", {"anchor": "a.md:1", "dept": 1}, "this takes anchor, budget, depth"),
        ("MemoryFetchBatch", {"node_ids": ["x"] * 257}, "1 to 256"),
        ("MemorySearch", {"query": "x", "snippets": "yes"}, "must be true or false"),
        ("MemoryWrite", {"anchor": "nope", "payload": "x"}, "item not found"),
        ("MemoryWrite", {"payload": " \n"}, "payload is empty; give the text"),
        ("MemoryWrite", {"payload": "x" * (2**20 + 1)}, "write it in parts"),
        ("MemoryForget", {"node_id": "a.md:1"}, "use mode cascade or reparent"),
        ("MemoryPin", {"node_id": "a.md:1", "temperature": 2}, "from 0 to 1"),
        ("MemoryDiff", {"from_snapshot_id": 2, "to_snapshot_id": 1}, "is after"),
        ("MemoryRollback", {"snapshot_id": 9}, "the latest is 1"),
        ("MemoryUnrelate", {"source_id": "a.md:1", "target_label": "x"}, "has no manual edge"),
        ("MemoryCompile", {"path": str(outside)}, "outside the workspace"),
        ("MemoryCompile", {"path": "door/x.md"}, "through a symlink"),
        ("MemoryCompile", {"reseed_pinned": True}, "unknown argument"),
        ("MemoryMove", {"source": "a.md", "destination": "door/a.md"}, "through a symlink"),
    ]:
        assert message in me.refused(tool, **arguments), tool
    assert (vault.memory.snapshots()["head"], [path.name for path in outside.iterdir()]) == (1, ["x.md"])


def test_a_budget_bounds_the_whole_text(vault):
    vault.save({f"n{n}.md": f"# Note {n}\n\n[[n0]] {LONG_TEXT[: 40 + n]}\n" for n in range(60)})
    workspace, tools = vault.workspace, {tool.name: tool for tool in TOOLS}
    for name, arguments in {
        "MemoryTree": {},
        "MemorySearch": {"query": "spring plan", "limit": 60},
        "MemoryFetchBatch": {"node_ids": list(vault.ids().values())},
        "MemoryRelated": {"anchor": "n0.md:1"},
        "MemoryDelta": {},
        "MemoryDiff": {"from_snapshot_id": 0, "to_snapshot_id": 1},
    }.items():
        for budget in (120, 500, 1000):
            text = tools[name].call(
                workspace, arguments | {"budget": budget}, (), postscript="\n\nA notice rides along."
            )
            assert budget - 100 < workspace.tokens.count(text) <= budget, (name, budget)
            assert "note: " in text or "over budget: " in text


def test_an_editor_sees_an_agents_summary_and_accepts_or_discards_it(vault, editor, agent):
    vault.write({"a.md": f"# Plan\n\n{LONG_TEXT}\n\nSecond thought.\n"})
    (person := editor()).open("a.md")
    me = agent()
    long, second = (person.node("a.md", part)["id"] for part in ("Step 1 ", "Second"))

    def lenses(title):
        found = person.about("codeLens", "a.md")
        return [one["command"] for one in found if title in one["command"]["title"].lower()]

    me.call("MemorySummarize", node_id=long, summary="Trays move.")
    me.call("MemoryForget", node_id=second)
    until(lambda: len(lenses("accept")) == 2)
    assert {one["author"] for one in person.command("revisions")["revisions"]} == {"agent tester"}
    person.run(lenses("discard")[1])
    person.run(lenses("accept")[0])
    assert person.text("a.md") == "# Plan\n\nTrays move.\n\nSecond thought.\n"
    person.save("a.md")
    until(lambda: "revision=" not in (text := me.call("MemoryFetch", anchor="a.md:1")) and "Trays move." in text)


def test_an_agent_cannot_write_over_unsaved_text(vault, home, editor, agent):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.write({"a.md": "One.\n"})
    (person := editor()).open("a.md")
    person.replace("a.md", "One", "Mine")
    person.command("stats")
    assert "unsaved changes in test editor" in agent().refused(
        "MemoryWrite", anchor="a.md:1", payload="Two.", apply=True
    )
    assert vault.read("a.md") == "One.\n"
