import os
import subprocess
import time

import pytest

from remind_ls import ConflictError
from remind_ls.workspace import git


@pytest.fixture(params=["files", "reftable"])
def repository(request, vault, program, monkeypatch):
    if request.param == "reftable":
        newer = os.environ.get("REMIND_LS_TEST_GIT") or program("git")
        monkeypatch.setenv("PATH", os.path.dirname(newer) + os.pathsep + os.environ["PATH"])
        if subprocess.run([newer, "init", "--ref-format=reftable", vault.root], capture_output=True).returncode:
            give_up = pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip
            give_up("reftables need git 2.45; set REMIND_LS_TEST_GIT to one")
    else:
        program("git")
        vault.git("init")
    vault.clock.seconds = time.time() - 60
    return vault


def commit(vault, text):
    vault.write({"a.md": text}).git("add", ".")
    vault.git("commit", "-m", text)


@pytest.mark.parametrize("first_snapshot", ["before the first commit", "after it"])
def test_a_rollback_goes_across_commits_and_not_across_a_checkout(repository, first_snapshot):
    if first_snapshot == "before the first commit":
        repository.save({"a.md": "One.\n"})
    commit(repository, "Zero.\n")
    commit(repository, "One.\n")
    repository.save({})
    commit(repository, "Two.\n")
    repository.memory.rollback(1)
    assert repository.read("a.md") == "One.\n"

    repository.git("checkout", "--force", "-b", "side", "HEAD~2")
    commit(repository, "Side.\n")
    with pytest.raises(ConflictError, match="git has checked out other files"):
        repository.memory.rollback(1)
    assert repository.read("a.md") == "Side.\n"
    assert len(repository.memory.snapshots()["snapshots"][0]["git_head"]) == 40
    assert git.branch(repository.root) == "refs/heads/side"


def test_the_guard_holds_where_git_cannot_be_run(repository, monkeypatch):
    commit(repository, "One.\n")
    commit(repository, "Two.\n")
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        repository.save({})
    repository.git("checkout", "HEAD~1")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ConflictError):
        repository.memory.rollback(1)


def test_a_commit_is_no_checkout_where_git_cannot_be_run(vault, program, monkeypatch):
    program("git")
    vault.git("init")
    commit(vault, "One.\n")
    vault.clock.seconds = time.time()
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        vault.save({})
    commit(vault, "Two.\n")
    monkeypatch.setenv("PATH", "")
    vault.memory.rollback(1)
    assert vault.read("a.md") == "One.\n"


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_a_git_in_the_workspace_is_never_run(vault, program, monkeypatch):
    program("git")
    vault.git("init")
    commit(vault, "One.\n")
    vault.write({"git": "#!/bin/sh\necho > was-run\n"})
    (vault.root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", os.environ["PATH"]]))  # As Windows searches.
    assert vault.shell("check", "--stale").returncode == 0
    assert not (vault.root / "was-run").exists()
