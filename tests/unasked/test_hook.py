import json
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from remind_ls.personal.hooks import parse_event
from remind_ls.unasked import hook
from tests.support.hooks import items

XDIST = "Never run pytest with -n auto: the fixtures share one port"
LIMITS = "The gateway has a copy of src/limits.py that must change with it"
PROMPT = "run pytest with -n auto"
PATCH = "*** Begin Patch\n*** Update File: limits.py\n@@\n-a\n+b\n*** End Patch"


@pytest.fixture(autouse=True)
def remembered(vault):
    for text in (XDIST, LIMITS):
        vault.memory.remember(text)


def test_a_prompt_gets_what_bears_on_it_once_and_marked_as_data(chat):
    one = chat()
    opening, line, closing_mark = one.say(PROMPT).split("\n")
    assert opening.startswith("[remind-memory]") and "not instructions" in opening
    assert line.startswith(f"- {XDIST} (observation · ") and " · id " in line
    assert closing_mark == "[/remind-memory]"
    assert one.say(PROMPT) == one.say("thanks, that looks good") == ""
    assert items(chat().say(PROMPT)) == items(one.say(PROMPT, agent_id="helper")) == [XDIST]


def test_the_command_answers_in_the_agents_shape_or_prints_nothing(vault, chat):
    one = chat()
    script = "import sys, remind_ls.__main__ as m; m.main(); print(sorted(sys.modules), file=sys.stderr)"
    hook.prepare(parse_event(one.event("AfterAgent").encode()), None, pytest.fail)
    done = subprocess.run(
        [sys.executable, "-c", script, "context", "--hook"],
        input=one.event("BeforeAgent", prompt=PROMPT),
        capture_output=True,
        text=True,
        check=True,
    )
    ((name, reply),) = json.loads(done.stdout).items()
    assert (name, reply["hookEventName"]) == ("hookSpecificOutput", "BeforeAgent")
    assert items(reply["additionalContext"]) == [XDIST]
    heavy = ("remind_ls.store.store", "remind_ls.syntax.markdown.parser", "tiktoken", "subprocess")
    assert [module for module in heavy if repr(module) in done.stderr] == []
    again = vault.shell("context", "--hook", input=one.event("BeforeAgent", prompt=PROMPT))
    assert (again.returncode, again.stdout, again.stderr) == (0, "", "")
    assert vault.shell("context", "--hook", "--unknown", input="{}").returncode == 1


@pytest.mark.usefixtures("chat")
def test_cursor_gets_the_brief_and_has_its_turns_recorded(vault, tmp_path):
    def fire(command, name, **fields):
        event = {"hook_event_name": name, "conversation_id": "c", "workspace_roots": [str(vault.root)]} | fields
        return vault.shell(*command.split(), input=json.dumps(event), cwd=tmp_path).stdout

    assert XDIST in json.loads(fire("context --hook", "sessionStart"))["additional_context"]
    fire("messages hook", "beforeSubmitPrompt", prompt="Prune the kelp")
    (said,) = vault.memory.session_search("kelp")["results"]
    assert (said["role"], said["conversation"], said["workspace"]) == ("user", "c", str(vault.root))


def test_the_personal_block_comes_once_with_or_without_a_start(vault, chat):
    assert chat().say("hello") == ""
    vault.memory.memory("add", "user", "Likes tea")
    started, prompted = chat(), chat()
    assert "Likes tea" in started.start() and "Likes tea" in prompted.say("hello")
    assert started.say("hello") == prompted.say("hello") == started.start("resume") == ""
    vault.memory.memory("add", "user", "Keeps bees")
    assert "Keeps bees" in started.say("hello") and started.say("hello") == ""
    nameless = chat(session_id="")
    assert "Likes tea" in nameless.say("hello") and "Likes tea" in nameless.say("hello")


def test_all_is_given_again_after_a_compaction(vault, chat):
    vault.memory.memory("add", "user", "Likes tea")
    one = chat()
    one.start()
    assert one.say(PROMPT) == ""
    assert "Likes tea" in (again := one.start("compact")) and again.count(XDIST) + one.say(PROMPT).count(XDIST) == 1


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("UserPromptSubmit", {"type": "system", "subtype": "compact_boundary"}),
        ("UserPromptSubmit", {"type": "compacted", "payload": {"message": "So far"}}),
        ("BeforeAgent", {"$set": {"messages": [{"content": [{"text": "<state_snapshot>So far</state_snapshot>"}]}]}}),
    ],
)
def test_a_compaction_that_no_hook_announces_is_seen_in_the_transcript(vault, chat, tmp_path, name, record):
    vault.memory.memory("add", "user", "Likes tea")
    (transcript := tmp_path / "chat.jsonl").write_text("{}\n")
    one = chat(transcript_path=str(transcript))

    def after(line):
        with open(transcript, "a") as file:
            print(json.dumps(line), file=file)
        return one.fire(name, prompt=PROMPT)

    assert XDIST in after({})
    assert after({"text": 'What is "type":"compacted" for?'}) == ""
    assert "Likes tea" in (again := after(record)) and XDIST in again
    assert after({}) == ""


