"""Nothing private reaches an agent, by any tool, resource or log."""

import json

import pytest

from remind_ls import ConflictError
from tests.support.cursor import act
from tests.support.vault import LONG_TEXT, until

TOKEN = "ghp_" + "zq7w" * 9
PRIVATE = "---\nprivate: true\n---\n"


def allow_edits(home, **more):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True} | more}))


def everything(me, vault, ids):
    """All that an agent can get by asking, refusals included."""
    head = vault.memory.compile()["snapshot_id"]
    calls = [("MemoryTree", {}), ("MemoryStats", {}), ("MemoryDelta", {}), ("MemoryCompile", {"path": "."})]
    calls += [("MemorySearch", {"query": query, "snippets": True}) for query in ("shared", "hush", "zq7w*", "ghp")]
    calls += [("MemoryFetchBatch", {"node_ids": ids})]
    for snapshot in range(1, head + 1):
        calls += [
            ("MemoryDiff", {"from_snapshot_id": snapshot - 1, "to_snapshot_id": until}) for until in (snapshot, head)
        ]
        scopes = [{}, *({"node_id": node_id} for node_id in ids), {"file": "open.md"}]
        calls += [("MemoryRollback", {"snapshot_id": snapshot, "dry_run": True} | scope) for scope in scopes]
    for node_id in ids:
        calls += [(tool, {"anchor": node_id}) for tool in ("MemoryFetch", "MemoryHistory")]
        calls += [
            ("MemoryRelated", {"anchor": node_id, "depth": 3}),
            ("MemorySummarize", {"node_id": node_id, "dry_run": True}),
        ]
    replies = [me.ask("call_tool", *call).content[0].text for call in calls]
    names = [str(one.uri) for one in me.ask("list_resources").resources]
    names += [f"snapshots/{snapshot}/diffs" for snapshot in range(1, head + 1)]
    return "\n".join(replies + [json.dumps(me.read(name), ensure_ascii=False) for name in names])


def test_a_private_note_is_nowhere_under_any_of_its_names(vault, home, agent):
    allow_edits(home, exclude=["HUSH-dir/"])
    vault.configure(agents={"exclude": ["!hush-dir/"]}, server={"logging": {"level": "debug"}})
    note = (
        "# Hush title\n\nShared hush words about [[open]] and [[hush unwritten]].\n\nA hush paragraph that will go.\n"
    )
    files = {"hush-old.md": PRIVATE + note, "hush-dir/a.md": note, "hush-gone.md": PRIVATE + "Hush gone, shared.\n"}
    vault.save(files | {"open.md": "# Open\n\nShared words.\n", "hush-latin.md": PRIVATE.encode() + b"caf\xe9 hush\n"})
    ids = [node.id for node in vault.nodes()]
    vault.memory.relate("open.md:3", target_id="hush-gone.md:4")
    vault.memory.summarize("hush-dir/a.md:1", "Hush, in short.")
    vault.save({"hush-old.md": PRIVATE + note.replace("\nA hush paragraph that will go.\n", "")})
    vault.memory.mv("hush-old.md", "hush-new.md")
    vault.write({"hush-dir/in/c.md": "C.\n", "page.html": f"{PRIVATE}<p>Hush</p>"}).memory.compile(message="on hush")
    vault.memory.mv("hush-dir/in", "hush-dir/out")
    act(vault, {"x.md": f"{PRIVATE}## Hush‸ part\n\nHush, extracted.\n"}, "Extract the section")
    (vault.root / "hush-gone.md").unlink()
    (vault.root / "hush-dir/outside.md").symlink_to(home / "config.json")
    (vault.root / "link.md").symlink_to("hush-dir/a.md")
    vault.save({"hush-dir/b.md": b"\0\0binary"})
    (vault.root / "link.md").unlink()
    assert len(vault.memory.search("hush", peek=True)["hits"]) >= 4

    me = agent()
    seen = everything(me, vault, ids) + agent.log.read_text()
    assert "Shared words." in seen
    assert [line for line in seen.split("\n") if "hush" in line.lower()] == []
    assert me.read("overview")["nodes"]["total"] == me.read("overview")["fts_rows"] == 2
    assert me.refused("MemoryCompile", path="hush-dir") == me.refused("MemoryCompile", path="no").replace(
        "no ", "hush-dir ", 1
    )
    assert "user to decide" in me.refused("MemoryWrite", anchor="open.md:1", payload=PRIVATE, apply=True)
    assert me.call("MemoryRelate", source_id="open.md:1", target_label="Hush title").startswith(
        "edge created (pending)"
    )
    for tool, key in (("MemoryTree", "file"), ("MemoryCompile", "path")):
        hidden, absent = (me.refused(tool, **{key: path}) for path in ("hush-new.md", "none.md"))
        assert hidden == absent.replace("none", "hush-new")
    assert "is not in the workspace" in me.refused("MemoryMove", source="hush-dir", destination="public")
    before = vault.files()
    me.call("MemoryRollback", snapshot_id=1)
    assert vault.files() == before
    assert "hush" not in me.call("MemoryMove", source="open.md", destination="wide.md")
    assert "[[wide]]" in vault.read("hush-new.md")


