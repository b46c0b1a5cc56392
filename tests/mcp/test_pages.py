"""No reply is larger than a client passes on, and all of a long one can be had."""

import json
import random
import re

import pytest
import tiktoken

from remind_ls import NotFoundError
from remind_ls.mcp.catalog import TOOLS
from remind_ls.mcp.pages import Pages

NOTE = re.compile(r'\nnote: \d+ more characters follow; repeat this call with continuation="([\w-]+)"[^\n]*\Z')
HUGE = "\n".join(f"Row {n} of the quince ledger has {n * 7919} trays." for n in range(2500))
OTHER = HUGE.replace("trays", "crates")
FILLER = "about quinces, and long enough to fill most of the line that a listing gives to it"
MANY = 600


def parts_of(me, tool, /, **arguments):
    """Follow a reply to its end, and hold each part to the clients' caps."""
    parts, more = [], {}
    while True:
        text = me.call(tool, **arguments, **more)
        assert len(text.encode("utf-16-le")) // 2 < 40_000, tool
        assert len(tiktoken.get_encoding("cl100k_base").encode_ordinary(text)) < 25_000, tool
        note = NOTE.search(text)
        if note is None:
            return [*parts, text]
        parts.append(text[: note.start()])
        more = {"continuation": note[1]}


def id_in(text):
    return re.search(r"\b[0-9a-f]{12}\b", text)[0]


def fill(vault):
    links = {f"links/n{n}.md": f"Link {n} to [[hub]] {FILLER}\n" for n in range(MANY)}
    vault.save(links | {"hub.md": "# Hub\n", "huge.md": HUGE + "\n", "move.md": "Moves.\n"})
    episodes = [
        {"content": f"{kind} {n} {FILLER}", "episode_type": kind, "entity_ids": ["tool:press"]}
        for kind in ("task", "spec", "plan")
        for n in range(MANY)
    ]
    episodes += [{"content": f"gone {n} {FILLER}", "deleted_at": "2023-01-01T00:00:00"} for n in range(MANY)]
    names = [f"tool:{'long' * 30}{n}" for n in range(MANY)]
    episodes += [{"content": f"Names from {n}", "entity_ids": names[n : n + 20]} for n in range(0, MANY, 20)]
    vault.memory.import_memory({"episodes": episodes})


def test_every_tool_stays_under_the_caps_and_gives_the_rest(vault, home, agent):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    fill(vault)
    me, called = agent(), set()

    def call(tool, /, **arguments):
        called.add(tool)
        return "".join(parts_of(me, tool, **arguments, wait_for_previous=True))

    def overflowing(tool, /, **arguments):
        text = call(tool, **arguments)
        assert len(text) > 40_000, f"{tool} did not overflow, so this shows nothing"
        return text

    def numbers(word, text):
        return {int(number) for number in re.findall(rf"\b{word} (\d+) ", text)}

    every, no_budget = set(range(MANY)), 10**7
    assert HUGE in overflowing("MemoryFetch", anchor="huge.md:1")
    assert HUGE in overflowing("MemoryFetchBatch", node_ids=["hub.md:1", "huge.md:1"])
    assert "raise the budget" in call("MemoryTree")
    assert numbers("Link", overflowing("MemoryTree", depth=1, budget=no_budget)) == every
    assert numbers("Link", overflowing("MemorySearch", query="path:links link", limit=1000)) == every
    assert numbers("Link", overflowing("MemoryRelated", anchor="hub.md:1", budget=no_budget)) == every
    assert f"links/n{MANY - 1}.md" in overflowing("MemoryDelta", limit=5000)
    assert HUGE.replace("\n", "\n+") in overflowing("MemoryDiff", from_snapshot_id=0, to_snapshot_id=1)
    assert f"links/n{MANY - 1}.md" in overflowing("base", text="views: [order: [file.name, file.links, file.path]]")
    assert f"links/n{MANY - 1}.md" in call("notes", limit=10_000)
    call("cold")
    assert HUGE in json.loads(overflowing("show", file="huge.md"))["text"]
    assert numbers("task", overflowing("list_tasks", limit=MANY)) == every
    assert numbers("spec", overflowing("list_specs", limit=MANY)) == every
    assert numbers("plan", overflowing("list_plans", limit=MANY)) == every
    assert numbers("gone", overflowing("list_deleted", limit=MANY)) == every
    assert numbers("plan", overflowing("inspect", show_episodes=True, limit=10_000)) == every
    assert numbers("spec", overflowing("inspect_entity", entity_id="tool:press", limit=10_000)) == every
    assert overflowing("entities", limit=10_000).count("tool:long") == MANY

    assert overflowing("MemorySummarize", node_id="huge.md:1", summary=HUGE[:60_000], dry_run=True).endswith(
        HUGE[:60_000]
    )
    call("MemoryWrite", anchor="huge.md:1", payload=OTHER, apply=True)
    assert "Row 2499" in overflowing("MemoryRollback", snapshot_id=1, file="huge.md", dry_run=True)
    call("MemoryHistory", anchor="huge.md:1")
    assert "x" * 50_000 in overflowing("MemoryRelate", source_id="hub.md:1", target_label="x" * 50_000)
    assert "x" * 50_000 in overflowing("MemoryUnrelate", source_id="hub.md:1", target_label="x" * 50_000)
    for tool in ("MemoryPin", "MemoryUnpin", "MemoryForget"):
        call(tool, node_id="huge.md:1")
    call("MemoryMove", source="move.md", destination="moved.md")

    fact = id_in(call("remember", content="Medlar " + HUGE, episode_type="fact", entities="tool:medlar"))
    assert "Row 2499" in overflowing("recall", query="medlar", budget=no_budget)
    task = id_in(call("task_add", content=HUGE))
    call("task_update_status", task_id=task, status="blocked", reason=HUGE)
    call("update_episode", episode_id=task, content=OTHER)
    work = json.loads(call("pending_work", limit=200))
    concept = {"title": "Press", "summary": "It presses.", "source_episodes": [work["episodes"][0]["id"]]}
    call("apply_consolidation", batch=work["batch"], answer={"new_concepts": [concept]})
    concept_id = id_in(call("inspect"))
    call("update_concept", concept_id=concept_id, summary=HUGE)
    assert "Row 2499" in overflowing("inspect", concept_id=concept_id)
    call("supersede", episode_id=fact, by=task)
    for verb in ("delete", "restore"):
        call(f"{verb}_episode", episode_id=fact)
        call(f"{verb}_concept", concept_id=concept_id)
    call("consolidate", dry_run=True)
    call("ingest", content=HUGE[:3000])

    call("memory", action="add", target="user", content="Likes quinces.")
    for n in range(40):
        call("record_message", role="user", content=f"Sorb {n} {HUGE[:5000]}")
    assert len(json.loads(call("session_search", query="sorb", limit=100))["results"]) == 40
    for tool in ("flush_ingest", "MemoryCompile", "MemoryStats", "stats"):
        call(tool)
    assert called == {tool.name for tool in TOOLS}
    assert all("continuation" in tool.input_schema["properties"] for tool in me.tools().values())


