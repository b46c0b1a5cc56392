"""A checkout as one request sees it. What follows from commits alone is worked out once, and kept between runs."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from xxhash import xxh64_hexdigest

from remind_ls.workspace import git
from remind_ls.workspace.checkouts import Checkout, checkout_of, first_line
from remind_ls.workspace.files.atomic import write_atomically
from remind_ls.workspace.locations import beside, is_inside, is_too_wide
from remind_ls.workspace.workspace import Workspace

T = TypeVar("T")

LOG = ("log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules")
"""A repository's settings can name a program for each of these."""
LARGEST_FILE = 2_000_000
_HASH = re.compile(r"[0-9a-f]{7,64}")
_MOST_ANSWERS = 2000


class Repository:
    """Paths start at the top of the checkout. Whatever asks git raises `GitError` if there is no answer."""

    def __init__(self, checkout: Checkout, root: Path, answers: Path) -> None:
        self.checkout = checkout
        self.top = checkout.top
        self.root = root
        self._file = answers
        self._asked: dict[tuple[str, ...], str] = {}
        self._has_learned = False

    def ask(self, *arguments: str) -> str:
        if arguments not in self._asked:
            self._asked[arguments] = git.ask(self.top, *arguments)
        return self._asked[arguments]

    def names(self, *arguments: str) -> list[str]:
        """For a command with `-z`."""
        return [name for name in self.ask(*arguments).split("\0") if name]

    def once(self, question: tuple[object, ...], work_out: Callable[[], T]) -> T:
        """An answer that can never change, since the question names its commits by hash. It must be JSON."""
        if self._key(question) not in self._answers:
            self.keep(question, work_out())
        answer: T = self.kept(question)
        return answer

    def kept(self, question: tuple[object, ...]) -> Any:
        return self._answers.get(self._key(question))

    def keep(self, question: tuple[object, ...], answer: object) -> None:
        self._answers[self._key(question)] = answer
        self._has_learned = True

    def save(self) -> None:
        if self._has_learned:
            with suppress(OSError):  # They are only worked out again.
                write_atomically(self._file, json.dumps(dict(list(self._answers.items())[-_MOST_ANSWERS:])).encode())

    @cached_property
    def head(self) -> str:
        """'' before the first commit."""
        return self.ask("rev-parse", "--verify", "--quiet", "HEAD").strip()

    @cached_property
    def branch(self) -> str:
        """'' on a detached head, unless a rebase has detached it."""
        rebased = (self.checkout.git_folder / way / "head-name" for way in ("rebase-merge", "rebase-apply"))
        named = next(filter(None, map(first_line, rebased)), "") or git.branch(self.top)
        return named.removeprefix("refs/heads/") if named.startswith("refs/heads/") else ""

    def commit(self, written: str) -> str:
        """The whole hash of a commit that a note names. '' if this clone lacks it, or if it is no hash."""
        if not _HASH.fullmatch(written):
            return ""
        return self.ask("rev-parse", "--verify", "--quiet", f"{written}^{{commit}}").strip()

    def commit_at(self, time: float) -> str:
        """The commit that this line of history had reached by then, or ''."""
        return self.ask("rev-list", "-1", "--first-parent", f"--min-age={int(time)}", self.head, "--").strip()

    def merge_base(self, one: str, other: str) -> str:
        return self.ask("merge-base", one, other).strip()

    def read(self, path: str) -> bytes | None:
        """A file of the work tree. None if it is missing, or is a link that leads out."""
        location = self.top / path
        try:
            if not (os.path.isfile(location) and is_inside(location, self.top)):
                return None
            with open(location, "rb") as file:
                return file.read(LARGEST_FILE)
        except (FileNotFoundError, ValueError):
            return None

    def read_at(self, commit: str, path: str) -> bytes | None:
        listed = self.ask("--literal-pathspecs", "ls-tree", "-z", commit, "--", path).split(None, 3)
        if not listed or not listed[0].startswith("100"):  # A folder, a link or a submodule.
            return None
        return self.ask("cat-file", "blob", listed[2]).encode(errors="surrogateescape")[:LARGEST_FILE]

    def from_root(self, path: str) -> str:
        """A path as the workspace would name it."""
        return Path(os.path.relpath(self.top / path, self.root)).as_posix()

    def _key(self, question: tuple[object, ...]) -> str:
        return xxh64_hexdigest(ascii((question, self._depth)).encode())

    @cached_property
    def _depth(self) -> str:
        """Changes when a shallow clone gets more of its history."""
        return first_line(self.checkout.common_folder / "shallow")

    @cached_property
    def _answers(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            answers = json.loads(self._file.read_bytes())
            if isinstance(answers, dict):
                return answers
        return {}


@contextmanager
def repository_of(workspace: Workspace) -> Iterator[Repository | None]:
    """None outside git. A repository of dot files in the home folder is not that of each project below it."""
    checkout = checkout_of(workspace.root.path)
    if checkout is None or is_too_wide(checkout.top):
        yield None
        return
    repository = Repository(checkout, workspace.root.path, beside(workspace.database.path, "git-answers"))
    yield repository
    repository.save()