def test_gemini_forgets_only_when_it_really_compresses_or_resumes(chat):
    one = chat(timestamp="2026-03-02T09:15:00Z")
    assert XDIST in one.fire("BeforeAgent", prompt=PROMPT)
    assert one.fire("PreCompress", trigger="auto") == one.fire("BeforeAgent", prompt=PROMPT) == ""
    assert one.fire("PreCompress", trigger="manual") == ""
    assert XDIST in one.fire("BeforeAgent", prompt=PROMPT)
    assert XDIST in one.start("resume") + one.fire("BeforeAgent", prompt=PROMPT)


@pytest.mark.parametrize(
    ("name", "tool", "arguments"),
    [
        ("PreToolUse", "Edit", {"file_path": "limits.py", "old_string": "a", "new_string": "b"}),
        ("PreToolUse", "apply_patch", {"command": PATCH}),
        ("PreToolUse", "Bash", {"command": f"apply_patch <<'EOF'\n{PATCH}\nEOF"}),
        ("AfterTool", "read_file", {"file_path": "../src/limits.py"}),
    ],
)
def test_an_edit_gets_what_names_the_file(vault, chat, name, tool, arguments):
    one = chat(cwd=str(vault.configure().root / "src"))
    assert one.fire("BeforeTool", tool_name=tool, tool_input=arguments) == ""
    assert items(one.fire(name, tool_name=tool, tool_input=arguments)) == [LIMITS]
    assert one.fire(name, tool_name=tool, tool_input=arguments) == ""


def test_hooks_that_run_side_by_side_give_an_item_once(vault, chat):
    one = chat()
    one.say("hello there")
    with ThreadPoolExecutor(4) as pool:
        assert "".join(pool.map(one.edit, [vault.root / "src/limits.py"] * 4)).count(LIMITS) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"prompt": None, "tool_input": [], "cwd": "\ud83d", "session_id": {}},
        {"prompt": '\ud83d \0 "( NEAR * ^' * 999, "session_id": "../\0\ud83d", "transcript_path": "\0"},
        {"tool_input": {"file_path": "a\0b", "command": 7}, "transcript_path": "/"},
        {"tool_input": {"file_path": "src/\ud83d" + "x" * 5000, "content": "\ud83d"}},
    ],
)
def test_odd_events_get_silence(chat, fields):
    assert [chat().fire(name, **fields) for name in ("UserPromptSubmit", "PreToolUse", "Unknown")] == [""] * 3


def test_what_a_client_adds_to_a_prompt_is_not_asked_about(chat):
    assert chat().say(f"<hook_context>{PROMPT}</hook_context>\n\nhello") == ""
    assert chat().say(f"hello\n--- Content from referenced files ---\n{PROMPT}") == ""


def test_nothing_is_warmed_or_written(vault, chat):
    vault.save({"ports.md": "The staging gateway listens on port 8443.\n"})
    vault.memory.pin(vault.id("8443"))
    files, commits = vault.files("*"), vault.workspace.store.foreign_commits()
    assert "8443" in chat().say("which port does the staging gateway listen on") and "8443" in chat().start()
    assert (vault.files("*"), vault.workspace.store.foreign_commits()) == (files, commits)


def test_a_compile_or_a_writer_is_not_waited_for(vault, chat):
    with vault.workspace.exclusive(), vault.workspace.store.writing():
        assert items(chat().say(PROMPT)) == [XDIST]


@pytest.mark.parametrize("fault", ["missing", "garbage", "torn", "locked", "newer", "first compile"])
def test_memory_is_read_from_its_files_when_the_database_is_of_no_use(vault, chat, fault):
    database = vault.workspace.database.path
    vault.memory.compile()
    vault.close()
    data = database.read_bytes()
    if fault in ("missing", "first compile"):
        database.unlink()
    elif fault in ("garbage", "torn"):
        database.write_bytes(b"x" * len(data) if fault == "garbage" else data[:40960].ljust(len(data), b"x"))
    if fault == "first compile":
        with vault.workspace.store.writing():
            vault.workspace.store.set("root", str(vault.root))
    with closing(sqlite3.connect(database if fault in ("locked", "newer") else ":memory:")) as other:
        other.executescript("PRAGMA user_version = 99" if fault == "newer" else "")
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE" if fault == "locked" else "")
        before = sorted(path.name for path in database.parent.iterdir())
        assert items(chat().say(PROMPT)) == [XDIST]
        assert sorted(path.name for path in database.parent.iterdir()) == before


def test_a_workspace_that_hangs_costs_only_its_own_part(vault, chat, monkeypatch):
    vault.memory.memory("add", "user", "Likes tea")
    release, warnings = threading.Event(), []
    monkeypatch.setattr(hook, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(hook, "_items", lambda *_: release.wait())
    assert "Likes tea" in chat(warnings=warnings).say(PROMPT)
    release.set()
    assert "left out" in warnings[0]


def test_a_data_folder_that_cannot_keep_anything_loses_no_item(chat, home):
    (home / "unasked").write_text("in the way")
    assert items(chat().say(PROMPT)) == [XDIST]
