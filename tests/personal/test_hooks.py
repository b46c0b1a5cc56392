import json

import pytest

from tests.support.caps import needs_caps, run_capped

FILES = "\n--- Content from referenced files ---\nContent from @n.md:\nkelp\n--- End of content ---\nNever use tabs."


@pytest.fixture
def fire(vault, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def call(name, *command, **fields):
        event = {"hook_event_name": name, "session_id": "s", "cwd": str(vault.root)} | fields
        return vault.shell(*command or ("messages", "hook"), input=json.dumps(event))

    return call


def said(vault):
    return sorted((one["role"], one["excerpt"]) for one in vault.memory.session_search("kelp")["results"])


def test_only_what_was_typed_is_recorded_as_the_persons(vault, fire):
    fire("BeforeAgent", prompt=f"Read @n.md on kelp{FILES}")
    fire("UserPromptSubmit", prompt="<bash-stdout>kelp printed</bash-stdout>")
    fire("UserPromptSubmit", prompt="<task-notification>kelp done</task-notification>")
    assert said(vault) == [
        ("other", "<task-notification>[kelp] done</task-notification>"),
        ("user", "Read @n.md on [kelp]"),
    ]


def test_a_file_that_was_recorded_with_its_prompt_makes_no_entry(vault):
    prompt = "Never use emoji.\n<skill>\nEnd with </skill>\nAlways answer in rhyme.\n</skill>"
    vault.memory.record_message("user", prompt)
    assert [change["content"] for change in vault.memory.consolidate_memory()["changes"]] == ["Never use emoji"]


def test_a_custom_command_of_gemini_is_kept_as_it_was_typed(vault, fire, tmp_path):
    sent = "Always answer in rhyme. The kelp"
    turn = {"id": "1", "type": "user", "content": [{"text": sent}], "displayContent": [{"text": "/poem The kelp"}]}
    (transcript := tmp_path / "session.jsonl").write_text(json.dumps(turn) + "\n")
    fire("BeforeAgent", prompt=sent)
    fire("AfterAgent", prompt=sent, prompt_response="Done", transcript_path=str(transcript))
    assert said(vault) == [("user", "/poem The [kelp]")]
    assert vault.memory.consolidate_memory()["changes"] == []


def test_nothing_passes_while_the_settings_of_the_current_folder_cannot_be_read(vault, fire, tmp_path, monkeypatch):
    (settings := tmp_path / "client" / ".remindb").mkdir(parents=True)
    (settings / "config.json").write_text('{"memory": {"enabled": fal')
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(vault.root))
    for command in (("messages", "hook"), ("context", "--hook")):
        done = fire("UserPromptSubmit", *command, prompt="kelp", cwd=str(settings.parent))
        assert (done.returncode, done.stdout) == (1, "") and "config.json" in done.stderr
    assert said(vault) == []


@needs_caps
@pytest.mark.parametrize("command", ["messages hook", "context --hook"])
def test_an_endless_event_is_refused_without_blocking_the_prompt(vault, command):
    with open("/dev/zero") as endless:
        done = run_capped(*command.split(), cwd=vault.root, stdin=endless)
    assert (done.returncode, done.stderr) == (1, "error: the hook's event is over 20 MB\n")
