"""Give the team the memory, or the part of it that the person chooses."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypedDict

from remind_ls.episodes.concepts.update import related
from remind_ls.episodes.storage.reader import StoredConcept, episodes_of, name_of
from remind_ls.episodes.storage.writer import EpisodeWriter
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.encoding import read_text
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import concept_id_of, episode_ids_of, find_item
from remind_ls.verbs.memory_folder import is_own, make_folder, team_of
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.compile.shared_pins import block_target, nodes_of
from remind_ls.workspace.files.safe_write import FileChangedError
from remind_ls.workspace.memory import sharing
from remind_ls.workspace.memory.layout import CHANGES, CONCEPTS, EPISODES, subfolder_of
from remind_ls.workspace.memory.markers import ATTRIBUTES, SHARED_DOT_FILES, UNION_MERGES
from remind_ls.workspace.memory.team import is_choosing, record_sharing
from remind_ls.workspace.privacy.held_back import HeldBack

_PRIVATE_NOTES_IGNORED = {".gitignore": "# Private episodes stay out of commits.\n*-private*.md\n"}


class SharedItem(TypedDict):
    id: str
    """Of an episode or a concept, or the path of another note."""
    kind: Literal["episode", "concept", "note"]
    label: str


class ShareResult(TypedDict):
    folder: str
    """The memory folder, as a path from the root."""
    shared: list[SharedItem]
    """What the team gets that it did not have."""
    kept: list[SharedItem]
    """What stays in this clone."""
    pins: int
    """How many pins, or removals of pins, go along."""
    shares_new: bool
    """Whether what is remembered from now on goes to the team unasked."""
    dry_run: bool


@dataclass
class _Picked:
    """Episodes and concepts by id, and other notes by path."""

    episodes: set[str] = field(default_factory=set)
    concepts: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)


@verb(group="admin", effect=Effect.WRITES_FILES)
def share(
    session: Session,
    items: list[str] | None = None,
    *,
    without: list[str] | None = None,
    everything: bool = False,
    dry_run: bool = False,
) -> ShareResult:
    """Copy the memory into the work tree with its pins, so that it can be committed. Private notes stay behind.

    Name `items`, or those to go `without`, and from then on only what you name is shared, until you share `everything`.
    """
    workspace = session.workspace
    name = workspace.mount.name
    if everything and (items or without):
        raise UsageError("share either everything or a choice of items")
    if items is not None and not items:
        raise UsageError("items is empty; leave it out to share without choosing")
    with workspace.exclusive():
        mount = workspace.mount
        if not is_own(session, name + "/") or not workspace.locate(name).is_dir():
            raise NotFoundError("there is no memory folder yet; the first `remember` or `write` makes it")
        if mount.source is None and (items or without):
            raise UsageError(f"{name}/ is not kept by a git repository, so it can only be shared whole")
        choosing = bool(items or without) or (is_choosing(mount) and not everything)
        with session.reading():
            plan = _SharePlan(session, items, without, takes_all=not items and (bool(without) or not choosing))
            result: ShareResult = {
                "folder": name,
                "shared": plan.listed(going=True),
                "kept": plan.listed(going=False),
                "pins": len(plan.pins),
                "shares_new": not choosing,
                "dry_run": dry_run,
            }
        if not dry_run:
            try:
                _carry_out(session, plan, choosing=choosing)
            except (OSError, FileChangedError) as error:
                reason = getattr(error, "strerror", None) or "it was changed meanwhile"
                raise RemindError(f"cannot share {name}/: {reason}") from error
    return result


class _SharePlan:
    """Make it while `reading`."""

    def __init__(self, session: Session, items: list[str] | None, without: list[str] | None, *, takes_all: bool):
        self._session = session
        workspace, table = session.workspace, session.store.episodes
        mount, team = workspace.mount, team_of(workspace)
        paths = sorted(sharing.files_under(mount.source or workspace.locate(mount.name), mount.name))
        self._private = {p for p in paths if is_note(p) and sharing.is_private(workspace.locate(p).read_bytes())}
        # Until a commit holds it, what was copied to the work tree can still be left out.
        tracked = git.ever_tracked(workspace.root.path, mount.name) if without else set(paths)
        self.uncommitted = {path for path in paths if team.has(path) and path not in tracked}
        self._unshared = {path for path in paths if not team.has(path)} | self._private | self.uncommitted
        self._episodes = {row.id: row for row in table.everything(()) if row.path in self._unshared}
        rows = table.concepts.live(()) + table.concepts.deleted(())
        self._concepts = {row.id: StoredConcept(row) for row in rows if row.path in self._unshared}
        self._notes = [path for path in paths if path in self._unshared and not subfolder_of(path)]

        named, left_out = self._named(items or ()), self._named(without or (), must_be_unshared=True)
        self._refuse_private(named)
        held = self._held_back()
        left_out.episodes |= held.episodes - named.episodes
        left_out.notes |= held.notes - named.notes
        chosen = _Picked(set(self._episodes), set(self._concepts), set(self._notes)) if takes_all else named
        chosen = _Picked(
            chosen.episodes | {key for key, row in self._episodes.items() if row.path in self.uncommitted},
            chosen.concepts | {key for key, concept in self._concepts.items() if concept.row.path in self.uncommitted},
            chosen.notes | self.uncommitted.intersection(self._notes),
        )
        for concept_id in named.concepts:
            chosen.episodes.update(self._concepts[concept_id].note.sources)
        self._chosen = _Picked(
            {key for key in chosen.episodes - left_out.episodes if self._may_go(self._episodes.get(key))},
            {key for key in chosen.concepts - left_out.concepts if self._concepts[key].row.path not in self._private},
            chosen.notes - left_out.notes - self._private,
        )
        self._hold_back_concepts(named.concepts)

        # Episodes that were picked move to a note of their own, since more may stand around them.
        parted = {self._episodes[key].path for key in left_out.episodes}
        whole = (
            {row.path for row in self._episodes.values() if takes_all or row.path in self.uncommitted}
            - parted
            - self._private
        )
        self.moving = [
            row for key, row in self._episodes.items() if key in self._chosen.episodes and row.path not in whole
        ]
        self.files = whole | self._chosen.notes | {self._concepts[key].row.path for key in self._chosen.concepts}
        if takes_all and not without:  # With what is no item, such as the marks of consolidation.
            others = self._unshared - self._private - parted - left_out.notes
            self.files.update(path for path in others if subfolder_of(path) not in (CONCEPTS, CHANGES))
        staying = [key for key in self._episodes if key not in self._chosen.episodes]
        telling = {record.path for key in staying for record in table.changes.records_of(key)}
        self.files |= {path for path in self._unshared - self._private - telling if subfolder_of(path) == CHANGES}
        self.pins = self._pins()

    def listed(self, *, going: bool) -> list[SharedItem]:
        chosen = self._chosen
        episodes = episodes_of(row for key, row in self._episodes.items() if (key in chosen.episodes) == going)
        concepts = (concept for key, concept in self._concepts.items() if (key in chosen.concepts) == going)
        notes = (path for path in self._notes if (path in chosen.notes) == going)
        return [
            *(SharedItem(id=entry.id, kind="episode", label=shorten(entry.content)) for entry, _ in episodes),
            *(SharedItem(id=concept.id, kind="concept", label=concept.note.title) for concept in concepts),
            *(SharedItem(id=path, kind="note", label=name_of(path)) for path in notes),
        ]

    def _held_back(self) -> _Picked:
        """What is in the work tree already was named before."""
        workspace = self._session.workspace
        held_back, inside = HeldBack(workspace), self._unshared - self.uncommitted
        episodes = episodes_of(row for row in self._episodes.values() if row.path in inside)
        texts = {path: str(read_text(workspace.locate(path).read_bytes())) for path in inside.intersection(self._notes)}
        return _Picked(
            episodes={entry.id for entry, _ in episodes if held_back.covers(entry)},
            notes={path for path, text in texts.items() if held_back.secrets_in(text)},
        )

    def _may_go(self, row: EpisodeRow | None) -> bool:
        return row is not None and row.path not in self._private

    def _named(self, names: Iterable[str], *, must_be_unshared: bool = False) -> _Picked:
        """Those that the team does not have yet."""
        session, found = self._session, _Picked()
        for name in names:
            item = find_item(session, name, even_hidden=True)
            path = item.node.path
            episode_ids = episode_ids_of(session, item)
            if not is_own(session, path):
                raise UsageError(f"{name} is in {path}, which is no part of the memory folder; commit that as it is")
            if must_be_unshared and path not in self._unshared:
                raise UsageError(f"{name} is in git already, so it cannot be left out; nothing was shared")
            if concept_id := concept_id_of(session, item):
                found.concepts.add(concept_id)
            elif episode_ids:
                found.episodes.update(episode_ids)
            elif not item.is_whole_note:
                raise UsageError(f"{name} is only a part of {path}, which is shared whole; name that file")
            else:
                found.episodes.update(key for key, row in self._episodes.items() if row.path == path)
                found.notes.add(path)
        return _Picked(
            found.episodes & self._episodes.keys(), found.concepts & self._concepts.keys(), found.notes & {*self._notes}
        )

    def _refuse_private(self, named: _Picked) -> None:
        paths = {self._episodes[key].path for key in named.episodes} | named.notes
        paths.update(self._concepts[key].row.path for key in named.concepts)
        if paths & self._private:
            raise UsageError(f"{min(paths & self._private)} is private, so nothing was shared")

    def _hold_back_concepts(self, named: set[str]) -> None:
        """A concept quotes its episodes and shows the titles of related ones, so it stays if one of them does."""
        chosen = self._chosen
        shows = {
            key: {*concept.note.sources, *(target.id for _, target in related(self._session, concept))}
            for key, concept in self._concepts.items()
        }
        while True:
            staying = (self._episodes.keys() - chosen.episodes) | (self._concepts.keys() - chosen.concepts)
            held = {key for key in chosen.concepts if shows[key] & staying}
            if not held:
                return
            for key in sorted(held & named):
                others = ", ".join(sorted(shows[key] & staying))
                raise UsageError(f"concept {key} shows text of {others}, which would stay here; nothing was shared")
            chosen.concepts -= held

    def _pins(self) -> dict[str, int]:
        """The next turn for each shared item whose pin here is not as the team has it."""
        session, chosen = self._session, self._chosen
        store, folder = session.store, session.workspace.mount.name
        staying = (self._episodes.keys() - chosen.episodes) | (self._concepts.keys() - chosen.concepts)
        pinned = set()
        for path in filter(lambda path: path.startswith(folder + "/"), store.files.present()):
            for node in filter(lambda node: node.pinned, store.nodes.in_file(path)):
                concept_id = store.episodes.concepts.id_of_file(node.file_id)
                pinned.update(
                    [concept_id] if concept_id else store.episodes.ids_between(node.file_id, node.line, node.end_line)
                )
                if not subfolder_of(path) and (path not in self._unshared or path in chosen.notes):
                    pinned.add(block_target(node))
        turns = store.episodes.changes.pins()
        unpinned = {
            key for key, turn in turns.items() if turn % 2 and key not in pinned and nodes_of(store, folder, key)
        }
        newly = {key for key in pinned - staying if turns.get(key, 0) % 2 == 0}
        return {key: turns.get(key, 0) + 1 for key in sorted(newly | unpinned)}


def _carry_out(session: Session, plan: _SharePlan, *, choosing: bool) -> None:
    workspace = session.workspace
    name = workspace.mount.name
    folder = workspace.root.path / name
    record_sharing(workspace.mount, choosing=choosing)
    make_folder(folder, SHARED_DOT_FILES)
    _complete_attributes(folder / ATTRIBUTES)
    if workspace.mount.source is None:
        for subfolder in (EPISODES, CHANGES):
            make_folder(folder / subfolder, _PRIVATE_NOTES_IGNORED)
    (folder / ".gitignore").unlink(missing_ok=True)
    workspace.remount()
    for path in plan.uncommitted - plan.files:
        sharing.withdraw(workspace.mount, path)
    workspace.tokens.load()
    change = EpisodeWriter(session)
    change.move_to_team(plan.moving)
    change.add_pins(plan.pins)
    _follow_links(session, change, plan.moving)
    change.commit("share")
    mount = workspace.mount
    if mount.source is not None:
        for path in plan.files:
            sharing.let_out(mount, path)
        for path in sharing.withdraw_private(mount):
            workspace.listener.message("warning", f"{path} is private, but git tracks it; `git rm --cached` ends that")
        sharing.export(mount, name)


def _complete_attributes(file: Path) -> None:
    """0.1.0 wrote fewer. A pattern that the team has given other attributes is left as it is."""
    if file.is_file() and not file.is_symlink():
        old = file.read_bytes()
        words = old.decode(errors="replace").split()
        missing = "".join(line for line in UNION_MERGES if line.split()[0] not in words).encode()
        if missing:
            sharing.put(file, old, old + (b"\n" if old and not old.endswith(b"\n") else b"") + missing)


def _follow_links(session: Session, change: EpisodeWriter, moved: list[EpisodeRow]) -> None:
    """A link to an episode names its note."""
    store = session.store
    spellings = {f"{name_of(row.path)}#^{row.id}": f"{name_of(change.places[row.id])}#^{row.id}" for row in moved}
    with session.reading():
        keys = {
            key for path in {row.path for row in moved} for key in store.episodes.nodes_holding(f"{name_of(path)}#^")
        }
        paths = {node.path for node in store.nodes.by_keys(keys).values() if is_note(node.path)}
    for path in sorted(paths):
        if not (is_own(session, path) and change.team.is_sealed(path)):
            change.respell(path, spellings)
