import io
import json
import struct
import zipfile
from hashlib import sha256

import pytest
import zstandard

from remind_ls import RemindError
from remind_ls.personal.messages import json_array
from tests.support.caps import huge_file, needs_caps, run_capped, run_python_capped
from tests.support.exports import chat, chatgpt, chatgpt_message, spoken, stored, zipped

EXPORT = json.dumps([chat("kelp 北京", "wrack"), chat("dulse", id="c2")], ensure_ascii=False).encode()
ROLLOUT = [
    {"timestamp": "2023-03-02T09:15:00Z", "type": "session_meta", "payload": {"id": "s1"}},
    {"timestamp": "2023-03-02T09:15:01Z", "type": "response_item", "payload": {"role": "user", "content": "kelp"}},
    {"timestamp": "2023-03-02T09:15:02Z", "type": "response_item", "payload": {"role": "assistant", "content": "ok"}},
]
LINES = [json.dumps(record).encode() + b"\n" for record in ROLLOUT]


def imported(personal, path):
    return personal.memory.import_messages([str(path)])


def test_an_export_is_read_zipped_or_unpacked_and_in_parts(personal, tmp_path):
    members = {
        "export/conversations-000.json": [chat("kelp")],
        "export/conversations-001.json": {"conversations": [chat("wrack", id="c2")], "version": [1]},
        "export/shared_conversations.json": [chat("not this", id="c3")],
        "__MACOSX/export/._conversations-000.json": b"\0\5",
        "export/chat.html": b"<html>",
    }
    archive = zipped(tmp_path / "download", members)
    before = archive.read_bytes()
    assert imported(personal, archive) == {"files": 2, "imported": 2, "duplicates": 0, "skipped": 0, "opted_out": 0}
    assert archive.read_bytes() == before
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(tmp_path / "unpacked")
    assert imported(personal, tmp_path / "unpacked").items() >= {"files": 2, "imported": 0, "duplicates": 2}.items()


def test_a_transcript_that_codex_has_compressed_is_the_same_transcript(personal, tmp_path):
    (folder := tmp_path / "sessions").mkdir()
    (folder / "rollout-1.jsonl.zst").write_bytes(b"".join(map(zstandard.compress, LINES)))
    (plain := folder / "rollout-1.jsonl").write_bytes(b"".join(LINES[:2]))
    assert imported(personal, folder).items() >= {"files": 1, "imported": 1}.items()
    plain.unlink()
    assert imported(personal, folder).items() >= {"imported": 1, "duplicates": 1}.items()
    assert [(message.conversation, message.created_at) for message in stored(personal)][1] == ("s1", 1677748502)


def test_geminis_folder_gives_sessions_saved_chats_and_logged_prompts_once_each(personal, tmp_path):
    def turn(role, text):
        return {"role": role, "parts": [{"text": text}]}

    def logged(session, text):
        return {"sessionId": session, "messageId": 0, "type": "user", "message": text, "timestamp": "2023-03-02"}

    root = str(personal.vault.root)
    session = {"sessionId": "s1", "projectHash": sha256(root.encode()).hexdigest()}
    opening = turn("user", "This is the Gemini CLI. We are setting up the context for our chat.")
    saved = [opening, turn("model", "Got it. Thanks for the context!"), turn("user", "kelp"), turn("model", "wrack")]
    project = tmp_path / ".gemini" / "tmp" / "reef"
    (project / "chats").mkdir(parents=True)
    (project / ".project_root").write_text(root)
    for name, value in {
        "chats/session-1.json": session | {"messages": [{"id": "1", "type": "user", "content": "kelp"}]},
        "checkpoint-dive.json": {"history": saved},
        "logs.json": [logged("s0", "dulse"), logged("s1", "kelp"), logged("s1", "/quit")],
        "../../logs.json": [logged("s9", "of no known project")],
    }.items():
        (project / name).write_text(json.dumps(value, indent=2))
    assert imported(personal, tmp_path / ".gemini")["files"] == 3
    assert spoken(personal) == [("user", "kelp"), ("assistant", "wrack"), ("user", "dulse")]
    assert {message.workspace for message in stored(personal)} == {root}
    assert imported(personal, tmp_path / ".gemini")["imported"] == 0


def test_an_export_that_is_cut_anywhere_is_refused_whole(personal, tmp_path):
    path = tmp_path / "conversations.json"
    for end in (*range(1, len(EXPORT), 41), EXPORT.index("北".encode()) + 1, len(EXPORT) - 1):
        path.write_bytes(EXPORT[:end])
        with pytest.raises(RemindError, match=r"conversations\.json: it is cut short"):
            imported(personal, path)
    assert stored(personal) == []


