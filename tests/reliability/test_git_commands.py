"""Random git commands and folder moves between calls of `remember` lose nothing, and double nothing."""

import random
import subprocess
from contextlib import closing, suppress
from itertools import count

import pytest

from tests.support.repositories import remembered
from tests.support.vault import Vault

_COMMANDS = [
    "clean -fdx",
    "stash --all",
    "stash pop",
    "checkout --force --detach HEAD~1",
    "checkout .",
    "checkout --force -B branch{number} HEAD~1",
    "checkout -b branch{number}",
    "reset --hard HEAD~1",
    "rebase {other}",
    "merge --no-edit {other}",
    "gc --prune=now",
]


class Clone:
    def __init__(self, vault, chance):
        self.chance, self.numbers = chance, count()
        self.trees = [vault.root]
        self.said, self.pinned = [], {}
        vault.write({"plan.md": "# Plan\n"}).git("init", "-b", "main")
        self.commit(vault.root)

    def git(self, tree, command):
        """Git may well refuse, as on a conflict. Whatever it has done by then must be harmless too."""
        with suppress(subprocess.CalledProcessError):
            Vault(tree).git(*command.split())

    def remember(self, tree):
        self.said.append(f"Fact {next(self.numbers)} about the garden.")
        with closing(Vault(tree)) as vault:
            episode = vault.memory.remember(self.said[-1])
            vault.memory.pin(episode["node_id"])
        self.pinned[tree] = episode

    def share(self, tree):
        with closing(Vault(tree)) as vault:
            vault.memory.share()
        self.commit(tree)

    def commit(self, tree):
        (tree / f"note{next(self.numbers)}.md").write_text("A note.\n")
        self.git(tree, "add -A"), self.git(tree, "commit -m more")

    def run_command(self, tree):
        other = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=self.chance.choice(self.trees), text=True)
        self.git(tree, self.chance.choice(_COMMANDS).format(number=next(self.numbers), other=other))
        self.git(tree, "rebase --abort"), self.git(tree, "merge --abort")

    def add_or_remove_worktree(self, tree):
        if tree != self.trees[0]:
            Vault(self.trees[0]).git("worktree", "remove", "--force", tree)
            self.trees.remove(tree)
            self.pinned.pop(tree, None)
        else:
            self.trees.append(tree.with_name(f"tree{next(self.numbers)}"))
            Vault(tree).git("worktree", "add", "--detach", self.trees[-1])

    def move(self, tree):
        moved = self.trees[self.trees.index(tree)] = tree.rename(tree.with_name(f"moved{next(self.numbers)}"))
        Vault(self.trees[0]).git("worktree", "repair", *self.trees[1:])
        if tree in self.pinned:
            self.pinned[moved] = self.pinned.pop(tree)

    def check(self, tree):
        with closing(Vault(tree)) as vault:
            assert remembered(vault) == sorted(self.said)
            if tree in self.pinned:
                assert vault.memory.node_at(self.pinned[tree]["file"], self.pinned[tree]["line"])["pinned"]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_lost(vault, program, seed):
    program("git")
    clone = Clone(vault, chance := random.Random(seed))
    steps = [*[clone.run_command] * 5, clone.commit, clone.add_or_remove_worktree, clone.move, clone.move]
    if seed % 2:
        steps.append(clone.share)
    clone.add_or_remove_worktree(vault.root)
    for _ in range(15):
        clone.remember(chance.choice(clone.trees))
        for step in chance.choices(steps, k=3):
            step(chance.choice(clone.trees))
        clone.check(chance.choice(clone.trees))
    for tree in clone.trees:
        clone.check(tree)