def test_what_was_written_in_private_stays_so_when_the_rest_is_made_public(vault, home, agent):
    allow_edits(home)
    moved = "This long paragraph about the garden wall moves to another note, without its {}word."
    vault.save(
        {
            "open.md": f"{PRIVATE}Shared, with a hush part.\n\nHush, whole.\n",
            "b.md": "B.\n",
            "c.md": PRIVATE + moved.format("hush "),
        }
    )
    ids = [node.id for node in vault.nodes()]
    vault.memory.relate("b.md:1", target_id=vault.id("Hush, whole."))
    vault.save({"open.md": "Shared, with a part.\n", "b.md": f"B.\n\n{moved.format('')}\n", "c.md": PRIVATE})
    assert vault.id("garden wall") in ids
    vault.save({"open.md": "Shared, with a later part.\n"})

    seen = everything(agent(), vault, ids)
    assert "-Shared, with a part.\n+Shared, with a later part." in seen
    assert [line for line in seen.split("\n") if "hush" in line.lower()] == []


def test_no_move_brings_a_file_into_an_agents_sight(vault, home, agent):
    allow_edits(home)
    vault.configure(agents={"exclude": ["/mixed/hush.md"]})
    hidden = [".env", "keys.txt", "drafts/a.md", "work/old/a.md", "mixed/hush.md"]
    vault.write({".remindb/ignore": "/drafts/\n/work/old/\n", "fine/.gitkeep": "", "fine/a.png": "", "fine/a.md": "A."})
    vault.save(dict.fromkeys(hidden, "Hush.") | {"work/a.md": "A.", "mixed/a.md": "A."})
    me = agent()
    for source in (".remindb", ".remindb/config.json", ".remindb/ignore", ".env", "drafts", "drafts/a.md"):
        assert "is not in the workspace" in me.refused("MemoryMove", source=source, destination="seen.md")
    for source, destination in (("keys.txt", "keys.md"), ("work", "play"), ("mixed", "open")):
        assert "ask the user" in me.refused("MemoryMove", source=source, destination=destination)
    me.call("MemoryMove", source="fine", destination="good")
    me.call("MemoryMove", source="keys.txt", destination="good/")
    assert me.call("MemorySearch", query="hush") == "no results"


def test_an_agent_writes_nothing_that_it_could_not_read_back(vault, agent):
    vault.configure(agents={"exclude": ["memory/"]}).save({"a.md": "A."})
    assert "nothing was written" in agent().refused("MemoryWrite", payload="Mine.")
    assert list(vault.files()) == ["a.md"]


