import json
import os
from hashlib import sha256

import pytest

from remind_ls import RemindError
from tests.support.caps import huge_file, needs_caps, run_capped

HELLO = b'{"role": "user", "content": "kelp"}\n'


def write(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def project(folder, *, enabled):
    write(folder / ".remindb" / "config.json", {"memory": {"enabled": enabled}})
    return folder


def header(folder):
    return {"sessionId": folder.name, "projectHash": sha256(str(folder).encode()).hexdigest()}


def gemini_turn(text="kelp", kind="user", **more):
    return {"id": f"{kind} {text}", "type": kind, "content": [{"text": text}]} | more


def said(vault, *fields):
    results = vault.memory.session_search("kelp")["results"]
    return sorted(tuple(result[field] for field in fields) for result in results)


@pytest.mark.parametrize("hint", ["marker", "registry", "settings"])
@pytest.mark.parametrize("is_one_value", [False, True])
def test_geminis_projects_are_found_by_their_hash_and_may_opt_out(vault, home, tmp_path, hint, is_one_value):
    folders = [project(tmp_path / "quiet", enabled=False), project(tmp_path / "open", enabled=True)]
    gemini = tmp_path / "copy of gemini"
    for folder in folders:
        chats = gemini / "tmp" / folder.name / "chats"
        if is_one_value:
            write(chats / "session-1.json", header(folder) | {"messages": [gemini_turn()]})
        else:
            write(chats / "session-1.jsonl", header(folder), gemini_turn())
        if hint == "marker":
            (chats.parent / ".project_root").write_text(str(folder))
    if hint == "registry":
        write(gemini / "projects.json", {"projects": {str(folder): folder.name for folder in folders}})
    if hint == "settings":
        write(home / "config.json", {"workspaces": {str(folder): {} for folder in folders}})
    result = vault.memory.import_messages([str(gemini)])
    assert (result["imported"], result["opted_out"]) == (1, 1) and "warning" not in result
    assert said(vault, "conversation", "workspace") == [("open", str(folders[1]))]


def test_a_gemini_project_that_cannot_be_found_is_left_out_until_it_is_named(vault, tmp_path):
    folder = project(tmp_path / "somewhere", enabled=True)
    path = write(tmp_path / "tmp" / "p" / "chats" / "session.jsonl", header(folder), gemini_turn())
    (tmp_path / "tmp" / "p" / ".project_root").write_text(str(vault.root))  # It does not have that hash.
    done = vault.shell("messages", "import", str(path))
    assert "left out 1 from workspaces that may have opted out" in done.stdout and "--root" in done.stderr
    assert said(vault, "role") == []
    assert vault.shell("messages", "import", str(path), "--root", str(folder)).stderr == ""
    assert said(vault, "workspace") == [(str(folder),)]


def test_every_way_that_a_transcript_names_a_folder_counts(vault, tmp_path):
    quiet = str(project(tmp_path / "no\u00a0record", enabled=False))
    turn = {"role": "user", "content": "kelp"}
    chats = tmp_path / "chats"
    write(chats / "odd-name.jsonl", turn | {"cwd": quiet})
    write(chats / "gemini.jsonl", header(vault.root), {"$set": {"directories": [quiet]}}, gemini_turn())
    meta = {"id": "codex", "cwd": str(vault.root), "runtime_workspace_roots": [quiet]}
    write(chats / "codex.jsonl", {"type": "session_meta", "payload": meta}, turn)
    context = f"<environment_context>\n  <cwd>{quiet}</cwd>\n</environment_context>"
    write(chats / "early-codex.jsonl", {"role": "user", "content": context}, turn)
    write(chats / "s1.jsonl", turn | {"cwd": quiet, "sessionId": "s1"})
    write(chats / "subagent.jsonl", turn | {"cwd": str(vault.root), "sessionId": "s1"})
    saved = write(tmp_path / "tmp" / "p" / "checkpoint-a.json", [{"role": "user", "parts": [{"text": "kelp"}]}])
    (saved.parent / ".project_root").write_text(quiet, encoding="utf-8")
    result = vault.memory.import_messages([str(chats), str(saved)])
    assert (result["imported"], result["opted_out"]) == (0, 7)


def test_settings_that_cannot_be_read_are_named_and_not_called_an_opt_out(vault, tmp_path):
    folder = project(tmp_path / "client", enabled=False)
    (folder / ".remindb" / "config.json").write_text("{")
    turns = [{"role": "user", "content": "kelp", "cwd": cwd, "sessionId": cwd} for cwd in (str(folder), f"{folder}\0")]
    result = vault.memory.import_messages([str(write(tmp_path / "chat.jsonl", *turns))])
    assert (result["imported"], result["opted_out"], result["in_doubt"]) == (0, 0, 2)
    assert "config.json" in result["warning"]


def test_a_message_that_gemini_wrote_again_is_imported_once(vault, tmp_path):
    answer = gemini_turn(kind="gemini")
    turns = [answer, answer | {"tokens": {}}, answer | {"id": "said again"}]
    path = write(tmp_path / "session.jsonl", header(vault.root), *turns)
    assert vault.memory.import_messages([str(path)])["imported"] == 2


def test_what_clients_add_to_a_turn_is_not_the_persons(vault, tmp_path):
    def claude(content, kind="user"):
        return {"type": kind, "message": {"role": "user", "content": content}}

    def codex(text, **more):
        return {"type": "response_item", "payload": {"role": "user", "content": [{"text": text}]} | more}

    files = ["kelp in @a.md", "\n--- Content from referenced files ---", "\n--- End of content ---", "kelp file"]
    path = write(
        tmp_path / "chat.jsonl",
        claude("<bash-stdout>kelp</bash-stdout><bash-stderr></bash-stderr>"),
        claude("<system-reminder>kelp</system-reminder>\n<b>kelp</b> typed"),
        claude("kelp as the model was sent it", kind="api-request-blob"),
        codex("<skill>\nkelp\n</skill>"),
        codex("kelp goal", internal_chat_message_metadata_passthrough={"content_item_kinds": ["goals.reminder"]}),
        codex("kelp asked", internal_chat_message_metadata_passthrough={"content_item_kinds": ["user.text"]}),
        {"type": "user", "content": [{"text": text} for text in files]},
    )
    vault.memory.import_messages([str(path)])
    messages = said(vault, "role", "excerpt")
    typed = [text for role, text in messages if role == "user"]
    assert typed == ["<b>[kelp]</b> typed", "[kelp] asked", "[kelp] in @a.md"]
    assert [role for role, _ in messages if role != "user"] == ["other", "tool", "tool", "tool"]


def test_the_block_that_a_hook_injected_is_not_imported(vault, tmp_path):
    vault.memory.memory("add", "user", "Eats kelp")
    injected = {"role": "developer", "content": [{"type": "input_text", "text": vault.memory.context()["text"]}]}
    path = write(tmp_path / "rollout.jsonl", {"payload": injected}, {"role": "user", "content": "kelp"})
    vault.memory.import_messages([str(path)])
    assert said(vault, "role") == [("user",)]


@needs_caps
@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("huge", "it is over 1,024 MB"),
        ("endless line", "has a line of over 20 MB"),
        ("endless lines", "it has over 1,000,000 lines"),
        ("device", "it is not a regular file"),
        ("pipe", "it is not a regular file"),
    ],
)
def test_a_file_past_a_limit_is_refused(vault, tmp_path, kind, cause):
    path = tmp_path / "chat.jsonl"
    if kind == "device":
        path.symlink_to("/dev/zero")
    elif kind == "endless lines":
        path.write_bytes(b"x\n" * 5_000_000)
    elif kind == "pipe":
        os.mkfifo(path)
    else:
        huge_file(path, size=3 * 2**30 if kind == "huge" else 600 * 2**20)
    done = run_capped("messages", "import", path, cwd=vault.root)
    assert done.returncode == 1 and cause in done.stderr and str(path) in done.stderr


