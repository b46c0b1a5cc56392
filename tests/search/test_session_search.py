import json

from remind_ls import Memory
from tests.support.exports import chat
from tests.support.personal import KEY


def say(folder, text):
    folder.mkdir(exist_ok=True)
    with Memory(folder) as memory:
        memory.record_message("user", f"kelp {text}")


def found(memory, **options):
    return sorted(hit["excerpt"].split()[1] for hit in memory.session_search("kelp", **options)["results"])


def test_here_keeps_to_the_worktrees_of_this_clone_even_once_they_are_removed(vault, tmp_path, agent):
    vault.git("init")
    vault.git("commit", "--allow-empty", "-m", "first")
    say(vault.root, "main")
    for name in ("linked", "removed"):
        vault.git("worktree", "add", str(tmp_path / name))
        say(tmp_path / name, name)
    vault.git("worktree", "remove", "--force", str(tmp_path / "removed"))
    say(tmp_path / "other", "other")
    with Memory(tmp_path / "other") as other:
        for _ in range(12):
            other.record_message("user", "kelp kelp")
        assert set(found(other, here=True, limit=50)) == {"other", "[kelp]"}

    ours = ["linked", "main", "removed"]
    assert found(vault.memory, here=True, limit=3) == ours != found(vault.memory, limit=3)
    with Memory(tmp_path / "linked") as linked:
        assert found(linked, here=True) == ours
    assert len(json.loads(vault.shell("session-search", "kelp", "--here", "--json").stdout)["results"]) == 3
    assert len(json.loads(agent().call("session_search", query="kelp", here=True))["results"]) == 3


def test_here_follows_a_folder_that_was_moved(tmp_path):
    say(tmp_path / "before", "early")
    (tmp_path / "before" / "note.md").write_text("A note")
    with Memory(tmp_path / "before") as memory:
        memory.compile()
    with Memory((tmp_path / "before").rename(tmp_path / "after")) as memory:
        memory.compile()
        assert found(memory, here=True) == ["early"]


def test_a_hit_is_fetched_with_the_turns_around_it(personal):
    for text in ("one", "two", "kelp", "four", "five"):
        personal.say(text)
        personal.say("of a tool", role="tool")
        personal.say("of another conversation", "two")
    (hit,) = personal.memory.session_search("kelp")["results"]

    def fetched(**options):
        result = personal.memory.fetch(f"message:{hit['id']}", **options)
        return " ".join(node["content"] for node in result["nodes"]), result["omitted"]

    assert fetched() == ("kelp", 0)
    assert fetched(around=1) == ("two kelp four", 0)
    assert fetched(around=9) == ("one two kelp four five", 0)
    assert fetched(around=9, budget=1) == ("kelp", 4)


def test_an_agent_gets_the_turns_without_this_workspaces_secrets(personal, agent):
    export = json.dumps([chat(f"Use {KEY} and TIDE-4471", "On the kelp host?", "Yes, there")])
    personal.memory.import_messages([str(personal.vault.write({"a.json": export}).root / "a.json")])
    personal.configure(redaction={"custom": [{"kind": "ticket", "pattern": r"TIDE-\d+"}]})
    client = agent()
    (hit,) = json.loads(client.call("session_search", query="kelp"))["results"]
    shown = client.call("MemoryFetch", anchor=hit["id"], around=1)
    assert shown.index("Use ") < shown.index("kelp host") < shown.index("Yes, there")
    assert KEY not in shown and "TIDE-4471" not in shown
