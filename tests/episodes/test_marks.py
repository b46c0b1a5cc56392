import os
import shutil
import time

import pytest

from remind_ls.episodes.confirmation import confirm
from remind_ls.episodes.marks import episodes_about_files_in
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from tests.support.drift import LIMITS, about, marks, said, start
from tests.support.repositories import commit
from tests.support.vault import Vault

TIGHTER = LIMITS.replace("100", "50")
CHANGED = ["src/limits.py has changed since"]
UNMERGED = ["from the unmerged branch redis"]


@pytest.fixture
def repo(vault, program):
    program("git")
    return start(vault)


@pytest.fixture
def on_branch(repo):
    """An episode from the branch `redis`, which has two commits while `main`, now checked out, has gone on too."""
    repo.git("switch", "-c", "redis")
    commit(repo, {"cache.py": "import redis\nclient = redis.Redis()\nTTL = 60\n"})
    episode = said(repo, "The cache is in Redis")
    commit(repo, {"cache.py": "import redis\nclient = redis.Redis()\nTTL = 300\n"})
    repo.git("switch", "main")
    commit(repo, {"README.md": "# The app\n"})
    return episode


def test_an_unmerged_branch_is_named_everywhere_but_on_it(repo, on_branch):
    assert marks(repo, on_branch) == UNMERGED
    repo.git("switch", "redis")
    assert marks(repo, on_branch) == []
    repo.git("switch", "--detach")
    assert marks(repo, on_branch) == []
    repo.git("switch", "main")
    repo.git("branch", "-m", "redis", "cache")
    assert marks(repo, on_branch) == ["from the unmerged branch cache"]
    repo.git("branch", "-D", "cache")
    assert marks(repo, on_branch) == ["from the deleted branch redis"]


@pytest.mark.parametrize(
    "commands",
    [
        ["merge --no-edit redis"],
        ["merge --squash redis", "commit -m Cache"],
        ["rebase main redis", "switch main", "merge --ff-only redis"],
        ["cherry-pick main..redis"],
    ],
)
def test_a_branch_whose_work_arrived_is_not_named(repo, on_branch, commands):
    repo.git("branch", "older")
    for command in commands:
        repo.git(*command.split())
    commit(repo, {"cache.py": "import memcache\n"})
    assert marks(repo, on_branch) == []
    repo.git("branch", "-D", "redis")
    assert marks(repo, on_branch) == []
    repo.git("switch", "older")
    assert marks(repo, on_branch) == []


def test_a_squash_is_found_when_the_branch_rewrote_its_own_lines(repo):
    repo.git("switch", "-c", "redis")
    commit(repo, {"cache.py": "first = 1\n"})
    episode = said(repo, "The cache is in Redis")
    commit(repo, {"cache.py": "second = 2\n"})
    for command in ("switch main", "merge --squash redis", "commit -m Cache", "branch -D redis"):
        repo.git(*command.split())
    assert marks(repo, episode) == []
    assert marks(commit(repo, {"cache.py": "third = 3\n"}), episode) == []
    repo.git("reset", "--hard", "HEAD~2")
    assert marks(repo, episode) == ["from the deleted branch redis"]


def test_what_is_said_before_a_branchs_first_commit_belongs_to_that_commit(repo):
    on_main = said(repo, "Limits are per user", "file:src/limits.py")
    repo.git("switch", "-c", "redis")
    episode = said(repo, "The cache is in Redis")
    commit(repo, {"cache.py": "import redis\n"})
    assert marks(repo, on_main) == []
    repo.git("switch", "main")
    assert marks(repo, episode) == UNMERGED
    repo.git("branch", "-D", "redis")
    assert marks(repo, episode) == ["from the deleted branch redis"]


def test_a_branch_that_goes_on_after_a_merge_has_only_its_later_episodes_marked(repo, on_branch):
    repo.git("merge", "--no-edit", "redis")
    repo.git("switch", "redis")
    commit(repo, {"queue.py": "import rq\n"})
    later = said(repo, "The queue is in Redis too")
    repo.git("switch", "main")
    assert (marks(repo, on_branch), marks(repo, later)) == ([], UNMERGED)


def test_a_detached_head_is_named_only_if_it_left_commits_behind(repo):
    repo.git("switch", "--detach")
    looked = said(repo, "It builds")
    commit(repo, {"try.py": "x = 1\n"})
    tried = said(repo, "It no longer builds")
    left = git.head(repo.root)
    repo.git("switch", "main")
    assert (marks(repo, looked), marks(repo, tried)) == ([], [f"from the unmerged commit {left[:7]}"])