@needs_caps
def test_what_is_left_out_of_a_folder_is_named_and_the_rest_is_imported(vault, tmp_path):
    huge_file(tmp_path / "chats" / "huge.jsonl", HELLO)
    with open(huge_file(tmp_path / "chats" / "long.jsonl", HELLO, size=30 * 2**20), "ab") as file:
        file.write(b"\n" + HELLO)
    done = run_capped("messages", "import", tmp_path / "chats", cwd=vault.root)
    assert done.returncode == 0 and "imported 2 messages" in done.stdout
    assert "huge.jsonl: it is over" in done.stderr and "long.jsonl has a line of over 20 MB" in done.stderr


def test_a_file_in_a_legacy_encoding_is_refused_whole(vault, tmp_path):
    (path := tmp_path / "chat.jsonl").write_bytes(HELLO * 1500 + '{"role": "user", "content": "чай"}'.encode("cp1251"))
    with pytest.raises(RemindError, match=r"chat\.jsonl: it is not valid UTF-8"):
        vault.memory.import_messages([str(path)])
    assert said(vault, "role") == []


def test_a_file_that_ends_in_the_middle_of_a_character_is_read(vault, tmp_path):
    (path := tmp_path / "chat.jsonl").write_bytes(HELLO + '{"role": "user", "content": "北'.encode()[:-1])
    assert vault.memory.import_messages([str(path)])["imported"] == 1
