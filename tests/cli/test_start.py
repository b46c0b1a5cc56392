"""What a command from a shell loads. It is most of the time that the command takes."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support.data import REPOSITORY

_PROGRAM = """
import sys
from remind_ls.__main__ import main
status = main()
print(*sys.modules, file=sys.stderr)
sys.exit(status)
"""
_COMPILING = {"remind_ls.workspace.compile.commit", "remind_ls.workspace.compile.reader", "tree_sitter"}
_EPISODES = {"remind_ls.search.standing", "remind_ls.store.episodes.episodes", "remind_ls.workspace.drift.changes"}
_OTHERS = {
    "remind_ls.store.history.erasure",
    "remind_ls.store.personal.messages",
    "remind_ls.syntax.formats.document",
    "remind_ls.workspace.buffers.view",
    "remind_ls.workspace.files.batch",
}


def run(vault, *arguments):
    """What it prints, and the modules that it has loaded."""
    command = [sys.executable, "-c", _PROGRAM, *arguments]
    done = subprocess.run(command, cwd=vault.root, capture_output=True, text=True, check=True)
    return done.stdout, set(done.stderr.split())


@pytest.fixture
def compiled(vault):
    vault.write({"a.md": "Tomato.\n"})
    os.utime(vault.root / "a.md", (1e9, 1e9))  # A file that was written a moment ago is read again.
    run(vault, "compile")
    return vault


def test_a_search_of_unchanged_notes_loads_nothing_that_compiles_writes_or_orders_episodes(compiled):
    hits, loaded = run(compiled, "search", "tomato")
    assert hits.startswith("a.md:1")
    unwanted = _COMPILING | _EPISODES | _OTHERS
    assert all(map(find_spec, unwanted))
    assert not loaded & unwanted
    ours = [name for name in loaded if name.startswith("remind_ls.")]
    assert len(ours) < 0.4 * len(list((REPOSITORY / "remind_ls").rglob("*.py")))


def test_a_search_loads_the_compiler_for_a_changed_note(compiled):
    compiled.write({"a.md": "Potato.\n\nTomato.\n"})
    hits, loaded = run(compiled, "search", "tomato")
    assert hits.startswith("a.md:3")
    assert loaded >= _COMPILING


def test_a_search_loads_the_rules_for_episodes_when_it_finds_one(compiled):
    run(compiled, "remember", "The tomato needs water daily")
    hits, loaded = run(compiled, "search", "water")
    assert "daily" in hits
    assert loaded >= _EPISODES
