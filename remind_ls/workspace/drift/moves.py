"""Where a file has been moved to, and what it was called before, whether or not that is committed."""

import posixpath
from collections.abc import Collection

from remind_ls.workspace.drift.repository import LOG, Repository

_RENAMES = ("-z", "--name-status", "--find-renames", "--diff-filter=R", "--no-ext-diff", "--no-textconv")
_MOST_MOVES = 20
_MOST_UNTRACKED = 200


def moved_to(repository: Repository, path: str, commit: str, time: float) -> str:
    """What a file of that commit is called now. The time stands in for a commit that this clone lacks."""
    if not repository.head:
        return path
    question = ("moved", path, commit, time, repository.head)
    path = repository.once(question, lambda: _committed_name(repository, path, commit, time))
    return uncommitted_moves(repository, [path]).get(path, path)


def earlier_names(repository: Repository, path: str, since: float) -> list[str]:
    """The names that commits since then have taken from a file, the latest first."""

    def follow() -> list[str]:
        limits = ["--follow", f"--max-age={int(since)}", repository.head, "--", path]
        names = [path]
        for old, new in _pairs(repository, "--literal-pathspecs", *LOG, "--format=", *_RENAMES, *limits):
            if new == names[-1]:  # Git also follows a copy to its original.
                names.append(old)
        return names[1:]

    return repository.once(("earlier", path, since, repository.head), follow) if repository.head else []


def uncommitted_moves(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """The new names of those that `git mv` has moved, or that a plain `mv` has."""
    missing = [path for path in paths if not (repository.top / path).exists()]
    if not (missing and repository.head):
        return {}
    staged = dict(_pairs(repository, "diff-index", "--cached", *_RENAMES, repository.head, "--"))
    moves = {path: staged[path] for path in missing if path in staged}
    unexplained = [path for path in missing if path not in moves]
    if unexplained:
        for path in repository.names("--literal-pathspecs", "ls-files", "-z", "--", *unexplained):
            moved = _untracked_likeness(repository, path)
            if moved:
                moves[path] = moved
    return moves


def _committed_name(repository: Repository, path: str, written: str, time: float) -> str:
    commit = repository.commit(written)
    after = f"^{commit}" if commit else f"--max-age={int(time)}"
    for _ in range(_MOST_MOVES):
        options = ["--format=%H", "--no-patch", "--no-renames", "--diff-filter=D", repository.head, after]
        removals = repository.ask("--literal-pathspecs", *LOG, *options, "--", path).split()
        if not removals:
            break
        path = dict(_pairs(repository, "diff-tree", "-r", "--no-commit-id", *_RENAMES, removals[-1])).get(path, path)
        after = f"^{removals[-1]}"
    return path


def _untracked_likeness(repository: Repository, path: str) -> str | None:
    """The new file that has most of a tracked file's lines. One of the same name is tried first."""
    old = set((repository.read_at(repository.head, path) or b"").splitlines()) - {b""}
    untracked = repository.names("ls-files", "-z", "--others", "--exclude-standard")
    untracked.sort(key=lambda other: posixpath.basename(other) != posixpath.basename(path))
    for other in untracked[:_MOST_UNTRACKED]:
        new = set((repository.read(other) or b"").splitlines()) - {b""}
        if len(old & new) > max(len(old), len(new)) / 2:
            return other
    return None


def _pairs(repository: Repository, *arguments: str) -> list[tuple[str, str]]:
    """The old and new names in a list of renames, where each is a status and two paths."""
    fields = repository.names(*arguments)
    return list(zip(fields[1::3], fields[2::3], strict=False))
