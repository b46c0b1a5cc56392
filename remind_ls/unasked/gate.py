"""What a hook learns from the whole workspace, opened for an agent: what it may see, what is current, and git's marks.

The workspace's own database is only read. If that is unusable, or behind the memory folder, the folder is compiled
into a database that is thrown away. So a hook takes no lock, and both ways lead through the same rules.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from remind_ls.episodes.marks import episodes_about_file, marks_of
from remind_ls.episodes.storage.reader import entity_ids_of, episodes_of, hidden_from, live_episodes
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.store.glance import Glance, NoteBlock, glance_at
from remind_ls.syntax.memory_notes.concepts import read_concept
from remind_ls.syntax.memory_notes.disputes import disputes_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.memory_notes.seen_code import pieces_of, standpoint_of
from remind_ls.unasked.conversation import make_folder, name_for
from remind_ls.unasked.digest import Digest
from remind_ls.unasked.matching import EpisodeWords
from remind_ls.unasked.notes import shown_offers
from remind_ls.unasked.offers import Offer, offers_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.reader import read_note
from remind_ls.workspace.drift.branches import TRUNKS
from remind_ls.workspace.drift.naming import Code
from remind_ls.workspace.drift.repository import Repository, repository_of
from remind_ls.workspace.locations import digests_folder
from remind_ls.workspace.memory.layout import subfolder_of
from remind_ls.workspace.privacy.secret_shapes import configured_shapes
from remind_ls.workspace.scan.stamps import stamp_at
from remind_ls.workspace.workspace import Workspace

if TYPE_CHECKING:
    from remind_ls.unasked.project import Project

T = TypeVar("T")
_MOST_EPISODES = 5000
_MOST_CONCEPTS = 1000
_CHECKED_AT_ONCE = 20
# Of the processor's time. A prompt waits for these, however large the memory.
_SECONDS_FOR_EPISODES, _SECONDS_FOR_CHECKING, _SECONDS_FOR_OTHERS = 0.8, 0.3, 0.3
_LONGEST_EPISODE = 6000


class Gate:
    def __init__(self, opened: ExitStack, project: "Project", database: Path, memory_files: Mapping[str, str]) -> None:
        self._project, self._database, self._memory_files = project, database, memory_files
        self._opened = opened
        self.is_unfinished = False
        """Whether the digest lacks older episodes that there was no time for. The next one goes on with those."""

    def digest(self, before: Digest) -> Digest:
        project = self._project
        pinned = [block for block in project.index.pinned() if self._shows(block.path)] if project.index else []
        of_notes = [block for block in pinned if not subfolder_of(block.path)]
        episodes = self._with_later_statements(list(self._episodes(pinned, before)), before.offers)
        episodes = self._with_code_stamps(episodes)
        current = {offer.id for offer in episodes if not (offer.replaced_by or offer.followed_by)}
        offers = [*episodes, *self._concepts(pinned, current), *self._blocks(of_notes)]
        indexed = self._indexed
        hidden = list(map(indexed.store.files.path, indexed.screen.hidden_file_ids())) if indexed else []
        stamps = {block.path: project.stamp_of(block.path) for block in of_notes}
        return Digest(offers, hidden, self._has_learnt_secrets, stamps)

    def screened(self, text: str) -> str:
        for session in self._sessions:
            text = session.screen.text(text)
        return text

    def later_statements(self, ids: Collection[str], words: EpisodeWords) -> dict[str, str]:
        """For those of some episodes, and of others worded like them, that seem to be outdated: the latest."""
        alike = words.worded_alike(ids)
        if not alike:
            return {}
        from remind_ls.search.standing import Subjects  # Mostly there is nothing to compare, and it is slow to load.

        with self._memory.reading() as store:
            rows = store.episodes.by_ids(alike, hidden_from(self._memory))
            found = Subjects(self._memory).standings(rows, most=0)
        return {key: one.current.entry.id for key, one in found.items() if one.state == "earlier"}

    def marks(self, ids: Collection[str]) -> dict[str, list[str]]:
        with self._memory.reading():
            found = marks_of(self._memory, (one.entry for one in live_episodes(self._memory, ids).values()))
        return {key: list(map(self.screened, marks)) for key, marks in found.items()}

    def about_file(self, path: str) -> list[str]:
        """The ids of the episodes that name it, under an earlier name too, or a symbol that it defines."""
        with self._memory.reading():
            return [episode.entry.id for episode in episodes_about_file(self._memory, path)]

    # What is offered

    def _episodes(self, pinned: Iterable[NoteBlock], before: Digest) -> Iterator[Offer]:
        session, pinned_ids = self._memory, self._episode_ids_in(pinned)
        with session.reading() as store:
            hidden = hidden_from(session)
            rows = [*store.episodes.newest(hidden, _MOST_EPISODES), *store.episodes.by_ids(pinned_ids, hidden)]
            live = store.episodes.live_ids(())  # One that is gone replaces nothing, but one that is private does.
        shown = {path for path in {row.path for row in rows} if self._shows(path)}
        known = defaultdict(list)
        for offer in before.offers:
            known[offer.made_from].append(offer)
        # Any change to a note may teach the gate another secret.
        rules = self._project.version if self._has_learnt_secrets else self._project.settings_version
        has_time = _timer(_SECONDS_FOR_EPISODES)
        for row in {row.id: row for row in rows if row.path in shown}.values():
            made_from = name_for(row.id, row.source, row.merged, row.created, rules)
            if made_from not in known and not has_time():
                self.is_unfinished = True
                continue
            for offer in known.get(made_from) or self._described(row):
                replaced_by = offer.successor if offer.successor in live else ""
                yield offer._replace(made_from=made_from, is_pinned=row.id in pinned_ids, replaced_by=replaced_by)

    def _with_later_statements(self, offers: list[Offer], before: list[Offer]) -> list[Offer]:
        """Looking for them is slow, so what the digest before had found stands while both episodes are as they were.

        A new episode finds those that it outdates. Any that there is no time for are looked up when they are given.
        """
        now, then = ({offer.id: offer for offer in some if not offer.part} for some in (offers, before))
        same = {key for key, offer in now.items() if key in then and offer.says_as(then[key])}
        later = {key: then[key].followed_by for key in same if then[key].is_checked}
        later = {key: latest for key, latest in later.items() if not latest or latest in same}
        waiting = [key for key in now if key not in later]
        has_time, words = _timer(_SECONDS_FOR_CHECKING), EpisodeWords(offers)
        while waiting and has_time():
            some, waiting = waiting[:_CHECKED_AT_ONCE], waiting[_CHECKED_AT_ONCE:]
            found = self.later_statements(some, words)
            later = dict.fromkeys(some, "") | {key: found.get(old, old) for key, old in later.items()} | found
        return [offer._replace(followed_by=later.get(offer.id, ""), is_checked=offer.id in later) for offer in offers]

    def _with_code_stamps(self, offers: list[Offer]) -> list[Offer]:
        """While an episode's code stays as it saw it, a hook can give it without opening this gate."""
        waiting = [offer.id for offer in offers if offer.code and not offer.part and not offer.is_code_unchanged()]
        stamps = {}
        with self._memory.reading(), repository_of(self._memory.workspace) as repository:
            if repository is None:
                return offers
            for key in _for_a_while(waiting):
                for entry, _ in live_episodes(self._memory, [key]).values():
                    stamps[key] = _stamps_if_unchanged(repository, entry)
        return [offer._replace(code_stamps=stamps.get(offer.id, offer.code_stamps)) for offer in offers]

    def _described(self, row: EpisodeRow) -> Iterator[Offer]:
        ((entry, _),) = episodes_of([row])
        successor = entry.metadata.get("superseded_by")
        entities = [entity.partition(":") for entity in entity_ids_of(self._memory.screen, entry)]
        code = [name for kind, _, name in entities if kind == "file"]
        code += [f"{name}()" for kind, _, name in entities if kind in ("function", "class")]
        names = [name for kind, _, name in entities if kind != "file" and (entry.given_entities or kind == "tool")]
        source = (f"{entry.created:%Y-%m-%d}", entry.author and f"by {entry.author}", f"id {entry.id}")
        seen = standpoint_of(entry)
        item = Offer(
            entry.id,
            entry.type,
            self.screened(entry.content)[:_LONGEST_EPISODE],
            self.screened(" · ".join(filter(None, source))),
            "",
            "",
            max(row.created, entry.updated.timestamp() if entry.updated else 0),
            status=entry.status if entry.type == "task" else "",
            code=code,
            imported_from=self.screened(str(entry.metadata.get("imported_from", "")).rpartition("/")[2]),
            branch="" if seen.branch in TRUNKS else seen.branch or seen.commit,
            marks=disputes_of(entry, self.screened),
            successor=successor if isinstance(successor, str) else "",
        )
        # As code, which is how names are told from words.
        return offers_of(item, self._project.language, " ".join(f"`{name}`" for name in names))

    def _concepts(self, pinned: Iterable[NoteBlock], current: set[str]) -> Iterator[Offer]:
        """A concept's statements are its episodes. Its summary may retell one that has been replaced since."""
        session, pinned_paths = self._memory, {block.path for block in pinned}
        with session.reading() as store:
            rows = store.episodes.concepts.live(hidden_from(session), _MOST_CONCEPTS)
            for row in _for_a_while(sorted(rows, key=lambda row: row.path not in pinned_paths)):
                note = read_concept(row.source, "")
                lines = note.of("summary", "statement", "condition", "exception", "other")
                lines = [line for line in lines if line.text.strip() and not (line.ours and line.cited)]
                if not lines or not self._shows(row.path):
                    continue
                if not current.issuperset(note.marks):
                    lines = [line for line in lines if not line.ours]
                text = self.screened("\n".join(line.text for line in lines))
                updated = note.updated.timestamp() if note.updated else 0
                source = f"{note.updated:%Y-%m-%d} · id {row.id}" if note.updated else f"id {row.id}"
                item = Offer(row.id, "concept", text, source, "", "", updated, is_pinned=row.path in pinned_paths)
                yield from offers_of(item, self._project.language, self.screened(note.title))

    def _blocks(self, pinned: list[NoteBlock]) -> Iterator[Offer]:
        """The pinned ones, and those of the notes that agents have written."""
        project, pinned_ids = self._project, {block.id for block in pinned}
        with glance_at(self._memory.workspace.database.path, project.language) as index:
            written = _agents_blocks(index, project.mount.name)
        places = {(block.path, block.content): block for block in pinned}
        for block in written:
            places.setdefault((block.path, block.content), block)
        for block in _for_a_while(places.values()):
            if self._shows(block.path):
                # Not with the project's screen, which reads the digest that is being made.
                for offer in shown_offers(project, [block], self.screened):
                    yield offer._replace(is_pinned=block.id in pinned_ids)

    def _episode_ids_in(self, blocks: Iterable[NoteBlock]) -> set[str]:
        if self._indexed is None:
            return set()
        store = self._indexed.store
        nodes = store.nodes.by_keys(block.key for block in blocks).values()
        ids = {row.id for node in nodes for row in store.episodes.between(node.file_id, node.line, node.end_line)}
        # A concept of quotes alone is pinned for what they say.
        concepts = store.episodes.concepts.by_files({node.file_id for node in nodes}, hidden_from(self._indexed))
        return ids.union(*(read_concept(row.source, "").sources for row in concepts))

    def _shows(self, path: str) -> bool:
        ignore = self._project.config.last_ignore
        return not (ignore and ignore.verdict(path)) and not any(one.screen.hides(path) for one in self._sessions)

    @cached_property
    def _has_learnt_secrets(self) -> bool:
        return any(
            one.screen.shapes != tuple(configured_shapes(one.workspace.config, one.screen.neighbours))
            for one in self._sessions
        )

    # The workspace

    @cached_property
    def _sessions(self) -> list[Session]:
        return list(dict.fromkeys(filter(None, (self._indexed, self._memory))))

    @cached_property
    def _indexed(self) -> Session | None:
        if self._project.index is None:
            return None
        session = self._open(self._database)
        workspace = session.workspace
        workspace.scan.aliases = workspace.scan.past_aliases(workspace.store)  # There is no scan to find them.
        return session

    @cached_property
    def _memory(self) -> Session:
        """One whose store has the memory folder as it is now."""
        if self._indexed and self._is_up_to_date(self._indexed.workspace):
            return self._indexed
        make_folder(digests_folder(self._project.home))
        folder = self._opened.enter_context(tempfile.TemporaryDirectory(dir=digests_folder(self._project.home)))
        session = self._open(Path(folder, "memory.db"))
        from remind_ls.unasked.unindexed import compile_newest  # With the compiler, which is seldom needed here.

        compile_newest(session.workspace, self._memory_files)
        return session

    def _open(self, database: Path) -> Session:
        workspace = self._opened.enter_context(closing(Workspace(self._project.root, author="hook", database=database)))
        workspace.reload_settings()
        return Session(workspace, for_agent=True)

    def _is_up_to_date(self, workspace: Workspace) -> bool:
        known = {
            path: row for path, row in workspace.store.files.under(workspace.mount.name).items() if path.endswith(".md")
        }
        if known.keys() - self._memory_files.keys():
            return False
        for path, stamp in self._memory_files.items():
            row = known.get(path)
            if row is None:
                if not workspace.ignores(path):
                    return False
            elif row.stamp != stamp:
                request = workspace.read_request(path)._replace(known_hash=row.hash)
                if read_note(request, attempts=0).note:
                    return False
        return True


def _stamps_if_unchanged(repository: Repository, entry: EpisodeEntry) -> dict[str, str] | None:
    pieces, code, stamps = pieces_of(entry), Code(repository), {}
    for piece in pieces or ():
        file = str(repository.top / piece.path)
        stamp = stamp_at(file, settled_only=False)  # Before it is read, so that no edit comes between unseen.
        if not stamp or piece.fingerprint not in code.fingerprints(piece.path, piece.symbol):
            return None
        stamps[file] = stamp
    return None if pieces is None else stamps


def _timer(seconds: float) -> Callable[[], bool]:
    """It says whether there is time left."""
    end = time.thread_time() + seconds
    return lambda: time.thread_time() < end


def _for_a_while(most_important_first: Iterable[T]) -> Iterator[T]:
    has_time = _timer(_SECONDS_FOR_OTHERS)
    return takewhile(lambda _: has_time(), most_important_first)


def _agents_blocks(index: Glance, folder: str) -> list[NoteBlock]:
    blocks = [block for block in index.blocks_under(folder) if not subfolder_of(block.path)]
    return sorted(blocks, key=lambda block: -block.updated_at)
