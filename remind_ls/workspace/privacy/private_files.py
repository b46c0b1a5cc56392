"""Work out from the store which files are private, under their present names and their earlier ones."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from remind_ls.store.nodes.files import Rename
from remind_ls.store.store import Store
from remind_ls.syntax.conflict_copies import originals, shorter_names
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note, is_page
from remind_ls.syntax.markdown.private_flag import page_says_private, says_private
from remind_ls.syntax.secrets.credential_files import holds_credentials
from remind_ls.text.encoding import read_text
from remind_ls.workspace.privacy.exclusions import Exclusions


class Inheritance(NamedTuple):
    """Why a file is private although it has no flag and no pattern names it."""

    way: Literal["copy", "move"]
    origin: str


class Flags(NamedTuple):
    private: dict[str, int]
    """The path and id of each note that says `private: true`, or did when it was emptied or deleted."""
    private_until: dict[int, int]
    """For a file's id, the last snapshot that changed or removed such a flag."""


def read_flags(store: Store) -> Flags:
    private = {path: key for key, path, line, text in store.files.maybe_private() if _is_flagged(path, line, text)}
    private_until = {}
    for key, path, line, text, snapshot, is_empty in store.history.maybe_made_public():
        if _is_flagged(path, line, text):
            private_until[key] = snapshot
            if is_empty:
                private[path] = key
    for key, path, snapshot in store.files.unparsed():
        data = store.versions.at(key, snapshot) if is_note(path) or is_page(path) else None
        if data and says_private("\n".join(read_text(data).lines)):
            private[path] = key
    return Flags(private, private_until)


@lru_cache(maxsize=4096)  # After each snapshot, every block that has the word is asked about again.
def _is_flagged(path: str, line: int, text: str) -> bool:
    if is_page(path):
        return page_says_private(text) or says_private(text, starts_note=False)
    return is_note(path) and says_private(text, starts_note=line == 0)


class PathPrivacy:
    """What follows from the files' names and moves. It holds while those and the exclusions stay the same."""

    def __init__(self, store: Store, exclusions: Exclusions, aliases: Mapping[str, str]) -> None:
        self._exclusions, self._aliases = exclusions, aliases
        self.ids = {path: key for key, path in store.files.paths().items()}
        self._renames = store.files.all_renames()
        self._moved: dict[str, str] = {}
        self._renamed_folders: dict[str, str] = {}
        if exclusions.rules:
            self._follow_moves(store)

    def is_excluded(self, path: str) -> bool:
        return self._is_covered(path) or self._is_covered(self._aliases.get(path, path))

    def inheritance(self, path: str) -> Inheritance | None:
        if self._exclusions.names(path):
            return None
        original = self._exclusions.original_of(path)
        if original:
            return Inheritance("copy", original)
        origin = self._origin(path)
        return Inheritance("move", origin) if origin else None

    @cached_property
    def excluded(self) -> dict[str, int]:
        return {path: key for path, key in self.ids.items() if self._exclusions.rules and self.is_excluded(path)}

    def moved_out(self) -> list[str]:
        """The folders, each with a final slash, and the other files that are private because they were moved."""
        folders = tuple(
            new for new, old in self._renamed_folders.items() if self._exclusions.names(old + "any" + NOTE_SUFFIX)
        )
        return [*folders, *(path for path in self.excluded if self._origin(path) and not path.startswith(folders))]

    @cached_property
    def namesakes(self) -> list[tuple[str, str]]:
        """Each file that is named as an excluded one with some words added, and that excluded file."""
        if not self.excluded:
            return []
        return [
            (path, original)
            for path in self.ids.keys() - self.excluded.keys()
            for original in shorter_names(path)
            if original in self.excluded and not self._exclusions.releases(path, original)
        ]

    @cached_property
    def conflict_copies(self) -> dict[str, list[str]]:
        """Each file whose name says that it is one, with the paths that its original may have."""
        found = ((path, originals(path, only_sure=True)) for path in self.ids)
        return {path: sources for path, sources in found if sources}

    @cached_property
    def credentials(self) -> dict[str, int]:
        """The data files that are named as files of credentials, or once were, or will be."""
        paths = {path for path in self.ids if holds_credentials(self._aliases.get(path, path))}
        for rename in self._renames:
            if rename.old in paths:
                paths.add(rename.new)
        for rename in reversed(self._renames):
            if rename.new in paths and not rename.old_is_present:
                paths.add(rename.old)
        return {path: self.ids[path] for path in paths if path in self.ids}

    def _is_covered(self, path: str) -> bool:
        return self._exclusions.covers(path) or self._origin(path) is not None

    def _origin(self, path: str) -> str | None:
        """The excluded path that a file had, or that it would have if its folder had not been renamed."""
        if path in self._moved:
            return self._moved[path]
        for new, old in self._renamed_folders.items():
            if path.startswith(new):
                origin = old + path[len(new) :]
                if self._exclusions.covers(origin) and not self._exclusions.releases(path, origin):
                    return origin
        return None

    def _follow_moves(self, store: Store) -> None:
        snapshots: dict[tuple[str, str], list[int]] = {}
        for rename in self._renames:
            origin = rename.old if self._exclusions.covers(rename.old) else self._moved.get(rename.old)
            if origin and not self._exclusions.releases(rename.new, origin):
                self._moved[rename.new] = origin
                for folders in _folders_that_may_have_moved(rename):
                    snapshots.setdefault(folders, []).append(rename.snapshot_id)
        # Notes that are added to a renamed folder later are as private as those that came with it.
        for (old, new), made in snapshots.items():
            if not store.files.had_any_under(new, made[0] - 1) and not store.files.had_any_under(old, made[-1]):
                self._renamed_folders[new] = self._renamed_folders.get(old, old)


def _folders_that_may_have_moved(rename: Rename) -> Iterator[tuple[str, str]]:
    old, new = rename.old, rename.new
    while "/" in old and "/" in new and posixpath.basename(old) == posixpath.basename(new):
        old = posixpath.dirname(old)
        new = posixpath.dirname(new)
        yield old + "/", new + "/"
