import json
import os
import shutil
import subprocess
import sys

import pytest

from remind_ls.cli.main import run
from remind_ls.verbs.registry import all_verbs, camel_case
from tests.support.vault import LONG_TEXT


@pytest.fixture
def shell(vault, monkeypatch, capsys):
    vault.write(
        {
            ".remindb/ignore": "",
            "plan.md": f"# Plan\n\nWater the [[sub/beds]].\n\n{LONG_TEXT}\n",
            "sub/beds.md": "Beds.\n",
        }
    )
    monkeypatch.chdir(vault.root)

    def call(*arguments, status=0):
        try:
            code = run([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        output = capsys.readouterr()
        assert code == status, output.err
        return output.err if status else output.out

    return call


def test_every_verb_speaks_to_a_person(vault, shell):
    steps = [
        (["compile", "-m", "start"], "compiled: 4 added, 0 modified, 0 removed (4 ops)"),
        (["search", "water", "--limit", 1, "the"], "plan.md:3"),
        (["search", "-path:sub", "beds", "--limit", 1], "plan.md:3"),
        (["similar", "sub/beds.md:1"], "[[plan]]"),
        (["nodeAt", "plan.md:3"], "plan.md:3  Water the sub/beds."),
        (["fetch", "plan.md:3"], "    Water the [[sub/beds]]."),
        (["fetchBatch", "plan.md:1", "nope"], "not found: nope"),
        (["tree", "--node", "plan.md:1"], "    3   Water the"),
        (["relate", "plan.md:1", "--target-label", "beds", "--weight", 2], "weight 2.00"),
        (["related", "sub/beds.md:1"], "hop 1, weight 2.00"),
        (["backup"], "copied the database, at snapshot 1"),
        (["restore"], "the database as it was is in"),
        (["unrelate", "plan.md:1", "--target-label", "beds"], "removed 1 edge"),
        (["pin", "plan.md:1", "--temperature", 0.2], "0.20 2t pinned"),
        (["unpin", "plan.md:1"], "0.20 2t\n"),
        (["keepWarm", "plan.md:1"], "0.50"),
        (["summarize", "plan.md:5", "Trays."], "→ 3 tokens"),
        (["revisions"], "summary by command line"),
        (["accept", "plan.md:5"], "at snapshot 3"),
        (["forget", "plan.md:5"], "1 node affected"),
        (["discard", "plan.md:5"], "plan.md:5  Trays."),
        (["write", "--", "-5 degrees"], "memory/notes/".replace("/", os.sep)),
        (["share"], "no longer hidden"),
        (["delta", 2], "#3 mod plan.md  Trays."),
        (["diff", 1, 3], "+Trays."),
        (["history", "plan.md:5"], "command line: start"),
        (["snapshots"], "command line  accept:"),
        (["revert", 3, "--dry-run"], "would restore plan.md"),
        (["rollback", 1, "--file", "plan.md"], "restored plan.md"),
        (["purge", "memory"], "erased the history of memory"),
        (["daily", "2026-05-03"], "2026-05-03.md"),
        (["backlinks", "sub/beds.md"], "plan.md:3  Water the [[sub/beds]]."),
        (["mv", "sub/beds.md", "sub/plots"], "made 1 edit to links in plan.md"),
        (["check"], "0 problems in 4 notes"),
        (["stats"], "Relations:   1 parsed, 0 pending"),
        (["doctor"], "pass fts5_sync"),
    ]
    # The commands for episodes and personal memory have tests of their own.
    elsewhere = ("remind_ls.episodes", "remind_ls.personal", "remind_ls.search.session_search")
    about_notes = [verb for verb in all_verbs() if not verb.function.__module__.startswith(elsewhere)]
    assert {arguments[0] for arguments, _ in steps} >= {camel_case(verb.name) for verb in about_notes}
    for arguments, expected in steps:
        assert expected in shell(*arguments)
        assert "--json" in shell(arguments[0], "--help")


def test_stats_has_no_row_that_counts_nothing(shell, tmp_path):
    def rows(*arguments):
        return [line.partition(":")[0] for line in shell("stats", *arguments).splitlines()]

    about_notes = ["Root", "Database", "Nodes", "Tokens", "Temperature", "Relations", "Snapshots"]
    assert rows() == about_notes
    shell("remember", "We use Redis")
    assert rows() == [*about_notes, "Episodes", "Pending", "Entities", "Mentions"]
    (tmp_path / "empty").mkdir()
    assert rows("--root", tmp_path / "empty") == ["Root", "Database"]


def test_json_is_what_python_gets(vault, shell):
    printed = json.loads(shell("--root", vault.root, "search", "--json", "--peek", "--query", "water"))
    assert printed == vault.memory.search("water", peek=True)


def test_paths_are_shown_and_taken_from_the_current_folder(shell, monkeypatch):
    monkeypatch.chdir("sub")
    assert shell("node-at", "beds.md:1").startswith("beds.md:1")
    assert shell("mv", "beds.md", "plots.md").startswith("moved beds.md to plots.md")
    assert shell("pin", "plan.md:1").startswith(os.path.join("..", "plan.md:1"))


def test_tree_and_snapshots_take_an_item_as_a_word(shell):
    shell("compile")
    shell("write", "Raised beds.", "--anchor", "sub/beds.md:1", "--apply")
    assert "Raised beds." in shell("tree", "beds")
    assert "Water" not in shell("tree", "beds")
    assert [line.split()[0] for line in shell("snapshots", "beds").splitlines()] == ["#2", "#1"]
    assert [line.split()[0] for line in shell("snapshots", "Plan").splitlines()] == ["#1"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["serch", "x"], 2, "did you mean search?"),
        (["search"], 2, "query is missing"),
        (["search", "x", "--limit", "many"], 2, "--limit"),
        (["rollback", "last"], 2, "snapshot_id must be a whole number"),
        (["pin", "a", "b"], 2, "unexpected argument 'b'"),
        (["pin", "nope"], 1, "node not found: nope"),
        (["stats", "--root", "missing"], 1, "missing is not a folder"),
        (["compile", "missing.md"], 1, "missing.md does not exist"),
    ],
)
def test_exit_codes(shell, arguments, status, message):
    assert message in shell(*arguments, status=status)


