"""What git knows. It is asked rather than read, since a repository can store its refs in more than one way."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.workspace.checkouts import checkout_of, first_line, work_tree

_PROGRAM = "git.exe" if os.name == "nt" else "git"
# Git sets these for its hooks. They would point every question at the hook's repository.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")
# Reading the index would start the program that this setting names.
_NO_MONITOR = ("-c", "core.fsmonitor=false")
# What the file HEAD says where the refs are kept in a reftable.
_KEPT_IN_REFTABLE = "refs/heads/.invalid"
# A partial clone would fetch a missing object, with whatever program its settings name for that.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
_EMPTY = "REMIND_LS_EMPTY"
_LONGEST_WAIT_SECONDS = 5


class GitError(RemindError):
    """Git is not installed, or gave no answer."""


class LogEntry(NamedTuple):
    time: int
    changes: list[tuple[str, str]]
    """For each file that it added or changed, '' and its path. For one that it only renamed, both paths."""


def head(root: Path) -> str:
    """The commit that is checked out, or '' if there is none."""
    return _answer(root, "rev-parse", "--verify", "--quiet", "HEAD")


def branch(root: Path) -> str:
    """What HEAD names: a branch, or a commit if it is on none. '' outside a repository."""
    checkout = checkout_of(root)
    if checkout is None:
        return ""
    named = first_line(checkout.git_folder / "HEAD").removeprefix("ref: ")
    if named != _KEPT_IN_REFTABLE:
        return named
    return _answer(root, "symbolic-ref", "--quiet", "HEAD") or head(root)


def user_name(root: Path) -> str:
    return _answer(root, "config", "--get", "user.name")


def origin_url(root: Path) -> str:
    return _answer(root, "config", "--get", "remote.origin.url")


def tracks(root: Path, folder: str) -> bool:
    """Whether any file in a folder is in git's index."""
    return bool(_list_files(root, "--cached", "--", folder))


def ever_tracked(root: Path, folder: str) -> set[str]:
    """The files in a folder that are in git's index, or in a commit of any branch."""
    options = ["--all", "--format=", "--name-only", "--relative", "--no-renames", "--no-show-signature", "-z"]
    committed = _run(root, "log", *options, "--", folder)
    return {*_list_files(root, "--cached", "--", folder), *(name.lstrip("\n") for name in committed.split("\0"))}


def files_holding(root: Path, texts: Sequence[str]) -> list[str]:
    """The tracked text files under the root that hold any of these."""
    patterns = [argument for text in texts for argument in ("-e", text)]
    options = ["-I", "--files-with-matches", "--fixed-strings", "-z", "--no-textconv", "--no-full-name", "--no-color"]
    return [name for name in _answer(root, *_NO_MONITOR, "grep", *options, *patterns, "--").split("\0") if name]


def uncommitted(root: Path, folder: str) -> list[str]:
    """The files in a folder that are new or changed, whether or not they are staged."""
    staged = _answer(root, *_NO_MONITOR, "diff", "--cached", "--name-only", "--relative", "-z", "--", folder)
    options = [*_NO_MONITOR, *_without_own_filters(root)]
    changed = _answer(root, *options, "diff-files", "--name-only", "--relative", "-z", "--", folder)
    names = [*_list_files(root, "--others", "--", folder), *staged.split("\0"), *changed.split("\0")]
    return [name for name in names if name]


def as_committed(root: Path) -> set[str]:
    """The files under the root that hold what HEAD has."""
    staged = _answer(root, *_NO_MONITOR, "diff", "--cached", "--name-only", "--no-renames", "--relative", "-z")
    changed = _answer(root, *_NO_MONITOR, *_without_own_filters(root), "ls-files", "--modified", "-z")
    return set(_list_files(root, "--cached")).difference(staged.split("\0"), changed.split("\0"))


