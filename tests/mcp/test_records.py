import os

import pytest
from mcp.shared.exceptions import MCPError

from remind_ls.mcp.records import RECORDS_LIMIT, append, read_records, rotated
from tests.support import agent as agents
from tests.support.caps import capped, huge_file, needs_caps


@needs_caps
def test_huge_or_endless_records_do_not_stop_the_server(vault, agent, monkeypatch):
    vault.write({"a.md": "Quinces.\n"}).configure(server={"logging": {"output_path": "pipe.log"}})
    folder = vault.root / ".remindb"
    huge_file(folder / "sessions/huge.jsonl")
    huge_file(folder / "logs/huge.log")
    (folder / "sessions/blank.jsonl").write_bytes(b"\n" * RECORDS_LIMIT)
    (folder / "sessions/endless.jsonl").symlink_to("/dev/zero")
    for name in ("sessions/pipe.jsonl", "logs/pipe.log", "pipe.log"):
        os.mkfifo(folder / name)
    command = agents.serve_command
    monkeypatch.setattr(agents, "serve_command", lambda *arguments: capped(command(*arguments)))

    me = agent()
    assert "Quinces" in me.call("MemorySearch", query="quinces")
    assert [client["client"]["name"] for client in me.read("sessions/history")["clients"]] == ["tester"]
    assert any("huge.jsonl is skipped: it is over 16 MB" in record["msg"] for record in me.read("logs")["records"])
    for name, cause in (("huge", "over 16 MB"), ("pipe", "not a regular file")):
        with pytest.raises(MCPError, match=cause):
            me.read(f"sessions/logs/{name}")
    assert (folder / "sessions/huge.jsonl").stat().st_size == 3 * 2**30


def test_a_file_of_ours_never_grows_too_large_to_read(tmp_path):
    path = huge_file(tmp_path / "full.log", size=RECORDS_LIMIT)
    append(path, {"msg": "new"}, 10 * RECORDS_LIMIT)
    assert read_records(path) == [{"msg": "new"}]
    assert rotated(path).stat().st_size == RECORDS_LIMIT