def test_a_secret_is_nowhere_not_even_in_part(vault, home, agent):
    allow_edits(home)
    vault.configure(redaction={"custom": [{"kind": "pin", "pattern": r"hush \d+ \d+"}]})
    lead = "Shared words that fill the label nearly to its end are these here "
    note = f"# Key {TOKEN}\n\n{lead}{TOKEN} and [[{TOKEN}]].\n\n{lead}and hush 1234 5678\n\n"
    note += f"```\nA_KEY=zq7w\n```\n\n{LONG_TEXT} {TOKEN}\n"
    data = {"env": ["A=1", "A_KEY=zq7w", 'B_KEY="a zq7w"', "B=2", "C=3"], "DB_PASSWORD": "zq7w", "a": f"\t{TOKEN}"}
    vault.save({"open.md": note, "data.json": data})
    ids = [node.id for node in vault.nodes()]
    vault.write({"open.md": note.replace("7w and", "7wzq7w and") + "\nMore.\n"}).memory.compile(
        message=f"rotate {TOKEN}"
    )

    me = agent()
    seen = everything(me, vault, ids)
    assert "«redacted:github_pat»" in seen and "«redacted:pin»" in seen
    assert "  - B=2\n" in seen, "what follows a secret in a compacted list stays"
    assert [line for line in seen.split("\n") if "zq7" in line or "ghp_" in line or "hush" in line] == []
    assert me.call("MemorySearch", query=TOKEN) == me.call("MemorySearch", query="zq7wzq*") == "no results"
    me.call("MemoryWrite", payload=f"Found {TOKEN}")
    assert b"Found \xc2\xabredacted:github_pat" in b"".join(vault.files().values())
    assert TOKEN in vault.memory.fetch("open.md:1")["nodes"][0]["content"]


def test_slips_copies_moves_and_credentials_show_through_no_tool(vault, home, agent):
    allow_edits(home)
    vault.configure(agents={"exclude": ["journal/", "/diary.md"]})
    files = {
        "slip.md": f"# Title\n\nWords.\n\n{PRIVATE}\nHush in a slip.\n",
        "diary (conflicted copy 2026-03-02).md": "Hush in a copy.\n",
        "journal/a.md": "Hush in a folder that moves.\n",
        "credentials.json": {"login": "hush1", "rows": [{"a": f"hush{n}", "b": "hush"} for n in range(9)]},
        "open.md": "Shared words.\n",
    }
    vault.save(files)
    vault.save({"credentials.json": {"login": "hush2", "rows": files["credentials.json"]["rows"]}})
    vault.memory.mv("journal", "Journals")
    vault.memory.remember("Hush in a slip.")
    ids = [node.id for node in vault.nodes()]
    (vault.root / ".remindb/config.json").write_text("")

    seen = everything(agent(), vault, ids) + agent.log.read_text()
    assert "Shared words." in seen and "login: «redacted:credentials_file»" in seen
    assert [line for line in seen.split("\n") if "hush" in line.lower()] == []


def test_excluded_files_that_the_scan_passed_over_are_not_named(vault, tmp_path, agent):
    vault.configure(agents={"exclude": ["journal/"]}).save({"journal/a.md": "A.\n", "open.md": "Shared words.\n"})
    (tmp_path / "elsewhere.md").write_text("Outside.\n")
    for name in ("journal/hush-1.md", "journal/hush-2.md", "plain.md"):
        (vault.root / name).symlink_to(tmp_path / "elsewhere.md")

    seen = everything(agent(), vault, [node.id for node in vault.nodes()]) + agent.log.read_text()
    assert "plain.md was skipped" in seen and "a private note was skipped" in seen
    assert "hush" not in seen


def test_a_note_is_private_from_the_moment_that_it_is_saved(vault, agent):
    vault.save({f"{name}.md": f"The {name} sleeps all day.\n" for name in ("tapir", "sloth")})
    me = agent()
    assert "sleeps" in me.call("MemoryFetch", anchor="tapir.md")
    vault.write({"tapir.md": "---\nprivate: true\n---\nThe tapir sleeps all day.\n"})
    assert "not found" in me.refused("MemoryFetch", anchor="tapir.md")
    vault.write({"sloth.md": "---\nprivate: true\n---\nThe sloth sleeps all day.\n", "owl.md": "The owl sleeps.\n"})
    found = me.call("MemorySearch", query="sleeps")
    assert "owl" in found and "sloth" not in found