def commits(root: Path, skip: int, count: int) -> list[LogEntry]:
    """Some of the commits that changed anything under the root, the latest first. Raises `GitError`."""
    options = [
        "--name-status",
        "--find-renames=100%",
        "--relative",
        "--root",
        "--no-show-signature",
        "--no-follow",
        "-z",
    ]
    log = ask(root, "log", "--format=%x01%at %ct", f"--skip={skip}", f"--max-count={count}", *options, "--", ".")
    found: list[LogEntry] = []
    fields = iter(log.split("\0"))
    for field in fields:
        status = field.lstrip("\n")
        if status.startswith("\x01"):  # A rebase renews the second time, and changes no text.
            found.append(LogEntry(min(map(int, status[1:].split()), default=0), []))
        elif status:
            old = next(fields) if status.startswith("R") else ""
            found[-1].changes.append((old, next(fields)))
    return found


def past_versions(root: Path, file: str) -> Iterator[bytes]:
    """A file's bytes in the index, and then in the commits that changed it, the latest first."""
    commits = _answer(root, "log", "--no-show-signature", "--format=%H", "--", file).split()
    yield from _versions(root, file, ("", *commits))


def unmerged_versions(root: Path, file: str) -> Iterator[bytes]:
    """Ours and theirs of a file whose conflict git does not know to be resolved."""
    return _versions(root, file, (":2", ":3"))


def _versions(root: Path, file: str, revisions: tuple[str, ...]) -> Iterator[bytes]:
    for revision in revisions:
        try:
            text = _run(root, *_NO_MONITOR, "cat-file", "blob", f"{revision}:./{file}")
        except GitError:
            continue  # It was not there.
        yield text.encode(errors="surrogateescape")


def was_ever(root: Path, file: str, commit: str) -> bool:
    """Whether a file now holds what it held in a commit, or in one before that."""
    blob = _answer(root, *_without_own_filters(root), "hash-object", "--", file) if commit else ""
    if not blob:
        return False
    return bool(_answer(root, "log", "-1", "--no-show-signature", "--format=%H", f"--find-object={blob}", commit, "--"))


def checked_out_since(root: Path, commit: str, time: float) -> bool:
    """Whether git may have replaced files since that time, when `commit` was the head. Committing replaces none.

    `commit` is '' if there was none yet, or git could not be asked.
    """
    top = work_tree(root)
    if top is None or (commit and head(root) == commit):
        return False
    try:
        log = _run(root, "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD")
    except GitError:
        if not commit and not head(root) and _answer(root, "symbolic-ref", "--quiet", "HEAD"):
            return False  # Git answers, and there has been no commit since `git init`.
        return _was_touched_since(top / ".git", time)
    entries = [line.split(" ", 2) for line in log.splitlines()]  # The newest first: `HASH HEAD@{TIME} ACTION`.
    for number, (after, selector, action) in enumerate(entries):
        if after == commit or (not commit and int(selector.removeprefix("HEAD@{").rstrip("}")) < int(time)):
            return False
        is_commit = action.startswith("commit") and not action.startswith("commit (merge)")
        before = entries[number + 1][0] if number + 1 < len(entries) else ""
        if before != after and not is_commit:
            return True
    return bool(commit)


def _was_touched_since(git_folder: Path, time: float) -> bool:
    """For when git cannot be asked. A switch rewrites `HEAD`, and a merge, rebase or reset `ORIG_HEAD`.

    Where the refs are in a reftable, or the folder is elsewhere, even a commit counts.
    """
    if not git_folder.is_dir():
        return True
    files = (git_folder / name for name in ("HEAD", "ORIG_HEAD", "reftable/tables.list"))
    return any(file.exists() and file.stat().st_mtime > time for file in files)


@lru_cache(maxsize=256)
def tracked_but_ignored(top: Path) -> frozenset[str]:
    """The files that git tracks although an ignore rule matches them, and their folders, each with a final slash."""
    files = _list_files(top, "--cached", "--ignored", "--exclude-standard")
    return frozenset([*files, *(f"{folder}/" for name in files for folder in PurePosixPath(name).parents[:-1])])


