import json

from remind_ls.verbs.session import Session
from tests.support.vault import Vault


def test_a_worktree_has_the_opt_out_of_its_main_checkout(main, side):
    main.memory.memory("add", "user", "Likes tea")
    assert "Likes tea" in side.shell("context").stdout
    main.configure(memory={"enabled": False})
    side.configure(memory={"enabled": True})
    assert side.shell("context").stdout == ""
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(side.root), "prompt": "Zanzibar"}
    for command in (["messages", "hook"], ["context", "--hook"]):
        done = side.shell(*command, input=json.dumps(event))
        assert done.returncode == 0 and "tea" not in done.stdout
    main.configure()
    assert "Zanzibar" not in json.dumps(main.memory.session_search("zanzibar"))
    side.shell("messages", "hook", input=json.dumps(event))
    assert "Zanzibar" in json.dumps(main.memory.session_search("zanzibar"))


def test_its_own_files_outrank_the_main_checkouts(main, side):
    main.configure(temperature={"access_boost": 0.3})
    main.write({".remindb/ignore": "plan.md\n"})
    side.configure(temperature={"access_boost": 0.4}).write({"data.json": {"crop": "leeks"}})
    assert {node.path for node in side.nodes()} == {"data.json"}
    assert side.workspace.settings.temperature.access_boost == 0.4
    (side.root / ".remindb" / "config.json").unlink(), (side.root / ".remindb").rmdir()
    assert {node.path for node in side.nodes()} == {"data.json"}
    assert side.workspace.settings.temperature.access_boost == 0.3


def test_what_is_kept_from_agents_in_and_around_the_main_checkout_is_kept_in_a_worktree(main, tmp_path_factory, home):
    far = tmp_path_factory.mktemp("far") / "tree"
    main.git("worktree", "add", far)
    worktree = Vault(far).write(dict.fromkeys(("a.md", "b.md", "c.md", "inner/d.md"), "Text.\n"))
    main.configure(agents={"exclude": ["/a.md"]})
    main.write({"inner/.remindb/config.json": {"agents": {"exclude": ["/d.md"]}}})
    Vault(main.root.parent).configure(agents={"exclude": [f"/{main.root.name}/b.md"]})
    Vault(home).write({"config.json": {"workspaces": {str(main.root): {"agents": {"exclude": ["/c.md"]}}}}})

    paths = {node.path for node in worktree.nodes()}
    screen = Session(worktree.workspace, for_agent=True).screen
    assert len(paths) == 5 and [path for path in paths if not screen.hides(path)] == ["plan.md"]
    worktree.close()
