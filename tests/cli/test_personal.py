import io
import json

import pytest

from remind_ls.cli.main import run


@pytest.fixture
def remind(vault, monkeypatch, capsys):
    monkeypatch.chdir(vault.root)

    def call(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = run(list(arguments))
        out, err = capsys.readouterr()
        return (status, err) if status else out

    return call


def test_entries_from_the_command_line(remind, home):
    assert remind("memory", "add", "user", "Likes tea") == "Added to USER.md. 26/1375 chars\n"
    remind("memory", "add", "--target", "user", "-", stdin="Has a cat\r\nRides a bike\r\n")
    remind("memory", "replace", "user", "tea", "Likes coffee")
    remind("memory", "remove", "user", "--old-text", "bike")
    remind("memory", "pin", "user", "cat")
    assert remind("memory").endswith("USER.md  39/1375 chars, 3%\n  Likes coffee\n  Has a cat  pinned\n")
    assert remind("--root", ".", "context").endswith("Likes coffee\nHas a cat\n")
    assert "USER.md: Likes tea -> Likes coffee" in remind("events", "--type", "replace")
    assert len(json.loads(remind("events", "--json"))["events"]) == 5
    assert [path.name.split("-")[0] for path in (home / "workspaces").iterdir()] == ["personal"]


def test_messages_from_the_command_line(remind, vault):
    vault.write({"old.jsonl": '{"role": "user", "content": "Never use emoji."}\n{}\n'})
    assert (
        remind("messages", "import", "old.jsonl") == "imported 1 message from 1 file; skipped 1 line with no message\n"
    )
    assert remind("messages", "add", "tool", "emoji \x1b[2J", "--conversation", "new") == "recorded in new\n"
    assert "add USER.md: Never use emoji  from old" in remind("memory", "consolidate")
    assert "Never use [emoji]." in (shown := remind("session-search", "the", "emoji"))
    assert "\x1b" not in shown
    assert remind("messages", "purge", "old") == "erased 1 message\n"


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        ("memory append user x", 2, "the action must be one of list, add"),
        ("memory add user Likes tea", 2, "put quotes around"),
        ("memory add user", 2, "content is needed"),
        ("memory remove user tea", 1, "No entry found"),
        ("messages import", 2, "a file or a folder"),
        ("context --root missing", 1, "is not a folder"),
        # To an agent, 2 would mean that the user's prompt is to be blocked.
        ("messages hook", 1, "a hook needs a JSON object"),
        ("context --hook", 1, "a hook needs a JSON object"),
    ],
)
def test_bad_calls_name_their_cause(remind, arguments, status, reason):
    code, said = remind(*arguments.split())
    assert code == status and reason in said


def test_the_llm_flag_chooses_the_model_for_a_consolidation(remind, stand_in, home):
    settings = stand_in.answer({"entries": []}).settings() | {"provider": None}
    (home / "config.json").write_text(json.dumps({"llm": settings}))
    remind("messages", "add", "user", "Tables are not my thing at all.")
    assert "with openai:" in remind("memory", "consolidate", "--llm", "openai")


def test_context_names_a_limit_that_it_cannot_use(vault, home, capsys):
    (home / "config.json").write_text('{"memory": {"userCharLimit": "500"}}')
    assert run(["context", "--root", str(vault.root)]) == 0
    out, err = capsys.readouterr()
    assert "/1375 chars" in out and "memory.userCharLimit must be a whole number" in err


def test_a_hook_keeps_machines_and_opted_out_projects_apart(remind, vault, tmp_path, monkeypatch):
    def event(**fields):
        return json.dumps({"hook_event_name": "UserPromptSubmit", "cwd": str(tmp_path), "session_id": "s"} | fields)

    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    remind("messages", "hook", stdin=event(prompt="kelp by timer", source="schedule_wakeup"))
    remind("messages", "hook", stdin=event(prompt="kelp by an agent", agent_id="a1"))
    remind("messages", "hook", stdin=event(hook_event_name="Stop", last_assistant_message=None))
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(vault.configure(memory={"enabled": False}).root))
    remind("messages", "hook", stdin=event(prompt="kelp in secret"))
    assert remind("context", "--hook", stdin=event()) == ""
    assert [one["role"] for one in json.loads(remind("session-search", "kelp", "--json"))["results"]] == ["other"] * 2