def forget_ignore_rules() -> None:
    """Ask git again next time, since its settings or its index may have changed."""
    exclude_files.cache_clear()
    tracked_but_ignored.cache_clear()


def last_changes(root: Path) -> dict[str, int]:
    """For each file under the root, how many commits ago it last changed."""
    if work_tree(root) is None:
        raise GitError(f"this needs a git repository, and {root} is in none")
    if _answer(root, "rev-parse", "--is-shallow-repository") == "true":
        raise GitError("a shallow clone cannot tell when a file last changed; run `git fetch --unshallow` first")
    options = ["--topo-order", "--name-only", "-z", "--relative", "--no-renames", "--no-show-signature"]
    ages: dict[str, int] = {}
    for age, commit in enumerate(_run(root, "log", "--format=%x01", *options).split("\x01")):
        for name in commit.split("\0"):
            ages.setdefault(name.lstrip("\n"), age)
    return ages


@lru_cache(maxsize=256)
def exclude_files(top: Path) -> tuple[Path, Path]:
    """The user's global ignore file and the checkout's own `info/exclude`. The second outranks the first."""
    default = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git", "ignore")
    users = _answer(top, "config", "--path", "--get", "core.excludesFile") or default
    if os.path.isdir(top / ".git"):
        return top / users, top / ".git" / "info" / "exclude"
    return top / users, top / (_answer(top, "rev-parse", "--git-path", "info/exclude") or ".git/info/exclude")


def ask(folder: Path, *arguments: str, seconds: float = _LONGEST_WAIT_SECONDS) -> str:
    """For a question that someone waits on. Git's plain "no", which is status 1, gives ''. Raises `GitError`."""
    options = [*_NO_MONITOR, "-c", "core.quotePath=false"]
    return _run(folder, *options, *arguments, timeout=seconds, statuses=(0, 1))


def find_program() -> str | None:
    """Only in the absolute folders of PATH. `shutil.which` on Windows tries the current one, which may be a clone."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, _PROGRAM)
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    return None


def _without_own_filters(root: Path) -> list[str]:
    """Options that turn off the filters which the repository's settings name. The user's own, such as LFS, stay."""
    listed = _answer(root, "config", "-z", "--show-scope", "--name-only", "--get-regexp", r"^filter\.").split("\0")
    keys = [key for scope, key in zip(listed[::2], listed[1::2], strict=False) if scope not in ("system", "global")]
    drivers = {key.rpartition(".")[0] for key in keys}
    # Unlike `-c`, this takes a name with `=` in it.
    parts = ("clean", "process", "required")
    return [f"--config-env={driver}.{part}={_EMPTY}" for driver in sorted(drivers) for part in parts]


def _list_files(folder: Path, *arguments: str) -> list[str]:
    listed = _answer(folder, *_NO_MONITOR, "ls-files", "-z", *arguments)
    return [name for name in listed.split("\0") if name]


def _answer(folder: Path, *arguments: str) -> str:
    """One line, or '' if git has no answer."""
    try:
        return _run(folder, *arguments).removesuffix("\n") if work_tree(folder) else ""
    except GitError:
        return ""


def _run(folder: Path, *arguments: str, timeout: float | None = None, statuses: Sequence[int] = (0,)) -> str:
    import subprocess  # Most commands run no git.

    program = find_program()
    if program is None:
        raise GitError("this needs git")
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=environment | _NO_FETCHING | {_EMPTY: ""},
            capture_output=True,
            stdin=subprocess.DEVNULL,
            check=False,
            timeout=timeout,
        )
    except OSError as error:
        raise GitError(f"cannot run git: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git gave no answer in {timeout} seconds") from error
    if done.returncode not in statuses:
        raise GitError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="surrogateescape")
