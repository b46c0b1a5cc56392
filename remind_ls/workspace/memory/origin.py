"""Who is writing to the memory, and on which branch and commit.

Each `remember` asks, so this reads git's own files, and starts git only where those do not tell.
"""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from remind_ls.text.lines import well_formed
from remind_ls.text.patterns import lazy_regex
from remind_ls.workspace import git
from remind_ls.workspace.checkouts import Checkout, checkout_of, first_line

_BRANCHES = "refs/heads/"
_COMMIT = lazy_regex(r"[0-9a-f]{40,64}")
_COMMIT_LENGTH = 12
_LOG_ENTRY = re.compile(rb"^[0-9a-f]+ [0-9a-f]+ ([^<\n]*) <", re.MULTILINE)
_LOG_TAIL = 4096
_NAME_SETTING = lazy_regex(r'^[ \t]*name[ \t]*=[ \t]*"?([^"\n]*)', re.MULTILINE | re.IGNORECASE)


class Origin(NamedTuple):
    person: str = ""
    branch: str = ""
    commit: str = ""


def origin_of(root: Path) -> Origin:
    """Each part is empty where there is none, as outside git, on no branch, or before the first commit."""
    checkout = checkout_of(root)
    if checkout is None:
        return Origin()
    named = git.branch(root)
    branch = named.removeprefix(_BRANCHES) if named.startswith(_BRANCHES) else ""
    commit = _commit_of(checkout, named) if branch else named
    short = commit[:_COMMIT_LENGTH] if _COMMIT.fullmatch(commit) else ""
    return Origin(_person_in(checkout), well_formed(branch), short)


def _commit_of(checkout: Checkout, ref: str) -> str:
    loose = first_line(checkout.common_folder / ref)
    if _COMMIT.fullmatch(loose):
        return loose
    if loose or os.path.isdir(checkout.common_folder / "reftable"):
        return git.head(checkout.top)
    ending = os.fsencode(f" {ref}\n")
    try:
        with open(checkout.common_folder / "packed-refs", "rb") as packed:
            return next((line.partition(b" ")[0].decode("latin-1") for line in packed if line.endswith(ending)), "")
    except OSError:
        return ""


def _person_in(checkout: Checkout) -> str:
    """Git signs each move of HEAD with the user's name, wherever its settings have that from."""
    try:
        with open(checkout.git_folder / "logs" / "HEAD", "rb") as log:
            moved_at = os.fstat(log.fileno()).st_mtime_ns
            log.seek(max(log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
            names: list[bytes] = _LOG_ENTRY.findall(log.read())
    except OSError:
        names, moved_at = [], 0
    logged = names[-1].decode(errors="replace").strip() if names else ""
    newer = _names_set_since(checkout, moved_at)
    if logged and newer <= {logged}:
        return logged
    return _configured_name(checkout.top, newer) or logged


def _names_set_since(checkout: Checkout, time_ns: int) -> frozenset[str]:
    """A sign that the log is out of date, as when a name is set after cloning. Only git can say which one counts."""
    home = Path(os.path.expanduser("~"))
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git", "config")
    names: set[str] = set()
    for file in (checkout.common_folder / "config", home / ".gitconfig", settings):
        with suppress(OSError):
            if file.is_file() and file.stat().st_mtime_ns >= time_ns:
                names.update(_NAME_SETTING.findall(file.read_text("utf-8", "replace")))
    return frozenset(names)


@lru_cache(maxsize=256)
def _configured_name(top: Path, _names_in_settings: frozenset[str]) -> str:
    return well_formed(git.user_name(top))
