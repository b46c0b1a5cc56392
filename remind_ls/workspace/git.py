"""What git knows. Every snapshot needs the head, so that is read from git's files without running it."""

import os
import shutil
import subprocess
from pathlib import Path

from remind_ls.errors import RemindError


def head(root: Path) -> str:
    """The commit that is checked out, or '' outside a repository."""
    folder = _git_folder(root)
    if folder is None:
        return ""
    value = _read(folder / "HEAD").strip()
    if not value.startswith("ref: refs/") or ".." in value:
        return value if value.isalnum() else ""
    ref = value.removeprefix("ref: ")
    shared = folder / _read(folder / "commondir").strip()
    packed = (line.split()[0] for line in _read(shared / "packed-refs").splitlines() if line.endswith(f" {ref}"))
    commit = _read(shared / ref).strip() or next(packed, "")
    return commit if commit.isalnum() else ""


def branch(root: Path) -> str:
    """What HEAD names: a branch, or a commit if it is on none. '' outside a repository."""
    folder = _git_folder(root)
    return _read(folder / "HEAD").strip() if folder else ""


def checked_out_since(root: Path, commit: str) -> bool:
    """Whether git has replaced the files since `commit` was the head. Committing replaces none."""
    folder = _git_folder(root)
    if folder is None or not commit or head(root) == commit:
        return False
    for line in reversed(_read(folder / "logs" / "HEAD").splitlines()):
        details, _, action = line.partition("\t")
        before, after = [*details.split(), "", ""][:2]
        if after == commit:
            return False
        if before != after and (not action.startswith("commit") or action.startswith("commit (merge)")):
            return True
    return True


def last_changes(root: Path) -> dict[str, int]:
    """For each file under the root, how many commits ago it last changed."""
    program = shutil.which("git")
    if program is None or _git_folder(root) is None:
        raise RemindError(
            "this needs git" if program is None else f"this needs a git repository, and {root} is in none"
        )
    options = [
        "--topo-order",
        "--format=%x01",
        "--name-only",
        "-z",
        "--relative",
        "--no-renames",
        "--no-show-signature",
    ]
    done = subprocess.run(
        [program, "log", *options], cwd=root, capture_output=True, stdin=subprocess.DEVNULL, check=False
    )
    if done.returncode:
        raise RemindError(f"git log failed: {done.stderr.decode(errors='replace').strip()}")
    ages: dict[str, int] = {}
    for age, commit in enumerate(done.stdout.split(b"\x01")):
        for name in commit.split(b"\0"):
            ages.setdefault(os.fsdecode(name.lstrip(b"\n")), age)
    return ages


def _git_folder(root: Path) -> Path | None:
    for folder in (root, *root.parents):
        if _read(folder / ".git" / "HEAD"):
            return folder / ".git"
        if (pointer := _read(folder / ".git")).startswith("gitdir:"):
            return folder / pointer.removeprefix("gitdir:").strip()
    return None


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace") if path.is_file() else ""
    except (OSError, ValueError):
        return ""
