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
        (["compile", "-m", "start"], "compiled: 4 added, 0 modified, 0 removed (4 ops)\n"),
        (["search", "water", "--limit", 1, "the"], "plan.md:3"),
        (["search", "-path:sub", "beds", "--limit", 1], "plan.md:3"),
        (["similar", "sub/beds.md:1"], "[[plan]]"),
        (["nodeAt", "plan.md:3"], "plan.md:3  Water the sub/beds."),
        (["fetch", "plan.md:3"], "    Water the [[sub/beds]]."),
        (["fetchBatch", "plan.md:1", "nope"], "not found: nope"),
        (["tree", "--node", "plan.md:1"], "    3   Water the"),
        (["relate", "plan.md:1", "--target-label", "beds", "--weight", 2], "weight 2.00"),
        (["related", "sub/beds.md:1"], "1 link away, weight 2.00"),
        (["backup"], "copied the database, at snapshot 1"),
        (["restore"], "the database as it was is in"),
        (["unrelate", "plan.md:1", "--target-label", "beds"], "removed 1 edge"),
        (["pin", "plan.md:1", "--temperature", 0.2], "pinned plan.md:1  Plan  2 tokens, temperature 0.20\n"),
        (["unpin", "plan.md:1"], "unpinned plan.md:1"),
        (["cold"], "no note has gone cold"),
        (["keepWarm", "plan.md:1"], "0.50"),
        (["summarize", "plan.md:5", "Trays.", "--dry-run"], "nothing was changed"),
        (["summarize", "plan.md:5", "Trays."], "→ 3 tokens"),
        (["revisions"], "summary by command line"),
        (["accept", "plan.md:5"], "put the revision into the file, at snapshot 3"),
        (["forget", "plan.md:5"], "1 block affected\nkept as a revision"),
        (["discard", "plan.md:5"], "plan.md:5  Trays."),
        (["write", "--", "-5 degrees"], "memory/notes/".replace("/", os.sep)),
        (["share"], "no longer hidden"),
        (["show", "plan.md", "--at", 2], "# "),
        (["delta", 2], "#3 changed plan.md  Trays."),
        (["diff", 1, 3], "+Trays."),
        (["history", "plan.md:5"], "command line: start"),
        (["snapshots"], "command line  summarize “Trays.”"),
        (["revert", 3, "--dry-run"], "would restore plan.md"),
        (["rollback", 1, "--file", "plan.md"], "restored plan.md"),
        (["purge", "memory"], "erased the history of memory"),
        (["daily", "2026-05-03"], "2026-05-03.md"),
        (["backlinks", "sub/beds.md"], "plan.md:3  Water the [[sub/beds]]."),
        (["mv", "sub/beds.md", "sub/plots"], "made 1 edit to links in plan.md"),
        (["check"], "0 problems in 4 notes"),
        (["stats"], "Links:       1 in notes, 0 leading nowhere yet"),
        (["doctor"], "pass search index"),
        (["new", "Seeds"], "Seeds.md"),
        (["notes", "water"], "plan.md"),
        (["base", "--text", "views: [order: [file.name]]"], "plots"),
        (["renameProperty", "sown", "planted"], "packet.md"),
    ]
    # The commands for episodes and personal memory have tests of their own.
    elsewhere = ("remind_ls.episodes", "remind_ls.personal", "remind_ls.search.session_search")
    about_notes = [verb for verb in all_verbs() if not verb.function.__module__.startswith(elsewhere)]
    assert {arguments[0] for arguments, _ in steps} >= {camel_case(verb.name) for verb in about_notes}
    for arguments, expected in steps:
        if arguments[0] == "renameProperty":
            vault.write({"packet.md": "---\nsown: May\n---\n"})
        assert expected in shell(*arguments)
        assert "--json" in shell(arguments[0], "--help")


def test_a_search_shows_a_few_hits_unless_more_are_asked_for(vault, shell):
    vault.write({f"{number}.md": f"Quince number {number}.\n" for number in range(8)})
    hits = json.loads(shell("search", "quince", "--json"))["hits"]
    lines = [line for hit in hits for line in (f"{hit['file']}:1", f"    {hit['snippet']}")]
    assert len(hits) == 8
    assert shell("search", "quince").splitlines() == [*lines[:10], "3 more with --limit 8"]
    assert shell("search", "quince", "--limit", 8).splitlines() == lines
    assert shell("search", "quince", "--budget", 5000).splitlines() == lines


def test_a_fetched_block_follows_its_heading_and_a_pin_is_shown(shell):
    assert shell("pin", "plan.md:3").startswith("pinned plan.md:3  ")
    assert shell("fetch", "plan.md:3") == "plan.md:1\n    # Plan\nplan.md:3  pinned\n    Water the [[sub/beds]].\n"
    assert "pinned" not in shell("unpin", "plan.md:3").split()


@pytest.mark.parametrize(
    ("is_terminal", "colour", "shown"),
    [(True, True, "\x1b[1;31mWater\x1b[0m the"), (True, False, "«Water» the"), (False, False, "  Water the")],
)
def test_matches_are_marked_for_a_person_and_not_for_a_pipe(shell, monkeypatch, is_terminal, colour, shown):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm" if colour else "dumb")
    assert shown in shell("search", "watering")


def test_stats_has_no_row_that_counts_nothing(shell, tmp_path):
    def rows(*arguments):
        return [line.partition(":")[0] for line in shell("stats", *arguments).splitlines()]

    about_notes = ["Root", "Database", "Blocks", "Tokens", "Temperature", "Links", "Snapshots"]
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
    assert shell("pin", "plan.md:1").startswith("pinned " + os.path.join("..", "plan.md:1"))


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
        (["undo"], 2, "`revert` undoes one"),
        (["backlinks", "plann"], 1, "plann is not in the workspace; did you mean plan.md?"),
        (["pin", "plann.md"], 1, "did you mean plan.md?"),
        (["search"], 2, "query is missing"),
        (["search", "x", "--limit", "many"], 2, "--limit"),
        (["rollback", "last"], 2, "snapshot_id must be a snapshot's id, a date or a time"),
        (["pin", "a", "b"], 2, "unexpected argument 'b'"),
        (["pin", "nope"], 1, "item not found: nope"),
        (["stats", "--root", "missing"], 1, "missing is not a folder"),
        (["compile", "missing.md"], 1, "missing.md does not exist"),
    ],
)
def test_exit_codes(shell, arguments, status, message):
    assert message in shell(*arguments, status=status)


@pytest.mark.parametrize(
    ("line", "missing", "usage", "advice"),
    [
        ("accept", "node_id", "accept NODE_ID", "`revisions` lists"),
        ("discard", "node_id", "discard NODE_ID", "`revisions` lists"),
        ("mv plan.md", "destination", "mv SOURCE DESTINATION", "Move"),
        ("task done", "task_id", "task done TASK_ID", "done"),
        ("messages add", "role", "messages add ROLE", "remind messages purge"),
    ],
)
def test_a_missing_word_brings_the_usage(shell, line, missing, usage, advice):
    error, first, rest = shell(*line.split(), status=2).split("\n", 2)
    assert error == f"error: the argument {missing} is missing"
    assert first.startswith(f"usage: remind {usage}") and advice in rest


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
