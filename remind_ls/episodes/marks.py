"""What is shown beside an episode when git has moved on, and which episodes are about a file. Call while `reading`."""

from collections.abc import Iterable
from contextlib import suppress

from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of, hidden_from
from remind_ls.syntax.memory_notes.entities import entities_in, entity_named
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.memory_notes.seen_code import pieces_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.drift.changes import fates_of, marks_on
from remind_ls.workspace.drift.moves import earlier_names, uncommitted_moves
from remind_ls.workspace.drift.naming import Code, files_named, readings
from remind_ls.workspace.drift.repository import Repository, repository_of
from remind_ls.workspace.git import GitError

# A rename on a branch is dated before the merge that brings it here, and perhaps before the episode.
_LONGEST_BRANCH_SECONDS = 90 * 86400


def marks_of(session: Session, entries: Iterable[EpisodeEntry]) -> dict[str, list[str]]:
    """By the id of each episode that has any, such as "from the unmerged branch x" or "src/limits.py is gone".

    Ask once, and only about the episodes that will be shown. They are screened for the caller.
    """
    found = {}
    with repository_of(session.workspace) as repository:
        if repository is None:
            return {}
        for entry in entries:
            branch, outdated, moved = marks_on(repository, entry, session.screen.hides)
            marks = [session.screen.text(mark) for mark in (branch, *outdated, *moved) if mark]
            if marks:
                found[entry.id] = marks
    return found


def episodes_about_file(session: Session, file: str) -> list[StoredEpisode]:
    """Those that name a file, under its earlier names too, or a symbol that it defines. The newest first.

    `file` is absolute, or starts at the workspace's root.
    """
    table, hidden = session.store.episodes, hidden_from(session)
    with repository_of(session.workspace) as repository:
        paths = readings(repository, file) if repository else []
        if repository is None or not paths:
            path = session.workspace.root.relative(session.workspace.root.path / file) or file
            return episodes_of(table.newest(hidden, entity=f"file:{path}"))
        path = paths[0]
        if session.screen.hides(repository.from_root(path)):
            return []
        names = [path]
        with suppress(GitError, OSError):
            names += _earlier_names(session, repository, path)
        entities = {f"file:{spelling}" for name in names for spelling in _spellings(repository, name)}
        candidates = episodes_of(table.about_code(entities, names, hidden))
        return [episode for episode in candidates if _is_about(repository, episode.entry, path, names)]


def episodes_about_files_in(session: Session, text: str) -> list[StoredEpisode]:
    """Those about the files of the repository that a query names, which may now be called otherwise than they say."""
    named = [entity_named(text)] if text.startswith("file:") else entities_in(text)
    names = [entity.name for entity in named if entity and entity.id.startswith("file:")]
    paths = []
    with repository_of(session.workspace) as repository, suppress(GitError):
        if repository and names and session.store.episodes.first_about_code() is not None:
            paths = [repository.top / path for path in map(Code(repository).file, names) if path]
    found = (episode for path in paths for episode in episodes_about_file(session, str(path)))
    return list({episode.entry.id: episode for episode in found}.values())


def _earlier_names(session: Session, repository: Repository, path: str) -> list[str]:
    oldest = session.store.episodes.first_about_code()
    if oldest is None:
        return []
    names = []
    if repository.head and repository.once(("new", path, repository.head), lambda: _is_new(repository, path)):
        deleted = repository.names("diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", repository.head)
        deleted += repository.names("ls-files", "-z", "--deleted")
        names = [old for old, new in uncommitted_moves(repository, deleted).items() if new == path]
    return names + earlier_names(repository, names[0] if names else path, oldest - _LONGEST_BRANCH_SECONDS)


def _is_new(repository: Repository, path: str) -> bool:
    return not repository.ask("--literal-pathspecs", "ls-tree", repository.head, "--", path)


def _spellings(repository: Repository, path: str) -> set[str]:
    parts = path.split("/")
    endings = ("/".join(parts[start:]) for start in range(len(parts)))
    return {*endings, f"./{repository.from_root(path)}", str(repository.top / path)}


def _is_about(repository: Repository, entry: EpisodeEntry, path: str, names: list[str]) -> bool:
    """A short name may have meant another file, and an earlier name may belong to another by now."""
    if any(piece.path == path for piece in pieces_of(entry) or ()):
        return True
    in_full = files_named(repository, entry).intersection(names)
    if any(name == path or not (repository.top / name).exists() for name in in_full):
        return True
    with suppress(GitError, OSError):
        return any(fate.now and fate.now.path == path for fate in fates_of(repository, entry))
    return False
