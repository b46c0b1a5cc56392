import json
import re

from remind_ls.mcp import catalog
from remind_ls.verbs.parameters import parameters_of
from remind_ls.verbs.registry import find


def test_the_core_tools_are_few_short_and_named_as_their_verbs(vault, agent):
    vault.memory.memory("add", "user", "Likes tea " * 100)
    me = agent("--tools", "core")
    listed = me.ask("list_tools").model_dump(mode="json", by_alias=True, exclude_none=True)
    assert len(json.dumps(listed, separators=(",", ":"))) <= 6000
    tools = me.tools()
    assert len(tools) <= 12 and all(find(name).name == name for name in tools)
    assert tools["remember"].meta == {"anthropic/alwaysLoad": True}
    instructions = me.client.instructions
    assert len(instructions.encode()) <= 2000 and "Call remember" in instructions
    assert instructions.endswith("for them to review.")

    assert me.refused("fetch", anchor="nowhere").endswith("get an id from search")
    assert "unknown argument 'apply'" in me.refused("write", payload="x", apply=True)


def test_the_core_search_covers_every_kind_and_fetch_takes_its_ids(vault, agent):
    vault.write({"beds.md": "Kelp goes on the beds.\n", "diary.md": "---\nprivate: true\n---\nKelp secret.\n"})
    vault.memory.record_message("user", "Is the kelp dry yet?", conversation="c1")
    me = agent("--tools", "core")
    me.call("remember", content="We buy kelp in March")
    me.call("memory", action="add", target="user", content="Dislikes kelp crisps")

    found = me.call("search", query='kelp "')
    texts = "\n".join(me.call("fetch", anchor=id) for id in re.findall(r"\(id=([^\s)]+)", found))
    for text in ("on the beds", "in March", "crisps", "dry yet"):
        assert text in found and text in texts
    assert "secret" not in found

    for query in ("kelp in:notes", "kelp path:beds.md"):
        narrowed = me.call("search", query=query)
        assert narrowed.count("(id=") == 1 and "note:" not in narrowed
    assert "crisps" not in me.call("search", query="kelp -in:personal")


def test_with_personal_memory_off_the_core_search_leaves_it_out_quietly(vault, agent):
    vault.memory.memory("add", "user", "Dislikes kelp crisps")
    vault.write({"beds.md": "Kelp goes on the beds.\n", ".remindb/config.json": '{"memory": {"enabled": false}}'})
    me = agent("--tools", "core")
    found = me.call("search", query="kelp")
    assert "on the beds" in found and "crisps" not in found and "note:" not in found
    assert "memory" not in me.tools()


def test_a_bare_server_has_none_of_the_core_tools_and_a_list_may_mix_them():
    assert all(tool.group != "core" for tool in catalog.choose_tools("all").values())
    mixed = catalog.choose_tools("core,episodes,MemoryTree")
    assert {"search", "MemoryTree"} <= set(mixed) and "metadata" in mixed["remember"].schema()["properties"]


def test_the_core_tools_withhold_only_arguments_that_exist():
    for tool in catalog.choose_tools("core").values():
        assert set(tool.withheld) <= set(parameters_of(tool.verb.function)), tool.name