def test_a_shallow_clone_raises_no_alarm_and_still_sees_a_change(repo, on_branch, tmp_path):
    episode = said(repo, "100 calls", "file:src/limits.py")
    repo.git("merge", "--no-edit", "redis")
    repo.git("clone", "--depth=1", "--no-single-branch", repo.root.as_uri(), str(tmp_path / "clone"))
    shutil.copytree(repo.root / ".git/remind", tmp_path / "clone/.git/remind")
    clone = Vault(tmp_path / "clone")
    assert (marks(clone, on_branch), marks(clone, episode)) == ([], [])
    assert marks(clone.write({"src/limits.py": TIGHTER}), episode) == CHANGED
    clone.close()


def test_a_file_is_marked_when_it_changes_or_goes(repo):
    episode = said(repo, "limits.py allows 100 calls, as Node.js does")
    assert marks(repo.write({"src/limits.py": LIMITS.replace("\n", "\r\n") + "\n"}), episode) == []
    assert marks(repo.write({"src/limits.py": TIGHTER}), episode) == CHANGED
    assert marks(commit(repo), episode) == CHANGED
    assert marks(repo.write({"src/limits.py": LIMITS}), episode) == []
    (repo.root / "src/limits.py").unlink()
    assert marks(repo, episode) == marks(commit(repo), episode) == ["src/limits.py is gone"]


def test_committing_the_edits_that_were_there_already_is_no_change(repo):
    repo.write({"src/limits.py": TIGHTER, "src/new.py": "x = 1\n"})
    (repo.root / "README.md").unlink()
    episode = said(repo, "50 calls", "file:src/limits.py", "file:src/new.py")
    removal = said(repo, "README.md was removed")
    assert marks(commit(repo), episode) == marks(repo, removal) == []
    assert marks(repo.write({"src/limits.py": LIMITS}), episode) == CHANGED


def test_older_code_in_another_worktree_has_not_changed_since(repo, tmp_path):
    repo.git("worktree", "add", "-b", "older", str(tmp_path / "older"))
    commit(repo, {"src/limits.py": TIGHTER, "src/new.py": "x = 1\n"})
    episode = said(repo, "50 calls", "file:src/limits.py", "file:src/new.py")
    older = Vault(tmp_path / "older")
    assert marks(older, episode) == []
    assert marks(older.write({"src/limits.py": LIMITS.replace("100", "7")}), episode) == CHANGED
    older.close()


def test_an_episode_follows_its_file(repo):
    episode = said(repo, "100 calls", "file:src/limits.py")
    symbol = said(repo, "check_limit() counts calls")
    said(repo, "It has a title", "file:README.md")
    (repo.root / "src/limits.py").rename(repo.root / "src/rates.py")
    for step in (lambda: None, lambda: repo.git("add", "-A"), lambda: commit(repo)):
        step()
        assert marks(repo, episode) == ["src/limits.py is now src/rates.py"]
        assert about(repo, "src/rates.py") == {episode, symbol}

    repo.git("mv", "src/rates.py", "quota.py")
    commit(repo, {"quota.py": TIGHTER, "src/limits.py": "OTHER = True\n"})
    newcomer = said(repo, "Something else", "file:src/limits.py")
    assert marks(repo, episode) == ["src/limits.py, now quota.py, has changed since"]
    assert about(repo, str(repo.root / "quota.py")) == {episode, symbol}
    assert newcomer in about(repo, "src/limits.py")
    with repo.memory._session.reading():
        found = episodes_about_files_in(repo.memory._session, "what about quota.py?")
    assert {one.entry.id for one in found} == {episode, symbol}


def test_a_symbol_is_marked_for_its_own_lines_only(repo):
    episode = said(repo, "100 calls", "function:check_limit", "file:src/limits.py")
    elsewhere = "import os\n" + LIMITS.replace("BURST = 10", "BURST = 20").replace("forget_calls", "drop")
    assert marks(repo.write({"src/limits.py": elsewhere}), episode) == []
    assert marks(repo.write({"src/limits.py": TIGHTER}), episode) == ["check_limit in src/limits.py has changed since"]
    head, body, rest = LIMITS.split("\n\n\n")
    repo.write({"src/limits.py": f"{head}\n{rest}"})
    assert marks(repo, episode) == ["check_limit is gone from src/limits.py"]
    assert marks(repo.write({"src/checks.py": body}), episode) == ["check_limit is now in src/checks.py"]


def test_a_name_that_could_mean_several_things_is_not_watched(repo):
    commit(repo, {"other/limits.py": LIMITS})
    episode = said(repo, "reset() in limits.py is slow, like json.check_limit()")
    changed = TIGHTER.replace("forget_calls", "drop")
    assert marks(repo.write({"src/limits.py": changed, "other/limits.py": changed}), episode) == []


