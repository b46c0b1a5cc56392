"""What has become of the code that an episode names."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.memory_notes.seen_code import (
    CodePiece,
    Standpoint,
    pieces_of,
    standpoint_of,
    with_confirmation,
    with_pieces,
)
from remind_ls.workspace.drift.branches import branch_mark
from remind_ls.workspace.drift.moves import moved_to
from remind_ls.workspace.drift.naming import Code, files_named, names_code
from remind_ls.workspace.drift.repository import Repository, repository_of
from remind_ls.workspace.git import GitError
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

_DAY = 86400
_HASH_LENGTH = 12


class Fate(NamedTuple):
    then: CodePiece
    now: CodePiece | None
    """None if it is gone."""

    @property
    def state(self) -> Literal["same", "changed", "gone"]:
        if self.now is None:
            return "gone"
        return "same" if self.now.fingerprint == self.then.fingerprint else "changed"


class EpisodeMarks(NamedTuple):
    """Each in a few words. Only `outdated` casts doubt on what the episode says."""

    branch: str | None = None
    outdated: tuple[str, ...] = ()
    moved: tuple[str, ...] = ()


def marks_on(repository: Repository, entry: EpisodeEntry, hides: Callable[[str], bool]) -> EpisodeMarks:
    """Whatever git or the disk cannot answer gives no mark. Nothing is said about a path that `hides` holds for."""
    with suppress(GitError, OSError):
        standpoint = standpoint_of(entry)
        branch = branch_mark(repository, standpoint.branch, standpoint.commit)
        # The code that it describes is on that branch, so the code here says nothing about it.
        if branch or entry.deleted or entry.status == "done" or entry.metadata.get("superseded_by"):
            return EpisodeMarks(branch)
        outdated, moved = [], []
        for fate in fates_of(repository, entry):
            old, new = (repository.from_root(piece.path) for piece in (fate.then, fate.now or fate.then))
            if hides(old) or hides(new) or (fate.state != "same" and _is_behind(repository, entry, fate.then)):
                continue
            symbol = fate.then.symbol
            if fate.state == "gone":
                outdated.append(f"{symbol} is gone from {old}" if symbol else f"{old} is gone")
            elif fate.state == "changed":
                name = f"{symbol} in {new}" if symbol else old if old == new else f"{old}, now {new},"
                outdated.append(f"{name} has changed since")
            elif old != new:
                moved.append(f"{symbol} is now in {new}" if symbol else f"{old} is now {new}")
        return EpisodeMarks(None, tuple(outdated), tuple(moved))
    return EpisodeMarks()


def fates_of(repository: Repository, entry: EpisodeEntry) -> Iterator[Fate]:
    """While nothing has changed, this reads the recorded files and does not ask git."""
    recorded = pieces_of(entry)
    for piece in _committed_pieces(repository, entry) if recorded is None else recorded:
        now = _find_again(repository, entry, piece)
        if recorded is None and now and (repository.top / now.path).stat().st_mtime < entry.created.timestamp():
            piece = piece._replace(fingerprint=now.fingerprint)  # These edits were there already, not yet committed.
        yield Fate(piece, now)


def with_code_seen(workspace: Workspace, entry: EpisodeEntry) -> EpisodeEntry:
    """A new episode, with the fingerprints of the code that it names. One that has them already stays as it is."""
    if names_code(entry) and pieces_of(entry) is None:
        with repository_of(workspace) as repository, suppress(GitError, OSError):
            if repository:
                return with_pieces(entry, _public(workspace, repository, Code(repository).named_by(entry)))
    return entry


def confirmed(workspace: Workspace, old: EpisodeEntry, new: EpisodeEntry) -> EpisodeEntry:
    """`new`, as true of the code and the branch that are here now. What `old` named is followed to where it is."""
    with repository_of(workspace) as repository:
        if repository is None:
            return new
        standpoint = standpoint_of(old)
        followed = {fate.then: fate.now for fate in fates_of(repository, old) if fate.now}
        if old.entities == new.entities and followed:
            pieces = list(followed.values())
        else:
            moved = [
                now
                for then, now in followed.items()
                if then.path in files_named(repository, new) and then.path != now.path
            ]
            pieces = Code(repository).named_by(new) + moved
        pieces = _public(workspace, repository, list(dict.fromkeys(pieces)))
        is_recorded = pieces == pieces_of(old) or not (names_code(new) or pieces_of(old))
        if is_recorded and not branch_mark(repository, standpoint.branch, standpoint.commit):
            return new
        return with_confirmation(new, Standpoint(repository.head[:_HASH_LENGTH], repository.branch), pieces)


def _public(workspace: Workspace, repository: Repository, pieces: list[CodePiece]) -> list[CodePiece]:
    """Agents read signatures, so no private file is named there."""
    screen = Screen(workspace)
    return [piece for piece in pieces if not screen.is_private(repository.from_root(piece.path))]


def _time_of(entry: EpisodeEntry) -> float:
    """One that was typed into a note has only that note's day."""
    return entry.created.timestamp() + (0 if entry.signed else _DAY)


