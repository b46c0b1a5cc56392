"""The commands, flags and conventions that only the shell has. The verbs' own are in `tours.py`."""

import json
import shutil
import subprocess
import sysconfig

import pytest

from tests.releases.manual.shapes import Some, Text, check
from tests.support.vault import until

README = [
    "search when do we water the tomatoes",
    "pin tomatoes.md:3",
    "summarize plan.md:1",
    "mv compost.md beds/heap.md",
    "snapshots",
    "rollback 1 --dry-run",
    "remember 'The shed key is under the blue pot' -t fact",
    "recall shed key",
    "memory add user 'Prefers short answers'",
]
# The client, the key of its servers, and the events of its hooks.
CLIENTS = [
    ("claude-code", "mcpServers", ["UserPromptSubmit", "Stop"]),
    ("codex", "mcp_servers", ["UserPromptSubmit", "Stop"]),
    ("gemini", "mcpServers", ["BeforeAgent", "AfterAgent"]),
    ("cursor", "mcpServers", []),
    ("vscode", "servers", []),
]


def test_the_commands_of_the_readme(shell, garden):
    garden.write({"plan.md": "# Plan\n\n" + " ".join(f"Step {n} moves tray {n} to the frame." for n in range(20))})
    printed = [shell.text(line) for line in README]
    assert "early in the morning" in printed[0]
    assert "blue pot" in printed[7]


