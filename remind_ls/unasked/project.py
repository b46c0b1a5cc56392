"""A workspace as a hook sees it: its settings, its digest, and its notes as far as they are indexed and unchanged."""

import os
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from remind_ls import __version__
from remind_ls.errors import RemindError
from remind_ls.personal.policy import loaded_config
from remind_ls.store.glance import Glance, UnusableError, glance_at
from remind_ls.syntax.secrets.detector import redact
from remind_ls.unasked.conversation import name_for
from remind_ls.unasked.digest import EMPTY, Digest, read_digest, write_digest
from remind_ls.unasked.offers import Offer
from remind_ls.workspace.locations import Root, database_path, digests_folder, is_too_wide
from remind_ls.workspace.memory.mount import find_mount
from remind_ls.workspace.privacy.nested_workspaces import Neighbours, folders_of
from remind_ls.workspace.privacy.secret_shapes import configured_shapes
from remind_ls.workspace.scan.stamps import stamp_at
from remind_ls.workspace.settings.config import Config

if TYPE_CHECKING:
    from remind_ls.unasked.gate import Gate


class Project:
    """Make one for each event. What it opens is closed with `opened`, which also turns damage into `UnusableError`."""

    def __init__(self, opened: ExitStack, folder: Path, home: Path, database: Path | None, *, with_index: bool) -> None:
        self.root = Root(folder, shallow=is_too_wide(folder))
        self.home = home
        self.config = loaded_config(folder, home)
        if self.config.privacy_errors:
            raise RemindError(f"nothing is shown to agents until the user mends this: {self.config.privacy_errors[0]}")
        self.language = self.config.settings.search.language
        self.mount = find_mount(self.root, self.config.settings.agents.folder)
        self._database = database or database_path(self.root, home)
        self._opened = opened
        self.index = self._open_index() if with_index else None

    @cached_property
    def digest(self) -> Digest:
        if self.index is None and not self._memory_files:
            return EMPTY
        file = digests_folder(self.home) / name_for(str(self.root.path))
        kept_version, digest = read_digest(file)
        if kept_version != self.version or any(
            self.stamp_of(path) != stamp for path, stamp in digest.pinned_notes.items()
        ):
            digest = self.gate.digest(digest)
            write_digest(file, "" if self.gate.is_unfinished else self.version, digest)
        return digest

    @cached_property
    def gate(self) -> "Gate":
        """It takes as long to load as all the rest of a hook."""
        from remind_ls.unasked.gate import Gate

        return Gate(self._opened, self, self._database, self._memory_files)

    @cached_property
    def version(self) -> str:
        """Changes with all that a digest depends on, but for the pinned notes' files."""
        index = self.index and (str(self._database), self.index.version())
        return name_for(self.settings_version, index, sorted(self._memory_files.items()))

    @cached_property
    def settings_version(self) -> str:
        configs = [config.fingerprint() for config in (self.config, *self._neighbours)]
        return name_for(__version__, Offer._fields, configs)

    def screened(self, text: str) -> str:
        """A note's text, without its secrets."""
        if self.digest.has_learnt_secrets:
            return self.gate.screened(text)
        return redact(text, configured_shapes(self.config, self._neighbours))

    def stamp_of(self, path: str) -> str:
        return stamp_at(self.mount.locate(path), settled_only=False) or ""

    def _open_index(self) -> Glance | None:
        try:
            return self._opened.enter_context(glance_at(self._database, self.language, self.root.path))
        except UnusableError:
            return None

    @cached_property
    def _neighbours(self) -> list[Config]:
        return Neighbours(self.config).configs(folders_of(self.index.paths() if self.index else self._memory_files))

    @cached_property
    def _memory_files(self) -> dict[str, str]:
        """The stamp of each note in the memory folder. Another worktree, or git, changes them unseen by the index."""
        stamps = {}
        for layer in self.mount.layers(self.mount.name) if self.mount.is_memory(self.mount.name) else ():
            for folder, inner, names in os.walk(layer):
                inner[:] = [name for name in inner if not name.startswith(".")]
                prefix = (self.mount.name / Path(folder).relative_to(layer)).as_posix()
                for name in names:
                    if name.endswith(".md"):
                        stamps[f"{prefix}/{name}"] = stamp_at(os.path.join(folder, name), settled_only=False) or ""
        return stamps