def test_a_real_process_reads_standard_input_and_names_what_it_skipped(vault):
    vault.write({"bad.md": bytes(100)}).configure(budgets={"search": "lots"})
    done = vault.shell("write", "-", "--json", input="From a pipe.\n")
    assert (done.returncode, json.loads(done.stdout)["node"]["label"]) == (0, "From a pipe.")
    assert "bad.md was skipped" in done.stderr and "budgets.search must be" in done.stderr
    assert vault.shell("doctor").returncode == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_progress_but_no_escape_code_from_a_note(vault):
    import pty

    vault.write(
        {f"{number}.md": f"Note {number}.\n" for number in range(120)} | {"a.md": "Bell \x1b]0;owned\x07 here\n"}
    )
    terminal, child = pty.openpty()
    command = [sys.executable, "-m", "remind_ls", "search", "bell"]
    process = subprocess.Popen(command, cwd=vault.root, stdout=child, stderr=child, env=os.environ | {"TERM": "xterm"})
    os.close(child)
    output = b""
    with open(terminal, "rb", buffering=0) as screen, pytest.raises((OSError, StopIteration)):
        while True:
            output += next(iter(lambda: screen.read(4096), b""))
    assert process.wait() == 0
    assert b"Compiling" in output and b"\x1b[35ma.md:1\x1b[0m" in output
    assert b"\\x1b]0;owned" in output and b"\x07" not in output
    assert "\x1b" not in vault.shell("search", "bell").stdout


def test_a_moved_workspace_gets_its_database_back_and_one_can_be_removed(vault, shell, tmp_path, monkeypatch):
    shell("pin", "plan.md:1")
    monkeypatch.chdir(tmp_path)
    moved = shutil.copytree(vault.root, tmp_path / "moved")  # As from a backup, which is not recognised.
    shutil.rmtree(vault.root)
    assert "(gone)" in shell("workspaces")
    assert "pinned" not in shell("node-at", "plan.md:1", "--root", moved)
    shell("doctor", "--moved-from", vault.root, "--root", moved)
    assert "pinned" in shell("node-at", "plan.md:1", "--root", moved)
    assert json.loads(shell("workspaces", "--remove", moved, "--json"))["workspaces"] == []
    assert (moved / "plan.md").exists()