@pytest.mark.parametrize("has_vocabulary", [True, False])
def test_one_line_of_costly_characters_comes_whole(vault, agent, tmp_path, has_vocabulary):
    choose = random.Random(1).randrange
    line = "".join(chr(choose(0x20000, 0x2A000)) for _ in range(30_000))
    vault.write({"a.md": line + "\n"})
    me = agent(env={} if has_vocabulary else {"TIKTOKEN_CACHE_DIR": str(tmp_path / "empty")})
    assert "".join(parts_of(me, "MemoryFetch", anchor="a.md:1")).endswith(line)


def test_a_budget_bounds_each_part_of_a_node_that_exceeds_it(vault, agent):
    vault.write({"a.md": HUGE + "\n"}).workspace.tokens.load()
    parts = parts_of(agent(), "MemoryFetch", anchor="a.md:1", budget=3000)
    assert all(2000 < vault.workspace.tokens.count(part) < 3000 for part in parts[:-1])
    assert "".join(parts).endswith(HUGE)


def test_the_rest_of_a_change_is_read_without_making_it_again(vault, agent):
    vault.save({"a.md": "# A\n"})
    me, arguments = agent(), {"source_id": "a.md:1", "target_label": "x" * 50_000}
    me.call("MemoryRelate", **arguments)
    continuation = NOTE.search(me.call("MemoryUnrelate", **arguments))[1]
    rest = me.call("MemoryUnrelate", **arguments, continuation=continuation)
    assert rest.endswith('xx"') and rest == me.call("MemoryUnrelate", **arguments, continuation=continuation)
    assert "unknown or has expired" in me.refused("MemoryWrite", payload="Not kept.", continuation="nonsense")
    assert list(vault.files()) == ["a.md"]
    assert "[heading] A" in me.call("MemoryTree", continuation="")


def test_the_rest_is_withheld_once_its_note_is_private(vault, agent):
    vault.save({"a.md": HUGE + "\n"})
    me = agent()
    continuation = NOTE.search(me.call("MemoryFetch", anchor="a.md:1"))[1]
    vault.save({"b.md": "An edit elsewhere does not matter.\n"})
    assert "quince ledger" in me.call("MemoryFetch", anchor="a.md:1", continuation=continuation)
    vault.save({"a.md": f"---\nprivate: true\n---\n{HUGE}\n"})
    assert "what agents may see has changed" in me.refused("MemoryFetch", anchor="a.md:1", continuation=continuation)


def test_an_error_does_not_quote_all_of_a_huge_argument(vault, agent):
    error = agent().refused("MemoryFetch", anchor="x" * 500_000)
    assert len(error) < 5000 and error.startswith("item not found") and "get an id from MemorySearch" in error


def test_kept_replies_are_bounded_in_number_and_in_time(vault):
    vault.memory.compile()
    pages = Pages(vault.workspace)
    oldest, *_, newest = (NOTE.search(pages.first(HUGE, None, ""))[1] for _ in range(65))
    assert "quince ledger" in pages.next(newest, None, "")
    with pytest.raises(NotFoundError, match="expired"):
        pages.next(oldest, None, "")
    vault.clock.seconds += 3600
    with pytest.raises(NotFoundError, match="expired"):
        pages.next(newest, None, "")
