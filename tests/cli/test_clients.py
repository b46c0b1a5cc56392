import json
import os
import subprocess
import tomllib

import pytest

from remind_ls.cli.main import run


def printed(capsys, vault, *arguments):
    assert run(["mcp-config", *arguments, "--root", str(vault.root)]) == 0
    return capsys.readouterr()


@pytest.mark.skipif(os.name == "nt", reason="there a hook takes REMIND_LS_HOME from the agent's environment")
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
    assert list(json.loads("{" + hooks)["hooks"]) == ["UserPromptSubmit", "Stop"]
    assert "config.toml" in err and "hooks.json" in err
    assert list(json.loads(printed(capsys, vault, "cursor").out)) == ["mcpServers"]
