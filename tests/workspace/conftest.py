import pytest

from tests.support.vault import Vault


@pytest.fixture
def main(vault, program):
    """A repository's main checkout, with one commit."""
    program("git")
    vault.write({"plan.md": "# Plan\n\nDig the beds.\n"}).git("init", "-b", "main")
    vault.git("add", "."), vault.git("commit", "-m", "one")
    return vault


@pytest.fixture
def side(main):
    """A linked worktree of it."""
    main.git("worktree", "add", "../side")
    worktree = Vault(main.root.with_name("side"))
    yield worktree
    worktree.close()
