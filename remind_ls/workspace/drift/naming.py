"""Which files and definitions an episode names, in the work tree or in a commit. What is in doubt is left out."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from remind_ls.syntax.definitions import definitions_of, is_source
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.memory_notes.seen_code import CodePiece, fingerprint, is_plain_path
from remind_ls.text.encoding import read_text
from remind_ls.text.patterns import lazy_regex
from remind_ls.workspace.drift.repository import Repository

_CODE_TYPES = ("file:", "function:", "class:")
_LINES = lazy_regex(r"(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?)$")
_SYMBOL = lazy_regex(r"(?:(\S+\.[a-z]+)(?:::?|#))?([\w$]+(?:(?:\.|::|#)[\w$]+)*)(?:\(\))?")
# A name that more files use than this is not searched for its definition.
_MOST_FILES = 200
# The work tree has what a filter made of such a blob, and no filter is run.
_FILTERED = (b"version https://git-lfs", b"\0GITCRYPT")


def names_code(entry: EpisodeEntry) -> bool:
    return any(entity.id.startswith(_CODE_TYPES) for entity in entry.entities)


def readings(repository: Repository, written: str) -> list[str]:
    """The paths that a file's name may spell out: from the workspace's root, or from the top of the checkout."""
    name = _LINES.sub("", written).replace("\\", "/")
    if os.path.isabs(name):
        location = Path(os.path.normpath(name))
        paths = [location.relative_to(repository.top).as_posix()] if location.is_relative_to(repository.top) else []
    else:
        root = repository.root.relative_to(repository.top).as_posix()
        paths = [posixpath.normpath(posixpath.join(folder, name)) for folder in (root, "")]
    return list(filter(is_plain_path, dict.fromkeys(paths)))


def files_named(repository: Repository, entry: EpisodeEntry) -> set[str]:
    """The paths that an episode spells out, whether or not they exist."""
    names = (entity.name for entity in entry.entities if entity.id.startswith("file:"))
    return {path for name in names for path in readings(repository, name)}


class Code:
    """The code of a commit, or without one that of the work tree, but for what git ignores."""

    def __init__(self, repository: Repository, commit: str = "") -> None:
        self._repository, self._commit = repository, commit

    def named_by(self, entry: EpisodeEntry) -> list[CodePiece]:
        """A file that defines one of the episode's symbols only says where that is, and is no piece itself."""
        files = [self.file(entity.name) for entity in entry.entities if entity.id.startswith("file:")]
        paths = list(dict.fromkeys(filter(None, files)))
        symbols = [entity.name for entity in entry.entities if entity.id.startswith(_CODE_TYPES[1:])]
        pieces = list(dict.fromkeys(filter(None, (self._symbol(name, paths) for name in symbols))))
        whole = [path for path in paths if all(path != piece.path for piece in pieces)]
        return pieces + [CodePiece(path, "", mark) for path in whole for mark in self.fingerprints(path, "")]

    def fingerprints(self, path: str, symbol: str) -> list[str]:
        """That of a file, or one for each definition of a symbol in it. Empty if it is not there."""
        repository = self._repository
        data = repository.read_at(self._commit, path) if self._commit else repository.read(path)
        if data is None or (self._commit and data.startswith(_FILTERED)):
            return []
        text = "\n".join(read_text(data).lines)
        return list(map(fingerprint, definitions_of(symbol, path, text) if symbol else [text]))

    def definitions(self, symbol: str) -> Iterator[CodePiece]:
        options = [
            "-I",
            "-z",
            "--files-with-matches",
            "--word-regexp",
            "--fixed-strings",
            "--no-textconv",
            "--no-color",
        ]
        where = [self._commit] if self._commit else []
        scope = ["--no-recurse-submodules"] if where else ["--no-recurse-submodules", "--untracked"]
        found = self._repository.names("grep", *options, *scope, "-e", symbol.rpartition(".")[2], *where, "--")
        paths = [path for name in found if is_source(path := name.removeprefix(f"{self._commit}:"))]
        for path in filter(is_plain_path, paths if len(paths) <= _MOST_FILES else ()):
            yield from (CodePiece(path, symbol, mark) for mark in self.fingerprints(path, symbol))

    def file(self, written: str) -> str | None:
        """By its path, or by an ending of it that only one file has."""
        spelled = readings(self._repository, written)
        if not spelled:
            return None
        if self._commit:
            files = self._repository.names("ls-tree", "-r", "-z", "--name-only", self._commit)
        else:
            files = self._repository.names("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        exact = [path for path in spelled if path in files]
        fitting = exact[:1] or list({path for path in files if path.endswith(f"/{spelled[-1]}")})
        return fitting[0] if len(fitting) == 1 and is_plain_path(fitting[0]) else None

    def _symbol(self, written: str, paths: list[str]) -> CodePiece | None:
        """Its only definition in the episode's files, or else its only one anywhere."""
        parts = _SYMBOL.fullmatch(written)
        if parts is None:
            return None
        symbol = re.sub("::|#", ".", parts[2])
        own_file = self.file(parts[1]) if parts[1] else None
        near = filter(is_source, [own_file] if own_file else paths)
        found = [CodePiece(path, symbol, mark) for path in near for mark in self.fingerprints(path, symbol)]
        found = found or list(self.definitions(symbol))
        return found[0] if len(found) == 1 else None