def test_a_marker_never_overwrites_a_secret(vault, home, agent):
    allow_edits(home)
    vault.save({"a.md": f"Old words.\nToken {TOKEN}\n"})
    me = agent()
    me.call("MemoryWrite", anchor="a.md:1", payload="New words.\nToken «redacted:github_pat»", apply=True)
    assert vault.read("a.md") == f"New words.\nToken {TOKEN}\n"
    assert "would replace a secret" in me.refused(
        "MemoryWrite", anchor="a.md:1", payload="«redacted:github_pat»", apply=True
    )
    assert "would replace a secret" in me.refused("MemoryWrite", anchor="a.md:1", payload="«redacted:github_pat»")
    assert vault.memory.revisions()["revisions"] == []
    me.call("MemorySummarize", node_id="a.md:1", summary="Has «redacted:github_pat».")
    with pytest.raises(ConflictError, match="would replace a secret"):
        vault.memory.accept("a.md:1")
    assert TOKEN in vault.read("a.md")


def test_a_table_that_comes_back_as_toon_stays_a_table_whatever_its_columns_are_called(vault, home, agent):
    allow_edits(home)
    rows = "".join(f"| {name:<30} | {name}_id    |\n" for name in ("users", "orders", "items"))
    vault.save({"a.md": f"| Table | PRIMARY_KEY |\n| --- | --- |\n{rows}"})
    me = agent()
    toon = me.call("MemoryFetch", anchor="a.md:1").partition("format=toon)\n")[2]
    me.call("MemoryWrite", anchor="a.md:1", payload=toon.replace("items,", "things,"), apply=True)
    assert vault.read("a.md").endswith("| orders | orders_id |\n| things | items_id |\n")


def test_an_agent_neither_moves_pictures_back_nor_learns_their_excluded_folders(vault, agent):
    vault.configure(agents={"exclude": ["hush/"]}).save({"a.md": "A.\n", "hush/biopsy/x.png": b"x", "y.png": b"y"})
    vault.memory.mv("hush/biopsy", "hush/oncology")
    vault.memory.mv("y.png", "z.png")
    me = agent()
    shown = str(me.read("remindb://snapshots")) + me.call("MemoryRollback", snapshot_id=1)
    assert "mv y.png z.png" in shown and "hush" not in shown
    assert set(vault.files("*.png")) == {"hush/oncology/x.png", "z.png"}


def test_a_workspace_cannot_give_agents_more(vault, agent):
    vault.configure(agents={"edit_notes": True}, redaction={"disable_builtin_kinds": ["github_pat"]})
    vault.save({"a.md": f"One {TOKEN}\n"})
    vault.save({"a.md": f"Two {TOKEN}\n"})
    me = agent()
    assert TOKEN not in me.call("MemoryFetch", anchor="a.md:1") and "MemoryMove" not in me.tools()
    assert "without apply" in me.refused("MemoryWrite", anchor="a.md:1", payload="Three", apply=True)
    assert "edit_notes" in me.refused("MemoryRollback", snapshot_id=1, drop_after=True)
    assert "settings turn MemoryMove off" in me.refused("MemoryMove", source="a.md", destination="b.md")
    me.call("MemoryWrite", payload="Mine.")
    assert me.call("MemoryRollback", snapshot_id=1).endswith("only the user can undo the user's work: a.md")
    assert vault.files() == {"a.md": f"Two {TOKEN}\n".encode()}


@pytest.mark.parametrize(
    "broken", ['{"agents": {"exclude": "diary/"}}', '{"agents": {"exlude": ["diary/"]}}', '{"agents": ']
)
def test_a_broken_rule_shows_nothing_until_it_is_mended(vault, agent, broken):
    vault.save({"diary/a.md": "Hush.\n", "b.md": "Fine.\n", ".remindb/config.json": broken})
    me = agent()
    assert "until the user mends this" in me.refused("MemoryTree")
    vault.configure(agents={"exclude": ["diary/"]})
    tree = until(lambda: me.ask("call_tool", "MemoryTree").content[0].text.split("[text] ")[1:])
    assert [line[:5] for line in tree] == ["Fine."]
