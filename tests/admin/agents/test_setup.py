import json
import os
import sys
import tomllib
from pathlib import Path

import pytest

from remind_ls.admin.agents import entries
from remind_ls.admin.agents.clients import CLIENTS, CODEX, user_location
from remind_ls.admin.agents.json_text import JsonText
from remind_ls.admin.agents.setup import AgentSetup
from remind_ls.cli.main import run
from remind_ls.errors import ConflictError
from remind_ls.workspace.locations import Root

needs_posix = pytest.mark.skipif(os.name == "nt", reason="it needs symlinks, modes or a terminal")
THEIR_HOOK = {"hooks": [{"type": "command", "command": "remind-ls context --hook | tee log"}]}
OTHERS = {
    "~/.claude.json": '{\n  "numStartups": 3,\n  "big": 1e400,\n  "mcpServers": {\n    "db": {"command": "db"}\n  }\n}',
    "~/.claude/settings.json": json.dumps({"model": "é", "hooks": {"Stop": [THEIR_HOOK]}}, indent=4) + "\n",
    "~/.codex/config.toml": '# Mine\r\n[mcp_servers.db]\r\ncommand  = "db" # fast\r\n\r\n# Looks\r\n[tui]\r\na = 1\r\n',
    "~/.codex/hooks.json": json.dumps({"hooks": {"Stop": [THEIR_HOOK]}}),
    "~/.gemini/settings.json": '\ufeff// Mine\r\n{\r\n\t"url": "http://a/*b*/" // why\r\n\t/* end */\r\n}\r\n',
    "~/.cursor/mcp.json": '{"mcpServers": {"db": {"url": "http://localhost"}}}',
    "~/.cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{"command": "say done"}]\n  }\n}\n',
    ".vscode/mcp.json": '{\n  "servers": {\n    // The database\n    "db": {"command": "db",},\n  },\n}\n',
}


@pytest.fixture(autouse=True)
def project(vault, monkeypatch):
    (vault.root / ".git").mkdir()
    monkeypatch.chdir(vault.root)
    return vault.root


def write(files):
    for name, content in files.items():
        path = Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=2) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def read(name):
    text = Path(name).expanduser().read_text("utf-8-sig")
    return tomllib.loads(text) if name.endswith(".toml") else JsonText(text).data


def everything():
    paths = [*Path.home().glob(".*"), *Path.home().glob(".*/**/*"), *Path.cwd().rglob("*")]
    return {path: path.read_bytes() for path in paths if path.is_file()}


def health(vault):
    (check,) = (each for each in vault.memory.doctor()["checks"] if each["name"] == "agents")
    return f"{check['status']}: {check['detail']}"


def hooks_in(name):
    return [(hook.place[1], " ".join(hook.call.arguments)) for hook in entries.our_hooks(read(name))]


@pytest.mark.parametrize("others", [{}, OTHERS], ids=["empty", "others"])
@pytest.mark.parametrize("name", CLIENTS)
def test_setup_adds_once_keeps_the_rest_and_is_undone_to_the_byte(name, others, project, capsys):
    write(others)
    before, client = everything(), CLIENTS[name]
    assert run(["setup", name, "--dry-run"]) == 0
    shown = capsys.readouterr().out
    assert "+ server remind" in shown and "+ hook" in shown and everything() == before

    assert run(["setup", name]) == 0
    assert capsys.readouterr().out.startswith(shown.removesuffix("nothing was changed\n"))
    after = everything()
    server = read(client.user_file or client.project_file)[client.section]["remind"]
    assert entries.our_server(server).arguments[:3] == ["serve", "--tools", "core"]
    wanted = [(point.event, " ".join(command)) for point in client.hooks for command in point.commands]
    assert sorted(hooks_in(client.hooks_file)) == sorted(wanted)
    assert not any(os.fsencode(project) in data for data in after.values())
    for path, data in before.items():
        rest = iter(after[path])
        assert all(byte in rest for byte in data), f"{path} lost a character"
        assert b"\r\n" not in data or after[path].count(b"\n") == after[path].count(b"\r\n")

    assert run(["setup", name]) == 0
    assert "already" in capsys.readouterr().out and everything() == after
    assert run(["setup", name, "--remove"]) == 0
    assert everything() == before
    assert run(["setup", name, "--remove"]) == 0