def flipped(data):
    return data.replace(b"wrack", b"wreck")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.zip", lambda path: zipped(path, {"conversations.json": EXPORT}).read_bytes()[:-30], "cut short or damaged"),
        ("a.zip", lambda path: flipped(zipped(path, {"conversations.json": EXPORT}, 0).read_bytes()), "damaged"),
        ("a.zip", lambda path: zipped(path, {"photo.png": b"x"}).read_bytes(), "there is no conversations.json"),
        ("a.zip", lambda path: zipped(path, {"part.zip": b"x"}).read_bytes(), "holds other zip archives"),
        ("a.zip", lambda path: zipped(path, {"conversations.json": EXPORT}, zipfile.ZIP_LZMA).read_bytes(), "Deflate"),
        ("a.jsonl.zst", lambda _: zstandard.compress(b"".join(LINES))[:-5], "cut short or damaged"),
        ("renamed.json", lambda _: EXPORT.replace(b'"dulse"', b"\n?") + b" " * 99, "not valid JSON at line 2"),
        ("conversations.json", lambda _: b'[{"name": "other"}]', "no conversation of ChatGPT or Claude"),
        ("conversations.json", lambda _: b"<html>Link expired</html>", "no conversation of ChatGPT or Claude"),
        ("two.json", lambda _: b'{"conversations": %s}\n' % EXPORT * 2, "not valid JSON at line 2"),
        ("conversations.json", lambda _: b"", "it is empty"),
        ("export.json", lambda _: b'{"episodes": [], "concepts": []}', "`remind import` takes"),
        ("CLAUDE.md", lambda _: b"- Use tabs", "`remind import` takes"),
    ],
)
def test_a_damaged_or_wrong_file_is_named_with_the_cause(personal, tmp_path, name, make, cause):
    path = tmp_path / name
    path.write_bytes(make(path))
    with pytest.raises(RemindError) as refused:
        imported(personal, path)
    assert cause in str(refused.value) and name in str(refused.value)
    assert personal.memory.session_search("kelp")["results"] == []


def test_a_folder_without_transcripts_is_named_and_stops_no_other(personal, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    (export := tmp_path / "conversations.json").write_bytes(EXPORT)
    result = personal.memory.import_messages([str(empty), str(export)])
    assert result["imported"] == 3 and f"other transcript in {empty}" in result["warning"]


@pytest.mark.parametrize("step", [1, 2, 7, 64, 65, 300])
def test_an_arrays_members_are_the_same_wherever_a_read_ends(step):
    class Trickle(io.StringIO):
        def read(self, size):
            return super().read(step)

    members = [chat('a \\ " \n 😀 ]'), 12345.5e10, None, True, "x" * 200, [[], {}]]
    assert list(json_array.JsonArray(Trickle(json.dumps(members, indent=1))).members()) == members


def stating_size(path, size):
    """An archive whose list says that its one member has this size."""
    data = bytearray(zipped(path, {"conversations.json": b"[" + b" " * 5000 + b"]"}).read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    path.write_bytes(data)


@needs_caps
def test_bombs_and_endless_conversations_are_refused_and_the_rest_is_imported(vault, tmp_path):
    (folder := tmp_path / "in").mkdir()
    stating_size(folder / "large.zip", 2 * 2**30)
    stating_size(folder / "lying.zip", 10)
    (folder / "bomb.jsonl.zst").write_bytes(zstandard.compress(b"\n" * 2**24) * 2000)
    huge_file(folder / "long.json", b'[{"title": "", "mapping": {"', 900 * 2**20)
    (folder / "wide.json").write_bytes(b'[{"title": "", "mapping": {"a": [' + b"{}," * 12_000_000)
    (folder / "good.json").write_bytes(EXPORT)
    done = run_capped("messages", "import", *sorted(folder.iterdir()), cwd=vault.root)
    assert done.returncode == 0 and "imported 3 messages" in done.stdout
    for cause in (
        "large.zip: it unpacks to over 500 times its size",
        "lying.zip: it is cut short or damaged",
        "bomb.jsonl.zst: it unpacks to over 500 times its size",
        "long.json: one of its conversations is over 64 MB",
        "wide.json: one of its conversations has over 4,000,000 JSON values",
    ):
        assert cause in done.stderr


@needs_caps
def test_a_large_export_takes_little_memory(vault, tmp_path):
    thinking = chatgpt_message("assistant", "x" * 2**20, content_type="thoughts")
    one = json.dumps(chatgpt([thinking, chatgpt_message("user", "kelp")]))
    with open(path := tmp_path / "conversations.json", "w") as file:
        file.writelines(["[", *[one, ","] * 80, json.dumps(chat("last", id="c2")), "]"])
    code = f"""
import remind_ls, tracemalloc
memory = remind_ls.Memory(".")
memory.record_message("user", "warm up")
tracemalloc.start()
assert memory.import_messages([{str(path)!r}])["duplicates"] == 0
print(tracemalloc.get_traced_memory()[1], len(memory.session_search("last")["results"]))
"""
    peak, found = map(int, run_python_capped(code, cwd=vault.root).stdout.split())
    assert peak < 30 * 2**20 and found == 1
