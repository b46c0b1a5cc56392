"""A repository's memory lies in `.git`, and editors and agents work in it as in any folder."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.vault import Vault


@pytest.fixture
def main(vault, program, tmp_path):
    """The main checkout. The vault, on which the servers run, is a linked worktree of it."""
    program("git")
    with closing(Vault(tmp_path / "main")) as main:
        main.write({"plan.md": "# Plan\n"}).git("init")
        main.git("add", "."), main.git("commit", "-m", "one"), main.git("worktree", "add", vault.root)
        yield main


def test_an_editor_notices_what_another_worktree_remembers(vault, main, editor):
    client = editor()
    first = Path(main.memory.write("Frost is due.")["node"]["location"])
    vault.write({"a.md": f"[[{first.stem}]] [[later]]\n"})
    client.open("a.md")
    client.wait_for_diagnostics("a.md", lambda found: len(found) == 1 and "later" in found[0]["message"])
    first.with_name("later.md").write_text("Rain.\n")
    client.wait_for_diagnostics("a.md", lambda found: not found)
    assert client.command("search", query="frost")["hits"][0]["uri"] == first.as_uri()


def test_a_note_of_the_memory_is_a_note_of_the_editors_workspace(vault, main, editor):
    written = main.memory.write("See [[plan]].")["node"]
    client = editor()
    name = os.path.relpath(written["location"], vault.root)
    client.open(name)
    assert client.definition(name, "[[plan]]")[0] == "plan.md"
    client.replace(name, "See", "Zanzibar")
    assert client.command("search", query="zanzibar")["hits"][0]["file"] == written["file"]
    client.save(name)
    assert main.memory.search("zanzibar")["hits"]


def test_an_agent_in_a_worktree_recalls_and_remembers_with_the_main_checkout(vault, main, agent):
    main.memory.remember("The gate sticks in the rain.")
    client = agent()
    assert "The gate sticks" in client.call("recall", query="gate")
    client.call("remember", content="The pump leaks.")
    assert len(main.memory.list_episodes()["episodes"]) == 2 and not (vault.root / "memory").exists()