def _commit_of(repository: Repository, entry: EpisodeEntry) -> str:
    """The one that was checked out, or else the one of its time."""
    return repository.commit(standpoint_of(entry).commit) or repository.commit_at(_time_of(entry))


def _committed_pieces(repository: Repository, entry: EpisodeEntry) -> list[CodePiece]:
    """For an episode with no record of its own."""
    if not (names_code(entry) and repository.head):
        return []
    commit = repository.once(
        ("commit", entry.commit, _time_of(entry), repository.head), lambda: _commit_of(repository, entry)
    )
    if not commit:
        return []
    question = ("pieces", commit, entry.entities)
    return list(map(CodePiece._make, repository.once(question, lambda: Code(repository, commit).named_by(entry))))


def _find_again(repository: Repository, entry: EpisodeEntry, piece: CodePiece) -> CodePiece | None:
    """The same piece if there is one, else what stands in its place."""
    code = Code(repository)

    def at(path: str) -> list[CodePiece]:
        return [piece._replace(path=path, fingerprint=mark) for mark in code.fingerprints(path, piece.symbol)]

    in_place = at(piece.path)
    if piece in in_place:
        return piece
    path = moved_to(repository, piece.path, standpoint_of(entry).commit, _time_of(entry))
    found = in_place if path == piece.path else at(path)
    is_in_its_file = bool(found)
    if piece.symbol and not found:
        found = list(code.definitions(piece.symbol))
    same = next((other for other in found if other.fingerprint == piece.fingerprint), None)
    return same or (found[0] if is_in_its_file or len(found) == 1 else None)


def _is_behind(repository: Repository, entry: EpisodeEntry, piece: CodePiece) -> bool:
    """Whether the code here differs only because it is older than what the episode saw, as on another branch."""
    standpoint, head = standpoint_of(entry), repository.head
    if not (standpoint.commit and head):
        return False
    is_same_branch = standpoint.branch == repository.branch

    def where_they_parted() -> list[str] | None:
        commit = repository.commit(standpoint.commit)
        base = repository.merge_base(commit, head) if commit else ""
        if not base or (is_same_branch and (base == commit or base != head)):
            return None
        parted = Code(repository, base).fingerprints(piece.path, piece.symbol)
        # A file that has come and gone again since then is missing on both sides too.
        touched = not parted and repository.ask(
            "--literal-pathspecs", "rev-list", "-1", head, f"^{base}", "--", piece.path
        )
        return None if touched else parted

    parted = repository.once(("parted", standpoint.commit, is_same_branch, head, piece[:2]), where_they_parted)
    return parted is not None and parted == Code(repository).fingerprints(piece.path, piece.symbol)
