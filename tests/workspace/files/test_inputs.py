import json
import os

import pytest

from remind_ls.errors import UsageError
from tests.support.caps import huge_file, needs_caps, run_capped, run_python_capped

pytestmark = needs_caps


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import -", "standard input: it is over the limit of 128 MB"),
        ("import /dev/zero", "/dev/zero: it is over the limit of 128 MB"),
        ("apply-consolidation batch -", "over the limit of 4 MB"),
        ("ingest", "over the limit of 4 MB"),
        ("remember -", "over the limit of 4 MB"),
        ("write -", "over the limit of 4 MB"),
        ("summarize a.md:1 -", "over the limit of 4 MB"),
        ("purge-all", "nothing was changed"),
        ("serve", "over the limit of 32 MB"),
        ("--stdio", "over the limit of 256 MB"),
    ],
)
def test_endless_input_is_refused(vault, line, message):
    with open("/dev/zero", "rb") as endless:
        done = run_capped(*line.split(), cwd=vault.root, stdin=endless)
    assert done.returncode == 1
    assert message in done.stderr
    assert vault.files() == {}


def test_a_huge_export_is_refused_in_the_shell_and_in_python(vault, tmp_path):
    export = huge_file(tmp_path / "export.json", b'{"episodes": [')
    assert "export.json: it is over the limit of 128 MB" in run_capped("import", export, cwd=vault.root).stderr
    code = f"""
from remind_ls import create_memory
from remind_ls.errors import RemindError
try:
    create_memory().import_memory({str(export)!r})
except RemindError as error:
    print(error)
"""
    assert "export.json: it is over the limit of 128 MB" in run_python_capped(code, cwd=vault.root).stdout


def test_an_export_of_countless_tiny_values_is_refused(vault):
    export = '{"episodes": [' + "{}," * 20_000_000 + "{}]}"
    assert "8,000,000 JSON values" in run_capped("import", "-", cwd=vault.root, input=export).stderr


def test_the_language_server_refuses_a_huge_content_length(vault):
    done = run_capped("--stdio", cwd=vault.root, input="Content-Length: 99999999999\r\n\r\n{}")
    assert "over the limit of 256 MB" in done.stderr


def test_a_huge_query_or_list_is_refused(vault):
    with pytest.raises(UsageError, match="query has 6000000 characters, and the most is 100000"):
        vault.memory.recall("words " * 1_000_000)
    with pytest.raises(UsageError, match="entities has 20000 items, and the most is 10000"):
        vault.memory.remember("Many.", entities=[f"tool:t{n}" for n in range(20_000)])


def test_an_export_can_come_through_a_named_pipe(vault):
    export = json.dumps({"episodes": [{"content": "Quinces ripen late."}]})
    assert run_capped("import", "/dev/stdin", cwd=vault.root, input=export).returncode == 0
    assert b"Quinces ripen late." in b"".join(vault.files().values())


def test_closed_standard_input_is_named(vault):
    code = "import os, sys; os.close(0); os.execv(sys.executable, [sys.executable, '-m', 'remind_ls', 'ingest'])"
    assert "standard input: it is closed" in run_python_capped(code, cwd=vault.root).stderr


@pytest.mark.parametrize("command", ["stats", "serve"])
def test_a_database_that_is_a_pipe_is_refused(vault, tmp_path, command):
    os.mkfifo(tmp_path / "pipe.db")
    done = run_capped(command, "--db", tmp_path / "pipe.db", cwd=vault.root)
    assert "pipe.db: it is not a regular file" in done.stderr
