import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from remind_ls.admin.agents import entries
from remind_ls.cli.main import run


def printed(capsys, vault, *arguments):
    assert run(["mcp-config", *arguments, "--root", str(vault.root)]) == 0
    return capsys.readouterr()


needs_posix = pytest.mark.skipif(os.name == "nt", reason="the test's programs are shell scripts")


def settings_for(capsys, client, *arguments):
    assert run(["mcp-config", client, "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def hook_commands(capsys, client):
    hooks = settings_for(capsys, client)["hooks"]
    return [hook["command"] for groups in hooks.values() for hook in groups[0]["hooks"]]


def filled_in_by_gemini(text, environment):
    """What Gemini CLI does to every string of its settings."""

    def value(found):
        name, default = found[1] or found[2], found[3]
        return environment.get(name) or (found[0] if default is None else default)

    return re.sub(r"\$(?:(\w+)|{([^}]+?)(?::-([^}]*))?})", value, text)


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(params=["claude-code", "codex", "gemini", "claude-code on Windows", "gemini on Windows"])
def run_hook(request, capsys, monkeypatch, program):
    """Runs the hook that is printed for a program, in the client's shell and as the client does."""
    client, _, system = request.param.partition(" on ")
    monkeypatch.setattr(entries, "_is_windows", lambda: bool(system))
    is_powershell = request.param == "gemini on Windows"
    if is_powershell and not shutil.which("pwsh"):
        pytest.skip("pwsh is not installed")

    def call(path, event=""):
        monkeypatch.setattr(entries, "this_program", lambda: [str(path)])
        command = hook_commands(capsys, client)[0]
        environment = {name: os.environ[name] for name in ("PATH", "HOME")} | {"env": "test"}
        if client == "gemini":
            command = filled_in_by_gemini(command, environment)
        shell = [program("bash" if system or client == "gemini" else "sh"), "-c"]
        if is_powershell:
            shell = ["pwsh", "-NoProfile", "-NonInteractive", "-Command"]
            command += "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
            environment |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        options = {"capture_output": True, "encoding": "utf-8", "check": False}
        return subprocess.run([*shell, command], input=event, env=environment, **options)

    return call


@needs_posix
def test_a_hook_gets_its_event_and_its_home_whatever_the_paths_hold(run_hook, tmp_path, monkeypatch):
    folder = tmp_path / "Zoë O’Neil's $HOME (x86) & `co`"
    monkeypatch.setenv("REMIND_LS_HOME", str(folder))
    echo = script(folder / "remind-ls", 'printf "%s|" "$REMIND_LS_HOME" "$REMIND_LS_OFFLINE" "$@"; cat')
    done = run_hook(echo, '{"prompt": "café"}')
    assert (done.returncode, done.stdout.strip()) == (0, f'{folder}|1|context|--hook|{{"prompt": "café"}}')


@needs_posix
@pytest.mark.parametrize("body", [None, "exit 2", "kill -9 $$"])
def test_a_hook_that_fails_gives_the_status_that_blocks_no_prompt(run_hook, tmp_path, body):
    path = script(tmp_path / "remind-ls", body) if body else tmp_path / "moved" / "remind-ls"
    assert run_hook(path).returncode == 1


def test_windows_paths_are_quoted_for_the_shell_of_each_client(capsys, monkeypatch):
    monkeypatch.setattr(entries, "_is_windows", lambda: True)
    monkeypatch.setattr(entries, "this_program", lambda: [r"C:\Users\O'Neil\remind-ls.exe"])
    for name in ("REMIND_LS_HOME", "XDG_DATA_HOME", "REMIND_LS_OFFLINE"):
        monkeypatch.delenv(name)
    in_git_bash = """'C:/Users/O'"'"'Neil/remind-ls.exe' context --hook || exit 1"""
    in_powershell = r"& 'C:\Users\O''Neil\remind-ls.exe' 'context' '--hook'; if (-not $?) { exit 1 }"
    commands = [hook_commands(capsys, client)[0] for client in ("claude-code", "codex", "gemini")]
    assert commands == [in_git_bash, in_powershell, in_powershell]


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_a_stanza_for_every_project_names_none(vault, tmp_path, capsys, monkeypatch, client):
    monkeypatch.chdir(vault.root)
    monkeypatch.setenv("REMINDB_DB", str(tmp_path / "this-project.db"))
    assert run(["mcp-config", client]) == 0
    out, err = capsys.readouterr()
    assert f"add this to ~/.{client}/" in err
    assert "--source" not in out and "--db" not in out and str(vault.root) not in out


@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor", "gemini", "vscode"])
def test_a_stanza_that_names_a_workspace_is_for_the_projects_file(vault, capsys, client):
    out, err = printed(capsys, vault, client)
    assert "--source" in out
    assert re.fullmatch(r"note: add this to \.\S+ in the project", err.splitlines()[0])


def test_a_stanza_printed_in_the_home_folder_does_not_open_all_of_it(home, capsys, monkeypatch):
    monkeypatch.chdir(home.parent)
    assert settings_for(capsys, "cursor")["mcpServers"]["remind"]["args"][-1] == "serve"


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_DATA_HOME is for Linux")
@pytest.mark.parametrize("client", ["claude-code", "codex", "cursor", "gemini", "vscode"])
def test_the_server_has_the_shells_home_in_a_stripped_environment(vault, tmp_path, capsys, monkeypatch, client):
    monkeypatch.delenv("REMIND_LS_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    assert vault.shell("memory", "add", "user", "Likes tea").returncode == 0
    server = next(iter(settings_for(capsys, client).values()))["remind"]
    assert server["env"]["REMIND_LS_OFFLINE"] == "1"
    environment = {"HOME": os.environ["HOME"]} | server["env"]
    assert b"Likes tea" in subprocess.check_output([sys.executable, "-m", "remind_ls", "context"], env=environment)


def test_keys_are_passed_by_name_and_never_written(home, capsys, monkeypatch):
    llm = {"openai": {"api_key_env": "WORK_KEY"}, "azure_openai": {"api_key_env": "SESAME0MISPLACED"}}
    (home / "config.json").write_text(json.dumps({"llm": llm}))
    secret = {"WORK_KEY": "sesame1", "ANTHROPIC_API_KEY": "sesame2", "OPENAI_BASE_URL": "http://me:sesame3@localhost"}
    for name, value in secret.items():
        monkeypatch.setenv(name, value)
    codex, gemini = settings_for(capsys, "codex"), settings_for(capsys, "gemini")
    assert "sesame" not in json.dumps([codex, gemini]).lower()
    assert {*secret, "LLM_PROVIDER", "XDG_CONFIG_HOME"} <= set(codex["mcp_servers"]["remind"]["env_vars"])
    given = gemini["mcpServers"]["remind"]["env"]
    assert {name: filled_in_by_gemini(given[name], os.environ) for name in secret} == secret


def test_gemini_does_not_take_part_of_a_path_for_a_variable(tmp_path, capsys):
    (root := tmp_path / "$HOME").mkdir()
    arguments = settings_for(capsys, "gemini", "--root", str(root))["mcpServers"]["remind"]["args"]
    assert filled_in_by_gemini(arguments[-1], {"HOME": "/elsewhere"}) == str(root)


@needs_posix
@pytest.mark.parametrize(
    ("client", "prompt", "answer", "field"),
    [
        ("claude-code", "UserPromptSubmit", "Stop", "last_assistant_message"),
        ("gemini", "BeforeAgent", "AfterAgent", "prompt_response"),
    ],
)
def test_the_printed_hooks_inject_and_record(vault, tmp_path, capsys, monkeypatch, client, prompt, answer, field):
    def fire(event, **fields):
        given = json.dumps({"hook_event_name": event, "session_id": "s1", "cwd": str(vault.root)} | fields)
        env = {
            name: value for name, value in os.environ.items() if name not in ("REMIND_LS_HOME", "CLAUDE_PROJECT_DIR")
        }
        commands = [hook["command"] for hook in hooks[event][0]["hooks"]]
        return [json.loads(subprocess.check_output(one, shell=True, input=given.encode(), env=env)) for one in commands]

    monkeypatch.setenv("REMIND_LS_HOME", str(tmp_path / "it's $HOME"))
    vault.memory.memory("add", "user", "Likes tea")
    hooks = json.loads(printed(capsys, vault, client, "--json").out)["hooks"]
    injected, _ = fire(prompt, prompt="Where is the kelp?")
    assert injected == {
        "hookSpecificOutput": {"hookEventName": prompt, "additionalContext": vault.memory.context()["text"]}
    }
    assert fire(answer, **{field: "The kelp is drying."}) == [{}]
    results = vault.memory.session_search("kelp")["results"]
    assert sorted((one["role"], one["conversation"]) for one in results) == [("assistant", "s1"), ("user", "s1")]


def test_each_stanza_is_printed_with_its_file(vault, capsys):
    out, err = printed(capsys, vault, "codex")
    server, _, hooks = out.partition("\n{\n")
    assert tomllib.loads(server)["mcp_servers"]["remind"]["args"][-3:] == ["serve", "--source", str(vault.root)]
    assert list(json.loads("{" + hooks)["hooks"]) == [
        "SessionStart",
        "SubagentStart",
        "UserPromptSubmit",
        "PreToolUse",
        "Stop",
    ]
    assert "config.toml" in err and "hooks.json" in err
    assert list(json.loads(printed(capsys, vault, "cursor").out)) == ["mcpServers"]
