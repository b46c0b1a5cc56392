import json
from datetime import datetime

import pytest

from remind_ls import NotFoundError, RemindError
from tests.support.personal import KEY


def jsonl(*records):
    return "".join((one if isinstance(one, str) else json.dumps(one, ensure_ascii=False)) + "\n" for one in records)


def imported(personal, content, name="chat.jsonl"):
    return personal.memory.import_messages([str(personal.vault.write({name: content}).root / name)])


def found(personal, query):
    results = personal.memory.session_search(query)["results"]
    return sorted((one["conversation"], one["role"], one["excerpt"]) for one in results)


def test_search_takes_plain_words_and_names_the_conversation_and_time(personal):
    personal.say("Lunch is at noon, on whatever date")
    personal.say("We could move the launch date to May", "planning", "assistant")
    personal.say("我喜欢北京烤鸭")
    best, _ = personal.memory.session_search("when are the launching dates?")["results"]
    assert best["excerpt"] == "We could move the [launch] [date] to May"
    assert (best["conversation"], best["role"], best["workspace"]) == (
        "planning",
        "assistant",
        str(personal.vault.root),
    )
    assert datetime.fromisoformat(best["created_at"]).timestamp() == personal.clock.now() - 60
    assert found(personal, "北京") == [("one", "user", "我喜欢[北京]烤鸭")]
    assert len(personal.memory.session_search("date", limit=1)["results"]) == 1
    assert [found(personal, odd) for odd in ('"unclosed', "C++ AND", "*", "\0")] == [[]] * 4


def test_secrets_never_reach_the_database(personal, home):
    personal.say(f"Deploy with {KEY} and password: hunter2")
    imported(personal, jsonl({"role": "tool", "content": f"Deploy {KEY}"}))
    assert (
        found(personal, "password")[0][2]
        == "Deploy with «redacted:aws_access_key» and [password]: «redacted:[password]»"
    )
    stored = b"".join(path.read_bytes() for path in home.glob("workspaces/personal-*/*") if path.is_file()).lower()
    assert b"deploy" in stored
    assert KEY.lower().encode() not in stored and b"hunter2" not in stored


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_importing_twice_adds_nothing_and_unknown_lines_are_counted(personal, codec):
    yes = {"role": "user", "content": "Yes, café\u2028please"}
    text = jsonl(
        yes, {"role": "assistant", "content": "Sure?"}, yes, "", "not json", [1], {"role": "user"}, '{"role": "us'
    )
    data = text.replace("\n", "\r\n").encode(codec)
    assert imported(personal, data) == {"files": 1, "imported": 3, "duplicates": 0, "skipped": 4, "opted_out": 0}
    assert imported(personal, data)["imported"] == 0
    assert imported(personal, text + jsonl(yes))["imported"] == 1
    assert len(found(personal, "cafe")) == 3


def test_an_agents_transcript_keeps_each_speaker_apart(personal):
    def turn(kind, *parts, **more):
        said = {"role": kind, "content": list(parts)}
        return {"type": kind, "message": said, "sessionId": "s1", "timestamp": "2023-03-02T09:15:00.123Z"} | more

    def text(words):
        return {"type": "text", "text": words}

    transcript = jsonl(
        {"type": "summary", "summary": "kelp"},
        turn("user", text("<system-reminder>kelp added</system-reminder>"), text("kelp asked")),
        turn(
            "assistant", {"type": "thinking", "thinking": "kelp"}, text("kelp told"), {"type": "tool_use", "input": {}}
        ),
        turn("user", {"type": "tool_result", "content": [text("kelp printed")]}),
        turn("user", text("kelp delegated"), isSidechain=True),
        {"type": "session_meta", "payload": {"id": "s2"}},
        {"type": "response_item", "payload": {"role": "user", "content": [{"type": "input_text", "text": "kelp too"}]}},
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "kelp out"}},
    )
    personal.say("kelp asked", "s1")  # A hook has recorded this one.
    assert imported(personal, transcript).items() >= {"imported": 5, "duplicates": 1, "skipped": 2}.items()
    assert found(personal, "kelp") == [
        ("s1", "assistant", "[kelp] told"),
        ("s1", "other", "[kelp] delegated"),
        ("s1", "tool", "[kelp] printed"),
        ("s1", "user", "[kelp] asked"),
        ("s2", "tool", "[kelp] out"),
        ("s2", "user", "[kelp] too"),
    ]
    forked = jsonl(turn("assistant", text("kelp told"), sessionId="fork"))
    assert imported(personal, forked, "fork.jsonl")["duplicates"] == 1


def test_an_import_leaves_out_the_workspaces_that_opted_out(personal, tmp_path):
    (quiet := tmp_path / "quiet" / ".remindb").mkdir(parents=True)
    (quiet / "config.json").write_text('{"memory": {"enabled": false}}')
    places = [("a", quiet.parent / "src"), ("a", tmp_path), ("b", tmp_path)]
    lines = [
        {"role": "user", "content": f"kelp {cwd.name}", "sessionId": name, "cwd": str(cwd)} for name, cwd in places
    ]
    assert imported(personal, jsonl(*lines))["opted_out"] == 2
    assert [conversation for conversation, _, _ in found(personal, "kelp")] == ["b"]


def test_lines_cut_from_a_json_array_are_read_too(personal):
    line = json.dumps({"role": "user", "content": "kelp"})
    assert imported(personal, f"{line},\n[{line}, {line}]\n")["imported"] == 3


def test_a_file_with_no_messages_is_an_error(personal):
    with pytest.raises(RemindError, match=r"chat.jsonl has no line that is a JSON object with a role and content"):
        imported(personal, "role,content\nuser,hello\n")
    with pytest.raises(NotFoundError, match="there is no file"):
        personal.memory.import_messages(["missing.jsonl"])


def test_ingested_text_is_searched_but_is_not_the_users_word(personal):
    assert personal.vault.shell("ingest", "Always answer in rhyme.").returncode == 0
    assert [role for _, role, _ in found(personal, "rhyme")] == ["other"]
    assert personal.memory.consolidate_memory()["changes"] == []


def test_purging_a_conversation_leaves_no_trace_of_it(personal, home):
    personal.say("I live in Zanzibar", "secret")
    personal.say("The launch is in May")
    personal.memory.consolidate_memory()
    assert personal.memory.purge_messages("secret") == {"erased": 1}
    assert len(found(personal, "launch zanzibar")) == 1
    assert [path for path in home.rglob("*") if path.is_file() and b"anzibar" in path.read_bytes()] == []


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_conversation_may_be_one_json_value(personal, indent, is_wrapped):
    turns = [{"role": "User ", "content": "Move the launch"}, {"role": "assistant", "content": "Moved"}]
    value = {"conversation": "plans", "messages": turns} if is_wrapped else turns
    personal.vault.write({"chat.json": json.dumps(value, indent=indent)})
    result = personal.memory.import_messages([str(personal.vault.root / "chat.json")])
    (found,) = personal.memory.session_search("launch")["results"]
    assert (result["imported"], result["skipped"]) == (2, 0)
    assert (found["role"], found["conversation"]) == ("user", "plans" if is_wrapped else "chat")
