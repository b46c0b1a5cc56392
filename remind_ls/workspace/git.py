"""What git has checked out, read from its files: running git in a cloned repository is not safe."""

from pathlib import Path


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