def test_an_episode_without_a_commit_goes_by_its_time(repo, monkeypatch):
    now = time.time()
    repo.write({"src/limits.py": TIGHTER})
    os.utime(repo.root / "src/limits.py", (now + 10, now + 10))
    repo.clock.seconds = now + 20
    episode = said(repo, "check_limit() allows 50 calls", as_of_old=True)
    whole = said(repo, "See README.md", as_of_old=True)
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(now) + 30} +0000")
    assert marks(commit(repo), episode) == marks(repo, whole) == []

    repo.git("mv", "README.md", "ABOUT.md")
    commit(repo, {"src/limits.py": LIMITS.replace("100", "7")})
    os.utime(repo.root / "src/limits.py", (now + 30, now + 30))
    assert marks(repo, episode) == ["check_limit in src/limits.py has changed since"]
    assert marks(repo, whole) == ["README.md is now ABOUT.md"]
    assert about(repo, "ABOUT.md") == {whole}


def test_unchanged_code_on_its_own_branch_starts_no_git(repo, monkeypatch):
    repo.git("switch", "-c", "work")
    episode = said(repo, "check_limit() is documented in README.md")
    monkeypatch.setattr(git, "ask", lambda *arguments: pytest.fail(f"git was asked: {arguments}"))
    assert marks(repo, episode) == []


def test_an_agent_learns_nothing_about_an_excluded_file(repo):
    episode = said(repo, "check_limit() allows 100 calls")
    repo.write({"src/limits.py": TIGHTER}).configure(agents={"exclude": ["src/"]})
    assert marks(repo, episode) != []
    assert marks(repo, episode, Session(repo.workspace, for_agent=True)) == []
    said(repo, "reset() is slow")
    (note,) = (repo.root / ".git/remind/memory/episodes").iterdir()
    assert "code `none`" in note.read_text().partition("reset() is slow")[2]


def test_confirming_a_shared_episode_only_appends(repo):
    episode = said(repo, "100 calls", "file:src/limits.py")
    repo.memory.share()
    commit(repo, {"src/limits.py": TIGHTER})
    before = repo.files()
    assert [problem["code"] for problem in repo.memory.check()["problems"]] == ["changed-code"]
    confirm(repo.memory._session, episode)
    assert (marks(repo, episode), repo.memory.check()["problems"]) == ([], [])
    assert before.items() < repo.files().items()


def test_git_runs_no_program_that_the_repository_names(repo, on_branch, tmp_path):
    episode = said(repo, "check_limit() is documented in README.md")
    commit(repo, {".gitattributes": "* filter=own diff=own\n"})
    repo.git("mv", "README.md", "ABOUT.md")
    repo.write({"src/limits.py": "x = 1\n"})
    ran = tmp_path / "ran"
    for key in ("filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, f"touch {ran.as_posix()}")
    assert marks(repo, on_branch) == UNMERGED
    assert marks(repo, episode) == ["check_limit is gone from src/limits.py", "README.md is now ABOUT.md"]
    assert about(repo, "ABOUT.md") == {episode}
    git.was_ever(repo.root, "ABOUT.md", git.head(repo.root))
    git.uncommitted(repo.root, ".")
    assert not ran.exists()


def test_confirming_clears_every_mark_and_goes_on_watching_the_moved_file(repo, on_branch):
    episode = said(repo, "100 calls", "file:src/limits.py", "file:README.md")
    repo.git("mv", "src/limits.py", "src/rates.py")
    repo.git("rm", "README.md")
    repo.write({"src/rates.py": TIGHTER})
    for one in (episode, on_branch):
        assert marks(repo, one) != []
        confirm(repo.memory._session, one)
        assert marks(repo, one) == []
    assert marks(commit(repo), episode) == []
    assert confirm(repo.memory._session, episode)["snapshot_id"] is None
    assert marks(repo.write({"src/rates.py": LIMITS}), episode) == ["src/rates.py has changed since"]


def test_the_verbs_record_follow_and_confirm(repo):
    def recalled(**asked):
        result = repo.memory.recall(**asked)
        part = result["entities"][0] if "entity" in asked else result
        return [(one["id"], one.get("caveats")) for one in part["episodes"]]

    repo.clock.seconds -= 3600  # So that the file's time says nothing.
    repo.write({"src/limits.py": TIGHTER})
    episode = repo.memory.remember("We allow 50 calls", entities=["file:src/limits.py"])["id"]
    commit(repo).git("mv", "src/limits.py", "src/rates.py")
    moved = [(episode, ["src/limits.py is now src/rates.py"])]
    assert recalled(query="src/rates.py") == recalled(entity="file:src/rates.py") == moved

    ways = [
        lambda: repo.memory.update_episode(episode, still_true=True),
        lambda: repo.memory.update_episode(episode, content="We allow 2 calls"),
    ]
    for number, settle in enumerate(ways):
        assert (
            "has changed since" in marks(commit(repo, {"src/rates.py": LIMITS.replace("100", str(number))}), episode)[0]
        )
        settle()
        assert recalled(query="allow calls") == [(episode, None)]