@pytest.mark.parametrize("name", ["remind", "remind-ls"])
def test_the_program_has_both_names(garden, name):
    program = shutil.which(name, path=sysconfig.get_path("scripts"))
    done = subprocess.run([program, "search", "worms"], cwd=garden.root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "compost.md:5" in done.stdout


def test_there_is_help(shell):
    assert "search" in shell.text("--help")
    assert "--budget" in shell.text("help fetch-batch")
    assert "--dry-run" in shell.text("consolidate --help")
    assert shell.run("no-such-command").returncode == 2


def test_the_root_is_given_or_found_and_paths_start_at_either_place(shell, garden, tmp_path):
    for flag in ("--root", "--source"):
        assert shell.json(f"stats {flag} '{garden.root}'", cwd=tmp_path)["root"] == str(garden.root)
    for path in ("peppers.md", "beds/peppers.md"):
        assert shell.json(f"node-at {path} 1", cwd=garden.root / "beds")["file"] == "beds/peppers.md"


def test_the_database_is_in_the_data_folder_or_where_it_is_told(shell, home, tmp_path, monkeypatch):
    assert shell.json("stats")["db_path"].startswith(str(home / "workspaces"))
    assert shell.json(f"stats --db '{tmp_path}/flag.db'")["db_path"] == str(tmp_path / "flag.db")
    monkeypatch.setenv("REMINDB_DB", str(tmp_path / "variable.db"))
    assert shell.json("stats")["db_path"] == str(tmp_path / "variable.db")


def test_a_bare_name_is_a_memory_of_its_own(shell, home):
    shell.text("remember 'Bees swarm in May' --db hobby")
    assert "Bees swarm" in shell.text("recall bees --db hobby")
    assert "Bees swarm" not in shell.text("recall bees")
    assert (home / "named" / "hobby").is_dir()


def test_control_characters_are_spelled_out(shell, garden):
    garden.write({"odd.md": "An odd \x1b[31m note\n"})
    printed = shell.text("fetch odd.md:1")
    assert "\\x1b" in printed
    assert "\x1b" not in printed


def test_inspect_shows_the_whole_workspace(shell):
    assert "Worms" in shell.text("inspect --tree")
    assert "peppers.md" in shell.text("inspect --files")


def test_a_moved_workspace_gets_its_database_back_and_can_be_removed(shell, garden, tmp_path):
    shell.text("pin tomatoes.md:3")
    moved = garden.root.rename(tmp_path / "moved")
    check(shell.json("workspaces", cwd=tmp_path), {"workspaces": Some({"root": str(garden.root), "exists": False})})
    shell.text(["doctor", "--moved-from", garden.root], cwd=moved)
    assert shell.json("node-at tomatoes.md 3", cwd=moved)["pinned"]
    assert str(moved) in shell.text("workspaces", cwd=tmp_path)
    shell.text(["workspaces", "--remove", moved], cwd=tmp_path)
    assert str(moved) not in shell.text("workspaces", cwd=tmp_path)


def test_compile_takes_a_path_a_message_and_new_seeds(shell, garden):
    shell.text("compile")
    garden.write({".remindb/pinned": "winter.md\n", ".remindb/temperatures.json": {"*": 0.3, "winter.md": 0.9}})
    check(shell.json("node-at winter.md 1"), {"pinned": False, "temperature": 0.5})
    shell.text("compile --reseed-pinned --reseed-temperatures")
    check(shell.json("node-at winter.md 1"), {"pinned": True, "temperature": 0.9})
    garden.write({"beds/leeks.md": "Leeks\n"})
    shell.text("compile beds --message 'Add leeks'")
    assert shell.json("snapshots")["snapshots"][0]["message"] == "Add leeks"


def test_check_finds_stale_notes(shell, garden, program, monkeypatch):
    program("git")
    garden.write({"pump.md": "See [the script](pump.py).\n"}).git("init")
    for year in (2020, 2021):
        for variable in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(variable, f"{year}-01-01T00:00:00Z")
        garden.write({"pump.py": f"year = {year}\n"}).git("add", ".")
        garden.git("commit", "-m", "Change the pump")
    check(shell.json("check pump.md --stale", status=1), {"problems": [{"code": "stale-note"}]})


def test_an_export_is_imported_with_its_ids(shell):
    made = shell.json("remember 'Bees swarm in May'")["id"]
    shell.text("export all.json")
    check(json.loads((shell.folder / "all.json").read_text()), {"version": 3, "episodes": [{"id": made}]})
    for _ in range(2):
        shell.text("import all.json --db other")
    check(shell.json("inspect -e --db other"), {"episodes": [{"id": made}]})


def test_an_answer_is_read_from_a_file(shell, tmp_path):
    made = shell.json("remember 'Bees swarm in May'")["id"]
    concept = {"temp_id": "NEW_0", "title": "Bees", "summary": "They swarm.", "source_episodes": [made]}
    (tmp_path / "answer.json").write_text(json.dumps({"new_concepts": [concept]}))
    shell.text(["apply-consolidation", shell.json("pending-work")["batch"], tmp_path / "answer.json"])
    check(shell.json("inspect"), {"concepts": [{"title": "Bees"}]})


def test_an_episode_is_named_by_six_digits_or_its_place(shell):
    made = shell.json("remember 'Bees swarm in May'")
    for name in (made["id"][:6], f"{made['file']}:{made['line']}"):
        assert shell.json(f"update-episode {name} --type fact")["id"] == made["id"]


def test_work_is_done_at_once_or_in_the_background(shell):
    check(shell.json("ingest -f 'We decided to use Postgres.'"), {"ids": [str]})
    shell.text("remember 'Redis cache TTL is 300 seconds' -t fact")
    assert shell.text("status")
    shell.text("consolidate -b --force")
    until(lambda: shell.json("status")["unconsolidated_episodes"] == 0, 60)
    until(lambda: not shell.json("status")["consolidating"], 60)


def test_the_flags_of_search_by_meaning_name_a_model_that_is_missing(shell, user_settings, tmp_path):
    """With a model they are tested in tests/models."""
    user_settings({"search": {"model": str(tmp_path / "no-embedder"), "reranker": str(tmp_path / "no-reranker")}})
    for line, cause in [
        ("search worms --rerank", "no-reranker"),
        ("search worms --embedding local", "no-embedder"),
        ("embed-episodes --embedding local", "no-embedder"),
    ]:
        done = shell.run(line)
        assert done.returncode in (0, 1), done
        check(done.stdout + done.stderr, Text(rf"{cause}|\[semantic\]"), where=line)


@pytest.mark.parametrize(("client", "servers", "events"), CLIENTS)
def test_mcp_config_gives_the_server_and_the_hooks(shell, client, servers, events):
    assert "serve" in shell.text(f"mcp-config {client}")
    config = shell.json(f"mcp-config {client}")
    check(config, {servers: {"remind": {"command": str, "args": Some("serve")}}})
    assert set(config.get("hooks", [])) >= set(events)


def test_the_hooks_inject_and_record(shell, garden):
    shell.text("memory add user 'Prefers short answers'")
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s1", "cwd": str(garden.root), "prompt": "Prune figs"}
    assert "Prefers short answers" in shell.text("context --hook", stdin=json.dumps(event))
    shell.text("messages hook", stdin=json.dumps(event))
    check(shell.json("session-search figs"), {"results": [{"role": "user"}]})
    assert "USER.md" in shell.text("memory")


def test_the_personal_folder_is_a_workspace(shell, home):
    shell.text("memory add user 'Prefers short answers'")
    (event,) = shell.json("events")["events"]
    shell.text(["revert", event["snapshot_id"], "--root", home / "personal"])
    assert "short answers" not in shell.text("context")


def test_the_skill_is_installed(shell, garden, tmp_path):
    shell.text("skill-install")
    shell.text(["skill-install", "--to", tmp_path / "skills"])
    for folder in (garden.root / ".claude" / "skills", tmp_path / "skills"):
        assert list(folder.glob("*/SKILL.md"))


def test_bench_runs_its_scenarios(shell):
    printed = shell.text("bench --budget 1000 --query worms --query frost")
    for scenario in ("tree", "worms", "frost", "fetch", "delta"):
        assert scenario in printed
