"""Starting and stopping the server: flags, the environment, HTTP's guards and the files that it keeps."""

import http.client
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from remind_ls.mcp.http import Address, security_for
from tests.support.agent import HttpServer, serve_command
from tests.support.vault import until

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}


def post(url, path="/mcp", **headers):
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO})
        connection.request("POST", path, body, usual | headers)
        return connection.getresponse()


def test_http_checks_host_origin_and_token(vault, agent):
    vault.write({"a.md": "Tomato.\n"})
    key = {"Authorization": "Bearer sesame"}
    with closing(HttpServer(vault.root, agent.log, env={"REMINDB_AUTH_TOKEN": "sesame"})) as server:
        assert [post(server.url, path, **key).status for path in ("/mcp", "/")] == [200, 200]
        assert post(server.url, Origin="http://localhost:3000", **key).status == 200
        assert post(server.url, Host="notes.example", **key).status == 421
        assert post(server.url, Origin="https://notes.example", **key).status == 403
        for wrong in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Bearer s\xe9same"}):
            refusal = post(server.url, **wrong)
            assert (refusal.status, refusal.getheader("WWW-Authenticate")) == (401, 'Bearer realm="remindb"')

        first, second = (agent(url=server.url, headers=key, era="legacy", name=name) for name in ("one", "two"))
        assert "Tomato" in first.call("MemoryTree")
        first.close()
        assert [one["client_meta"]["name"] for one in second.read("sessions")["sessions"]] == ["two"]
        second.close()
    assert server.process.returncode == 0


def test_beyond_loopback_any_host_will_do_but_no_web_page():
    public, other_loopback = (security_for(Address.parse(text)) for text in (":7474", "127.0.0.2:1"))
    assert (
        not public.validate_host
        and public.validate_origin
        and not any("0.0.0.0" in one for one in public.allowed_origins)
    )
    assert other_loopback.validate_host and "127.0.0.2:*" in other_loopback.allowed_hosts


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        (["--transport", "http", "--listen", "0.0.0.0:0"], {}, "set a token in REMINDB_AUTH_TOKEN"),
        ([], {"REMINDB_TRANSPORT": "http", "REMINDB_LISTEN": "7474"}, "must be HOST:PORT"),
        ([], {"REMINDB_TRANSPORT": "sse"}, "must be stdio or http"),
        (["--listen", "127.0.0.1:0"], {}, "--listen needs --transport http"),
        (["--rescan-interval", "soon"], {}, "must be a duration"),
        (["--tools", "read,nope"], {}, "not 'nope'"),
    ],
)
def test_a_bad_start_names_its_cause(vault, arguments, environment, message):
    options = {"env": os.environ | environment, "capture_output": True, "text": True, "input": "", "timeout": 120}
    done = subprocess.run(serve_command(vault.root, *arguments), check=False, **options)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_the_environment_and_tools_choose_what_is_served(vault, agent, tmp_path):
    vault.write({"a.md": "Tomato.\n"})
    environment = {
        "REMINDB_SOURCE": str(vault.root),
        "REMINDB_DB": str(tmp_path / "x.db"),
        "REMINDB_RESCAN_INTERVAL": "2m",
    }
    me = agent("--tools", "history,MemoryTree", root=None, env=environment)
    tools = me.tools()
    assert list(tools) == ["MemoryTree", "MemoryDelta", "MemoryDiff", "MemoryHistory", "MemoryRollback", "show"]
    assert tools["MemoryTree"].annotations.read_only_hint and tools["MemoryRollback"].annotations.destructive_hint
    assert tools["MemoryDiff"].input_schema["required"] == ["from_snapshot_id", "to_snapshot_id"]
    assert (me.read("overview")["db_path"], me.read("rescan")["interval_s"]) == (str(tmp_path / "x.db"), 120)
    me.close()
    assert os.listdir(vault.root) == ["a.md"]
    assert "Tomato" in agent("--db", tmp_path / "x.db", root=None).call("MemoryTree"), "a database knows its folder"


def test_a_database_of_remindbs_is_left_as_it_is(vault, agent, tmp_path):
    vault.write({"a.md": "Tomato.\n"})
    (folder := tmp_path / "theirs").mkdir()
    with closing(sqlite3.connect(folder / "notes.db")) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE nodes (id); CREATE TABLE snapshots (id, compile_root)"
        )
        db.execute("INSERT INTO snapshots VALUES (1, ?)", [str(vault.root)]).connection.commit()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    me = agent("--db", folder / "notes.db", root=None)
    assert "Tomato" in me.call("MemoryTree")
    for text in (me.client.instructions, me.call("MemoryStats"), agent.log.read_text()):
        assert "made by remindb, and is left untouched" in text
    me.close()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_records_outlast_a_restart_rotate_and_hold_no_text(vault, agent, tmp_path):
    small = {"enabled": True, "max_file_size": "300B"}
    logging = {"session_files": small, "format": "json", "output_path": str(tmp_path / "outside.txt"), "buffer_size": 2}
    vault.configure(
        server={"logging": logging, "rescan_files": {"enabled": True}, "sessions": {"flush_interval": "1ms"}}
    )
    vault.write({"a.md": "Tomato.\n", "b.md": "Bean.\n"})
    me = agent("-v")
    for _ in range(4):
        me.call("MemoryWrite", payload="Tomato payload")
    me.refused("MemoryFetch", anchor="a.md:1", budget="Tomato")
    (vault.root / "b.md").unlink()
    until(lambda: '"purged_files": [{"path": "b.md", "nodes": 1}]' in vault.read(".remindb/rescan.jsonl"))
    assert me.read("logs")["dropped"] > 0 and me.read("sessions/logs")["logs"][0]["rotated"]
    me.close()

    (client,) = agent().read("sessions/history")["clients"]
    assert (client["sessions"], client["tool_calls"], client["last_disconnect"] > 0) == (2, 5, True)
    assert json.loads(vault.read(".remindb/outside.log").split("\n")[0])["level"] == "INFO"
    assert not (tmp_path / "outside.txt").exists()
    assert not any(b"Tomato" in path.read_bytes() for path in (vault.root / ".remindb").rglob("*") if path.is_file())


def test_a_record_does_not_follow_a_symlink(vault, agent, tmp_path):
    vault.configure(server={"rescan_files": {"enabled": True}}).write({"a.md": "Tomato.\n"})
    (outside := tmp_path / "outside").mkdir()
    (vault.root / ".remindb" / "sessions").symlink_to(outside)
    (vault.root / ".remindb" / "rescan.jsonl").symlink_to(vault.root / "a.md")
    me = agent()
    until(lambda: me.read("rescan")["last_meta"]["run_at"])
    me.close()
    assert (os.listdir(outside), vault.read("a.md")) == ([], "Tomato.\n")
