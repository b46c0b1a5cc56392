"""The notes as they were at some moment, as the caller may see them: from our history, or before that from git's."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property

from remind_ls.history.moments import Moment
from remind_ls.syntax.markdown.mistyped_keys import mistyped_keys
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.text.encoding import read_text
from remind_ls.verbs.edits import source_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.git_past import Commit


class Past(ABC):
    """Paths are those of that moment. Make one for each call, since it keeps what it has read."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._texts: dict[str, str | None] = {}

    def text(self, path: str) -> str | None:
        """With LF line ends. None if the note was not there, or the caller may not see it as it was."""
        if path not in self._texts:
            screen = self.session.screen
            data = None if screen.guarded and self._is_hidden(path) else self._read(path)
            text = None if data is None else _decoded(data)
            is_shown = text is not None and not (screen.guarded and says_private(text))
            self._texts[path] = screen.text_in(path, text or "") if is_shown else None
        return self._texts[path]

    @abstractmethod
    def name_then(self, path: str) -> str:
        """The path that a note had, given its latest."""

    @abstractmethod
    def changed(self) -> Collection[str]:
        """The files that may have come, gone or changed since."""

    @abstractmethod
    def is_purged(self, path: str) -> bool:
        """Whether what a note said then has been erased since. Its `text` is then the one that the purge kept."""

    @abstractmethod
    def _read(self, path: str) -> bytes | None: ...

    @abstractmethod
    def _is_hidden(self, path: str) -> bool:
        """Whether a note is private, or has been at any time since."""

    @cached_property
    def _hidden_until(self) -> dict[int, int]:
        return dict(self.session.screen.hidden_history())


class Recorded(Past):
    def __init__(self, session: Session, snapshot_id: int) -> None:
        super().__init__(session)
        self.snapshot_id = snapshot_id

    def name_then(self, path: str) -> str:
        store = self.session.store
        file = store.files.get(path)
        return store.files.path(store.versions.lineage(file.id, self.snapshot_id)[-1]) if file else path

    def changed(self) -> Collection[str]:
        store = self.session.store
        return store.versions.changed(self.snapshot_id, store.history.head_id()).keys()

    def is_purged(self, path: str) -> bool:
        return self.snapshot_id < self.session.store.purges.known_from(path)

    def _read(self, path: str) -> bytes | None:
        file = self.session.store.files.get(path)
        return self.session.store.versions.at(file.id, self.snapshot_id) if file else None

    def _is_hidden(self, path: str) -> bool:
        file = self.session.store.files.get(path)
        was_private = file is not None and self._hidden_until.get(file.id, 0) > self.snapshot_id
        return was_private or self.session.screen.hides(path)


class Present(Recorded):
    """With the unsaved text of open notes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.store.history.head_id())

    def changed(self) -> Collection[str]:
        return self.session.workspace.buffers.drafts.keys()

    def _read(self, path: str) -> bytes | None:
        return source_of(self.session, path).data if path in self.changed() else super()._read(path)


class Committed(Past):
    def __init__(self, session: Session, commit: Commit) -> None:
        super().__init__(session)
        self.commit = commit
        self._most_bytes = session.workspace.settings.compile.max_file_size

    def name_then(self, path: str) -> str:
        """A rename may be known to us, to git or to both."""
        for name in (Recorded(self.session, 0).name_then(path), path):
            for old, new in self.commit.renames:
                name = old if name == new else name
            if name in self.commit.blobs:
                return name
        return path

    def changed(self) -> Collection[str]:
        store = self.session.store
        first = store.history.first()
        return {*self.commit.changed_since(), *Recorded(self.session, first.id if first else 0).changed()}

    def is_purged(self, path: str) -> bool:
        return any(map(self.session.store.purges.known_from, self._names_since(path)))

    def _read(self, path: str) -> bytes | None:
        if path in self.commit.blobs and self.is_purged(path):
            return Recorded(self.session, 0)._read(self._names_since(path)[-1])
        return self.commit.read(path, self._most_bytes)

    def _names_since(self, path: str) -> list[str]:
        """That path, and those that git has renamed it to in turn."""
        names = [path]
        for old, new in reversed(self.commit.renames):
            names += [new] if old == names[-1] else []
        return names

    def _is_hidden(self, path: str) -> bool:
        """Only a note that the workspace has held is shown, since git also has those that are ignored."""
        session, store = self.session, self.session.store
        names = self._names_since(path)
        files = [file for file in map(store.files.get, names) if file and store.versions.ever_existed(file.id)]
        later_versions = self.commit.later_versions(names, ["private", *mistyped_keys()], self._most_bytes)
        ignored = session.workspace.config.last_ignore
        return (
            all(file.path != names[-1] for file in files)
            or any(file.id in self._hidden_until for file in files)
            or any(session.screen.hides(name) or (ignored and ignored.verdict(name)) for name in names)
            or any(says_private(_decoded(data)) for data in later_versions)
        )


def past_at(session: Session, moment: Moment) -> Past | None:
    """None for a time before both histories."""
    if moment.snapshot_id or moment.time is None:
        return Recorded(session, moment.snapshot_id)
    commit = Commit.last_by(session.workspace.root.path, moment.time)
    return Committed(session, commit) if commit else None


def _decoded(data: bytes) -> str:
    return "\n".join(read_text(data).lines)
