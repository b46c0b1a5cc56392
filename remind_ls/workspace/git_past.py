"""The files of a folder as a commit has them, and what has become of them since."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from remind_ls.syntax.file_formats import NOTE_SUFFIXES
from remind_ls.workspace import git

_LONGEST_WAIT_SECONDS = 60
# The repository's settings may name programs for all of these.
_NO_PROGRAMS = ("--no-ext-diff", "--no-textconv")
_LOG = ("log", "--no-show-signature", *_NO_PROGRAMS)
_RENAMES = ("--find-renames", "--diff-filter=R", "--name-status", "--relative", "-z")
_NOTES = tuple(f":(icase)*{suffix}" for suffix in NOTE_SUFFIXES)


class Commit:
    """Paths are from the root, which may be a folder inside the repository."""

    def __init__(self, root: Path, name: str) -> None:
        self._root = root
        self.name = name

    @classmethod
    def last_by(cls, root: Path, time: float) -> "Commit | None":
        """The last one that the present branch had at a time."""
        if time < 1 or not git.head(root):
            return None
        name = _ask(root, "rev-list", "-1", "--first-parent", f"--min-age={int(time)}", "HEAD", "--").strip()
        return cls(root, name) if name else None

    @cached_property
    def blobs(self) -> dict[str, str]:
        """The id of each ordinary file's bytes, by its path."""
        entries = (entry.partition("\t") for entry in _ask(self._root, "ls-tree", "-r", "-z", self.name).split("\0"))
        return {path: facts.split()[2] for facts, _, path in entries if facts.startswith("100")}

    @cached_property
    def renames(self) -> list[tuple[str, str]]:
        """The old and new path of each note that has been renamed since, staged or committed. The latest first."""
        staged = _ask(self._root, "diff-index", "--cached", *_NO_PROGRAMS, *_RENAMES, "HEAD", "--", *_NOTES)
        since = ("--first-parent", "-m", "--format=", f"{self.name}..HEAD")
        fields = (staged + _ask(self._root, *_LOG, *_RENAMES, *since, "--", *_NOTES)).split("\0")
        return list(zip(fields[1::3], fields[2::3], strict=False))

    def read(self, path: str, most_bytes: int) -> bytes | None:
        return self._blob(self.blobs[path], most_bytes, path) if path in self.blobs else None

    def changed_since(self) -> set[str]:
        """The files that may differ now, whether or not that is committed."""
        options = ("-r", "--name-only", "--no-renames", "--relative", "-z", *_NO_PROGRAMS)
        committed = _ask(self._root, "diff-tree", *options, self.name, "HEAD", "--").split("\0")
        return {*filter(None, committed), *git.uncommitted(self._root, ".")}

    def later_versions(self, paths: Iterable[str], words: Iterable[str], most_bytes: int) -> Iterator[bytes]:
        """Each version of these files from a later commit that changed a line with one of these words."""
        options = ("--format=", "--raw", "--no-abbrev", "--no-renames", "--full-history", "-m", "--text", "-i")
        literal = (f":(literal){path}" for path in paths)
        any_word = "|".join(words)
        changes = _ask(self._root, *_LOG, *options, f"-G{any_word}", f"{self.name}..HEAD", "--", *literal)
        for blob in {line.split()[3] for line in changes.split("\n") if line.startswith(":")}:
            if blob.strip("0"):
                yield self._blob(blob, most_bytes, "a version of the note")

    def _blob(self, blob: str, most_bytes: int, what: str) -> bytes:
        if int(_ask(self._root, "cat-file", "-s", blob)) > most_bytes:
            raise git.GitError(f"in git, {what} is over compile.max_file_size")
        return _ask(self._root, "cat-file", "blob", blob).encode(errors="surrogateescape")


def _ask(root: Path, *arguments: str) -> str:
    return git.ask(root, *arguments, seconds=_LONGEST_WAIT_SECONDS)