def test_what_was_added_by_hand_is_replaced_and_keeps_its_extras(project, vault, capsys):
    old = {"command": "/old/bin/remind-ls", "args": ["serve", "--source", "/where/it/was"]}
    theirs = {"type": "command", "command": "notify"}
    inject = {"type": "command", "command": "REMIND_LS_HOME='/a b' /old/bin/remind-ls context --hook || exit 1"}
    record = {"type": "command", "command": "python3 -m remind_ls messages hook"}
    notes = {"command": "remind-ls", "args": ["serve", "--source", str(Path.home())]}
    mine = {"command": "uvx", "args": ["remind-ls", "serve", "--tools=all", "--llm", "none"], "env": {"A": "1"}}
    servers = {"remind": mine, "remindb": {"command": "remind", "args": ["serve"]}, "notes": notes}
    local = {project.as_posix(): {"mcpServers": {"memory": {"command": "remind-ls", "args": ["serve"]}}}}
    hooks = {"UserPromptSubmit": [{"hooks": [inject, record]}, THEIR_HOOK], "Stop": [{"hooks": [theirs, record]}]}
    write({".mcp.json": {"mcpServers": {"remind": old}}, "~/.claude/settings.json": {"hooks": hooks}})
    write({"~/.claude.json": {"mcpServers": servers, "projects": local}})
    faults = health(vault)
    assert faults.startswith("warn") and "/old/bin/remind-ls is gone" in faults and "/where/it/was is gone" in faults
    assert "no hook for SessionStart" in faults

    assert run(["setup", "claude"]) == 0
    assert "- server remind: /old/bin/remind-ls serve --source /where/it/was" in capsys.readouterr().out
    assert not (project / ".mcp.json").exists()
    settings = read("~/.claude.json")
    assert list(settings["mcpServers"]) == ["remind", "notes"] and settings["mcpServers"]["notes"] == notes
    assert settings["projects"] == {project.as_posix(): {"mcpServers": {}}}
    assert settings["mcpServers"]["remind"]["args"][-5:] == ["serve", "--tools", "core", "--llm", "none"]
    assert settings["mcpServers"]["remind"]["env"]["A"] == "1"
    hooks = read("~/.claude/settings.json")["hooks"]
    assert hooks["UserPromptSubmit"][1] == THEIR_HOOK and hooks["Stop"][0] == {"hooks": [theirs]}
    assert len(found := hooks_in("~/.claude/settings.json")) == len(set(found)) == 6
    assert health(vault) == "pass: claude-code"


