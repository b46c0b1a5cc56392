"""One connection to a workspace's database. It belongs to one thread at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from remind_ls.store.connection import CACHE_KB, Table, connect, copy_database, explained
from remind_ls.store.history.packs import Packs

if TYPE_CHECKING:
    from remind_ls.store.episodes.episodes import Episodes
    from remind_ls.store.history.births import Births
    from remind_ls.store.history.erasure import Erasure
    from remind_ls.store.history.journal import Writes
    from remind_ls.store.history.moves import Moves
    from remind_ls.store.history.purges import Purges
    from remind_ls.store.history.revisions import Revisions
    from remind_ls.store.history.snapshots import History
    from remind_ls.store.history.versions import Versions
    from remind_ls.store.nodes.attention import Attention
    from remind_ls.store.nodes.counts import Counts
    from remind_ls.store.nodes.file_summaries import FileSummaries
    from remind_ls.store.nodes.files import Files
    from remind_ls.store.nodes.heat import Heat
    from remind_ls.store.nodes.listings import Listings
    from remind_ls.store.nodes.new_notes import NewNotes
    from remind_ls.store.nodes.nodes import Nodes
    from remind_ls.store.nodes.properties import Properties
    from remind_ls.store.nodes.relations import Relations
    from remind_ls.store.nodes.tags import Tags
    from remind_ls.store.personal.messages import Messages
    from remind_ls.store.search.note_lists import NoteLists
    from remind_ls.store.search.places import Places
    from remind_ls.store.search.titles import Titles
    from remind_ls.store.search.vectors import Vectors
    from remind_ls.store.search.words import Words

_Mode = Literal["reading", "writing", "pretending"]


class NestingError(RuntimeError):
    """A fault in our code: transactions or locks were nested in a way that can lose a write or deadlock."""


def _queries(module: str, name: str) -> Any:
    """A group of queries, which is loaded when it is first used. A command from a shell needs few of them."""
    return cached_property(lambda store: getattr(import_module(f"remind_ls.store.{module}"), name)(store._db))


class Store(Table):
    files: "Files" = _queries("nodes.files", "Files")
    words: "Words" = _queries("search.words", "Words")
    titles: "Titles" = _queries("search.titles", "Titles")
    places: "Places" = _queries("search.places", "Places")
    note_lists: "NoteLists" = _queries("search.note_lists", "NoteLists")
    nodes: "Nodes" = _queries("nodes.nodes", "Nodes")
    new_notes: "NewNotes" = _queries("nodes.new_notes", "NewNotes")
    tags: "Tags" = _queries("nodes.tags", "Tags")
    properties: "Properties" = _queries("nodes.properties", "Properties")
    heat: "Heat" = _queries("nodes.heat", "Heat")
    attention: "Attention" = _queries("nodes.attention", "Attention")
    file_summaries: "FileSummaries" = _queries("nodes.file_summaries", "FileSummaries")
    relations: "Relations" = _queries("nodes.relations", "Relations")
    history: "History" = _queries("history.snapshots", "History")
    births: "Births" = _queries("history.births", "Births")
    versions: "Versions" = _queries("history.versions", "Versions")
    moves: "Moves" = _queries("history.moves", "Moves")
    revisions: "Revisions" = _queries("history.revisions", "Revisions")
    writes: "Writes" = _queries("history.journal", "Writes")
    vectors: "Vectors" = _queries("search.vectors", "Vectors")
    episodes: "Episodes" = _queries("episodes.episodes", "Episodes")
    messages: "Messages" = _queries("personal.messages", "Messages")
    counts: "Counts" = _queries("nodes.counts", "Counts")
    erasure: "Erasure" = _queries("history.erasure", "Erasure")
    purges: "Purges" = _queries("history.purges", "Purges")
    listings: "Listings" = _queries("nodes.listings", "Listings")

    def __init__(self, path: Path) -> None:
        db = connect(path)
        super().__init__(db)
        self.path = path
        self._mode: _Mode | None = None
        Packs.define_function(db)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query inside sees the same state. Inside another transaction, that is the other's state."""
        if self._mode:
            yield
            return
        with self._transaction("reading", "BEGIN", "ROLLBACK"), self._unchanged():
            yield

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[None]:
        """All or nothing. What is not `durable` survives a crash, but perhaps not a power cut."""
        if self._mode == "writing":
            yield
            return
        self.require_no_transaction("writing")
        self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        # Lock first: SQLite will not wait for another writer once a transaction has read.
        with self._transaction("writing", "BEGIN IMMEDIATE", "COMMIT"):
            yield

    @contextmanager
    def pretending(self, change: Callable[[], None] | None) -> Iterator[None]:
        """Like `reading`, but the queries inside see what `change` wrote. Nobody else ever does."""
        self.require_no_transaction("pretending")
        with self._transaction("writing", "BEGIN IMMEDIATE" if change else "BEGIN", "ROLLBACK"):
            if change:
                change()
            self._mode = "pretending"
            with self._unchanged():
                yield

    @property
    def is_pretending(self) -> bool:
        return self._mode == "pretending"

    def require_no_transaction(self, action: str) -> None:
        if self._mode:
            raise NestingError(f"{action} cannot begin while the store is {self._mode}")

    @contextmanager
    def _transaction(self, mode: _Mode, begin: str, end: str) -> Iterator[None]:
        with explained(self.path):
            self._db.execute(begin)
            self._mode = mode
            try:
                yield
                self._db.execute(end)
            finally:
                self._mode = None
                self._db.rollback()

    @contextmanager
    def _unchanged(self) -> Iterator[None]:
        """For a transaction that ends in a rollback, where a write would be lost without a word."""
        before = self._db.total_changes
        yield
        if self._db.total_changes != before:
            raise NestingError(f"the store was written to while it was {self._mode}")

    def get(self, key: str) -> Any:
        return self._value("SELECT value FROM meta WHERE key = ?", key)

    def set(self, key: str, value: str | float) -> None:
        self._rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)

    @contextmanager
    def with_cache(self, kilobytes: int) -> Iterator[None]:
        """Keep more or fewer pages in memory than usual."""
        self._rows(f"PRAGMA cache_size = -{kilobytes}")
        try:
            yield
        finally:
            self._rows(f"PRAGMA cache_size = -{CACHE_KB}")

    def foreign_commits(self) -> int:
        """A number that changes when another connection commits."""
        return int(self._value("PRAGMA data_version"))

    def size(self) -> int:
        return int(self._value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))

    def format_version(self) -> int:
        return int(self._value("PRAGMA user_version"))

    def damage(self, *, thorough: bool = False) -> list[str]:
        with explained(self.path):
            return [
                line for line in self._values(f"PRAGMA {'integrity' if thorough else 'quick'}_check") if line != "ok"
            ]

    def damaged_histories(self) -> list[str]:
        """The paths of the files whose past cannot all be read. It unpacks everything."""
        return sorted(map(self.files.path, self.versions.damaged_files() | self.history.files_with_damaged_texts()))

    @property
    def is_busy(self) -> bool:
        return self._db.in_transaction

    def last_snapshot_id(self) -> int:
        """The highest that was ever given out."""
        return int(self._value("SELECT seq FROM sqlite_sequence WHERE name = 'snapshots'") or 0)

    def prepare_to_stand_in(self, last_snapshot_id: int) -> None:
        """Make a copy from the past fit for the present. No snapshot id is given out twice."""
        with self.writing():
            self._rows("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'snapshots'", last_snapshot_id)
            self._rows("DELETE FROM leases")
            self.writes.clear()
            self.files.require_compile()
            self.vectors.drop_unused()  # This tells running servers that the vectors they have loaded are not these.

    def overwrite(self, other: "Store") -> None:
        """Give another database this one's content, in one transaction, while others have it open."""
        with explained(other.path):
            self._db.backup(other._db)

    def copy_to(self, path: Path) -> None:
        with explained(self.path):
            copy_database(self._db, path)
