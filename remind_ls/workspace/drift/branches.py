"""Whether the work of the branch on which something was said has arrived, by a merge, a rebase or a squash."""

import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from remind_ls.workspace.drift.repository import LOG, Repository
from remind_ls.workspace.git import GitError

TRUNKS = ("main", "master", "trunk", "develop")
_SWITCH = re.compile(r"checkout: moving from (\S+) to (\S+)")
_MOST_COMMITS = 300
_MOST_FILES = 200
_SHORTEST_SUBJECT = 3


class _Step(NamedTuple):
    """An entry of a reflog."""

    commit: str
    action: str


def branch_mark(repository: Repository, branch: str, commit: str) -> str | None:
    """None if that work is here or on a trunk, and also if this clone cannot tell."""
    if branch in TRUNKS or (branch == repository.branch if branch else not commit) or not repository.head:
        return None
    tips, default = _branches(repository)
    if branch and branch == default:
        return None
    trunks = (tip for name in (default, *TRUNKS) for tip in tips.get(name, ()))
    targets = list(dict.fromkeys([repository.head, *trunks]))
    tip = tips[branch][0] if branch in tips else ""

    def judge() -> str:
        try:
            return _unmerged_work(repository, branch, commit, tip, targets)
        except GitError:
            return ""  # If it took too long, it must not do so on every prompt.

    work = repository.once(("unmerged", branch, commit, tip, targets), judge)
    if not work:
        return None
    if not tip:  # It may have been renamed, or have been made of a detached head.
        holders = repository.ask("for-each-ref", "--count=1", "--format=%(refname)", "--contains", work, "refs/heads")
        if not holders:
            return f"from the deleted branch {branch}" if branch else f"from the unmerged commit {work[:7]}"
        branch = holders.strip().removeprefix("refs/heads/")
    return f"from the unmerged branch {branch}"


def _branches(repository: Repository) -> tuple[dict[str, list[str]], str]:
    """The tips of each name, the local one first, and the name of the remote's default branch."""
    tips: dict[str, list[str]] = {}
    default = ""
    listed = repository.ask("for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/heads", "refs/remotes")
    for line in filter(None, listed.split("\n")):
        tip, ref, pointed_to = line.split(" ")
        name = re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", pointed_to or ref)
        if pointed_to:
            default = default or name
        else:
            tips.setdefault(name, []).append(tip)
    return tips, default


def _unmerged_work(repository: Repository, branch: str, written: str, tip: str, targets: list[str]) -> str:
    """The commit that stands for the work at that time, if no target has it. Else ''."""

    def is_merged(*commits: str) -> bool:
        return not repository.ask("rev-list", "-1", *commits, "--not", *targets, "--")

    # Comparing lines is the costly part, and is not done again while the commits that held the copy are still here.
    holders = repository.kept(("copied", branch, written))
    if holders and all(map(repository.commit, holders)) and is_merged(*holders):
        return ""
    work = repository.commit(written) or tip
    if not work or (tip and is_merged(tip)):
        return ""
    steps = _steps_on(repository, branch) if branch else []
    if is_merged(work):
        # If the branch only started from there, what was said belongs to the commit that it made next.
        later = dropwhile(lambda step: step.commit != work, steps)
        work = next((step.commit for step in later if step.action.startswith("commit")), "")
        if not work or is_merged(work):
            return ""
    if not repository.merge_base(work, repository.head):
        return ""  # A shallow clone ends before the two histories meet.
    work = repository.ask("rev-list", "-1", "--no-merges", "--first-parent", work, "--").strip()
    if not work or is_merged(work):
        return ""
    last = tip or (steps[-1].commit if steps else work)
    if not _was_copied(repository, work, last, targets):
        return work
    repository.keep(("copied", branch, written), targets)
    return ""


def _steps_on(repository: Repository, branch: str) -> list[_Step]:
    """Oldest first. A branch's reflog is deleted with it, but that of HEAD still says what was done on it."""

    def reflog(ref: str) -> list[_Step]:
        listed = repository.ask(*LOG, "--walk-reflogs", "--format=%H %gs", ref, "--").split("\n")
        return [_Step(*line.split(" ", 1)) for line in reversed(listed) if line]

    if f" refs/heads/{branch}\n" in repository.ask("for-each-ref", "--format= %(refname)", "refs/heads"):
        return reflog(f"refs/heads/{branch}")
    steps, current = [], ""
    for step in reflog("HEAD"):
        switch = _SWITCH.fullmatch(step.action)
        current = switch[2] if switch else current
        if current == branch:
            steps.append(step)
    return steps


def _was_copied(repository: Repository, work: str, last: str, targets: list[str]) -> bool:
    """Whether a target has a commit's changes in commits of its own, as a squash, a rebase or a cherry-pick leaves."""
    time, _, subject = repository.ask(*LOG, "-1", "--format=%at %s", work, "--").strip().partition(" ")
    theirs = [f"--max-age={time}", "--no-merges", *targets, f"^{work}"]
    # The message of a squash lists what it was made of.
    listing = rf"^Squashed commit of the following:[^\0]*^commit {work}$"
    if len(subject.split()) >= _SHORTEST_SUBJECT:
        listing += rf"|^\* {re.escape(subject)}$"
    if re.search(listing, repository.ask(*LOG, "-z", "--format=%B", *theirs, "--"), re.MULTILINE):
        return True

    own = _changed_lines(repository, "-1", work, "--")
    # Later commits of the branch may have rewritten those lines before it was squashed.
    later = _changed_lines(repository, f"-{_MOST_COMMITS}", "--no-merges", last, "--not", f"{work}^@", *targets, "--")
    wanted = [lines for lines in (_net(*own), _net(*later)) if lines]
    files = sorted({file for lines in wanted for _, file, _ in lines})
    paths = ["--", *(files if len(files) <= _MOST_FILES else ())]
    soonest = repository.ask("--literal-pathspecs", "rev-list", "--reverse", *theirs, *paths).split()[:_MOST_COMMITS]
    if not soonest:
        return False
    arrived = _changed_lines(repository, "--no-walk", *soonest, *paths)
    present = {(sign, *line) for sign, lines in zip("+-", arrived, strict=True) for line in lines}
    return any(len(lines & present) > len(lines) / 2 for lines in wanted)


def _net(added: Counter[tuple[str, str]], removed: Counter[tuple[str, str]]) -> set[tuple[str, str, str]]:
    """What is left of the added lines, or else the removed ones. Others remove the same line when they rewrite it."""
    return {("+", *line) for line in added - removed} or {("-", *line) for line in removed - added}


def _changed_lines(repository: Repository, *commits: str) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, str]]]:
    """The lines that some commits add and remove, each with its file. A binary file's line is its hash."""
    options = ["--format=", "--patch", "--unified=0", "--no-renames", "--no-prefix", "--full-index"]
    added, removed = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    patches = "\n" + repository.ask("--literal-pathspecs", *LOG, *options, *commits)
    for patch in patches.split("\ndiff --git ")[1:]:
        head, _, hunks = patch.partition("\n@@")
        names = head.partition("\n")[0]
        file = names[: len(names) // 2]
        if not hunks:
            added.update((file, blob) for blob in re.findall(r"^index \w+\.\.(\w+)", head, re.MULTILINE))
        for line in hunks.split("\n"):
            if line.startswith(("+", "-")) and re.search(r"\w", line):
                (added if line[0] == "+" else removed)[file, line[1:].strip()] += 1
    return added, removed
