import subprocess

import pytest

from remind_ls.syntax.memory_notes.episodes import read_entry
from remind_ls.workspace import git
from remind_ls.workspace.memory.origin import origin_of


def signed(vault, text):
    (row,) = vault.workspace.store.episodes.by_ids([vault.memory.remember(text)["id"]], ())
    entry = read_entry(row.source, row.id, row.created)
    return entry.author, entry.branch, entry.commit


def test_an_episode_is_signed_with_its_author_branch_and_commit(main):
    main.git("checkout", "-b", "fix/`gate`")
    head = git.head(main.root)[:12]
    assert signed(main, "The gate sticks.") == ("test", "fix/`gate`", head)
    main.git("checkout", "--detach")
    main.workspace.author = "agent codex"
    assert signed(main, "The pump leaks.") == ("agent codex for test", "", head)


def test_outside_git_only_an_agent_is_named(vault):
    assert signed(vault, "The gate sticks.") == ("", "", "")
    vault.workspace.author = "agent codex"
    assert signed(vault, "The pump leaks.") == ("agent codex", "", "")


@pytest.mark.parametrize("packed", [False, True])
def test_git_is_not_started_for_it(main, side, monkeypatch, packed):
    if packed:
        main.git("pack-refs", "--all")
    head = git.head(main.root)[:12]
    monkeypatch.setattr(subprocess, "run", None)
    assert [origin_of(main.root), origin_of(side.root)] == [("test", "main", head), ("test", "side", head)]


def test_a_name_that_was_set_since_the_last_commit_counts(main):
    main.git("config", "user.name", "Zoë Ash")
    main.git("config", "user.email", "zoe@example.invalid")
    assert signed(main, "The gate sticks.")[0] == "Zoë Ash"