@pytest.mark.parametrize("arguments", [["serve"], ["serve", "--source", "docs"], ["serve", "--db", "/a.db"]])
def test_a_projects_server_that_may_be_the_teams_or_names_other_notes_stays(arguments, capsys):
    write({".mcp.json": (shared := {"mcpServers": {"remind": {"command": "remind-ls", "args": arguments}}})})
    assert run(["setup", "claude-code"]) == 0
    assert read(".mcp.json") == shared and "is used instead" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        '[mcp_servers.remind]\ncommand = "remind-ls"\nargs = ["serve"]\nstartup_timeout_sec = 9\n\n'
        '[mcp_servers.remind.env]\nA = "1"\n\n# Keep\n[mcp_servers.db]\ncommand = "db"\n',
        '[mcp_servers.db]\ncommand = "db"\n[tui]\n[mcp_servers.remind]\ncommand = "remind-ls"\nargs = ["serve"]\n'
        '# Keep\n[other]\n[mcp_servers.remind.tools.fetch]\napproval_mode = "approve"\n',
        '# Keep\nmcp_servers = { db = { command = "db" } }\n',
        '# Keep\nmcp_servers.db.command = "db"\n[tui]\n',
        'mcp_servers.remind.command = "remind"\nmcp_servers.remind.args = ["serve"]\n'
        '# Keep\nmcp_servers.db.command = "db"',
        '[mcp_servers]\nremind = { command = "remind", args = ["serve"] }\n# Keep\ndb = { command = "db" }\n',
    ],
)
def test_each_way_to_write_toml_keeps_its_comments_and_other_servers(text):
    write({"~/.codex/config.toml": text})
    expected = tomllib.loads(text)
    old = expected["mcp_servers"].pop("remind", {})
    assert run(["setup", "codex"]) == 0
    now = read("~/.codex/config.toml")
    server = now["mcp_servers"].pop("remind")
    assert now == expected and server["args"][-1] == "core" and server.keys() >= old.keys()
    assert run(["setup", "codex", "--remove"]) == 0
    assert read("~/.codex/config.toml") == expected and "# Keep" in user_location(CODEX.user_file).read_text()


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("hooks.json", '{\n  "hooks": {\n}', "line 3"),
        ("hooks.json", "{,}", "line 1"),
        ("hooks.json", "[]", "does not hold an object"),
        ("hooks.json", '{"hooks": []}', "hooks must be an object"),
        ("hooks.json", '{"hooks": {"Stop": "x"}}', "hooks.Stop must be a list"),
        ("hooks.json", '{"hooks": {}, "hooks": {}}', "given twice"),
        ("hooks.json", "{}".encode("utf-16"), "not UTF-8"),
        pytest.param("hooks.json", "[" * 100_000, "nested too deeply", id="deep"),
        ("config.toml", "a = 1\nb = \n", "line 2"),
        ("config.toml", "mcp_servers = 1", "mcp_servers must be"),
        ("config.toml", '[mcp_servers.remind]\ncommand = "remind-mcp"', "another program's server"),
    ],
)
def test_a_file_that_cannot_be_merged_is_refused_and_none_is_written(file, content, cause, capsys):
    write({f"~/.codex/{file}": content})
    before = everything()
    assert run(["setup", "codex"]) == 1
    error = capsys.readouterr().err
    assert file in error and cause in error and everything() == before


@needs_posix
def test_links_and_modes_stay_and_a_read_only_file_is_refused(tmp_path, capsys):
    write({str(real := tmp_path / "dotfiles" / "hooks.json"): "{}\n"})
    (link := user_location(CODEX.hooks_file)).parent.mkdir()
    link.symlink_to(real)
    real.chmod(0o440)
    assert run(["setup", "codex"]) == 1
    assert "read-only" in capsys.readouterr().err and not user_location(CODEX.user_file).exists()
    real.chmod(0o640)
    assert run(["setup", "codex"]) == 0
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and hooks_in(str(real))
    assert user_location(CODEX.user_file).stat().st_mode & 0o777 == 0o600
    assert run(["setup", "codex", "--remove"]) == 0
    assert link.is_symlink() and real.read_text() == "{}\n"


@needs_posix
def test_a_project_cannot_lead_a_write_out_of_itself(project, tmp_path, capsys):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (project / ".vscode").symlink_to(elsewhere)
    assert run(["setup", "vscode"]) == 2
    assert "symlink" in capsys.readouterr().err and not list(elsewhere.iterdir())


def test_a_file_that_changes_meanwhile_is_left_alone(project):
    write({"~/.claude.json": "{}"})
    setup = AgentSetup(CLIENTS["claude-code"], Root(project))
    setup.connect()
    write({"~/.claude.json": '{"new": 1}'})
    with pytest.raises(ConflictError, match="run this again"):
        setup.apply()
    assert read("~/.claude.json") == {"new": 1}


def test_an_agents_own_variable_moves_its_files(tmp_path, monkeypatch):
    for name, variable in {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "gemini": "GEMINI_CLI_HOME"}.items():
        monkeypatch.setenv(variable, str(tmp_path / "own"))
        assert run(["setup", name]) == 0
    made = {path.relative_to(tmp_path / "own").as_posix() for path in (tmp_path / "own").rglob("*") if path.is_file()}
    assert made == {".claude.json", "settings.json", "config.toml", "hooks.json", ".gemini/settings.json"}
    assert everything() == {}


@pytest.mark.parametrize("is_windows", [False, True])
@pytest.mark.parametrize("name", CLIENTS)
def test_our_entries_are_known_again_whatever_the_paths_hold(name, is_windows, monkeypatch):
    program = "/Zoë O'Neil $HOME (x86) & co/remind-ls.exe"
    monkeypatch.setattr(entries, "_is_windows", lambda: is_windows)
    monkeypatch.setattr(entries, "this_program", lambda: [program])
    monkeypatch.setenv("REMIND_LS_HOME", str(Path.home() / "it's; $HOME"))
    assert run(["setup", name]) == 0
    once = everything()
    assert {hook.call.program for hook in entries.our_hooks(read(CLIENTS[name].hooks_file))} == {program}
    assert run(["setup", name]) == 0 and everything() == once
    assert run(["setup", name, "--remove"]) == 0 and everything() == {}


@pytest.mark.parametrize("answer", ["n", ""])
def test_on_a_terminal_the_user_is_asked(answer, monkeypatch, capsys):
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    shown = []
    monkeypatch.setattr("builtins.input", lambda _: shown.append((capsys.readouterr().out, everything())) or answer)
    assert run(["setup", "gemini"]) == (1 if answer else 0)
    assert "+ server remind" in shown[0][0] and shown[0][1] == {} and bool(everything()) == (not answer)


def test_doctor_names_what_keeps_an_agent_from_working(vault, capsys):
    write({"~/.cursor/mcp.json": "{broken, and not ours"})
    assert health(vault).startswith("pass: none is connected")
    for name in ("gemini", "vscode", "claude-code"):
        run(["setup", name])
    assert health(vault) == "pass: claude-code, gemini, vscode"
    run(["setup", "codex"])
    assert "codex: the hooks do not run until you trust them" in health(vault)
    write({"~/.gemini/settings.json": '{"remind"'})
    assert "settings.json cannot be used until it is mended" in health(vault)

    settings = read("~/.claude/settings.json")
    write({"~/.claude/settings.json": settings | {"disableAllHooks": True}})
    assert "disableAllHooks" in health(vault)
    write({"~/.claude/settings.json": settings | {"enabledPlugins": {"remind@remind-ls": True}}})
    assert "run `remind setup claude-code --remove`" in health(vault)
    assert run(["setup", "claude-code"]) == 1 and "the plugin" in capsys.readouterr().err


@pytest.mark.parametrize("words", [[], ["emacs"], ["codex", "--db", "a.db"], ["codex", "--root", "."]])
def test_bad_usage_changes_nothing(words):
    assert run(["setup", *words]) == 2 and everything() == {}


def test_cursors_server_finds_the_workspace_around_the_open_folder(vault, agent, monkeypatch):
    vault.write({"beds.md": "Kelp goes on the beds.\n", "src/a.py": ""})
    run(["setup", "cursor"])
    flags = entries.our_server(read("~/.cursor/mcp.json")["mcpServers"]["remind"]).arguments[1:]
    monkeypatch.chdir(Path.home())
    me = agent(*(flag.replace("${workspaceFolder}", str(vault.root / "src")) for flag in flags), root=None)
    assert "on the beds" in me.call("search", query="kelp")


def test_tools_that_were_put_beside_the_core_ones_stay(project):
    mine = {"command": "remind-ls", "args": ["serve", "--tools=core,history"]}
    write({"~/.claude.json": {"mcpServers": {"remind": mine}}})
    assert run(["setup", "claude"]) == 0
    assert read("~/.claude.json")["mcpServers"]["remind"]["args"][-2:] == ["--tools", "core,history"]
