"""What a workspace's scans have found, and how far its compile has come. The compiler keeps it current."""

import json
import threading
from collections.abc import Iterable, Sequence

from remind_ls.store.store import Store


class ScanState:
    def __init__(self) -> None:
        self.folders: set[str] = set()
        """Those that the last scans entered."""
        self.aliases: dict[str, str] = {}
        """The notes that are symlinks, each with the file that it stands for."""
        self.kept: frozenset[str] = frozenset()
        """The files of a site's navigation that get no nodes. History keeps their bytes, so a move may mend them."""
        self.listed = threading.Event()
        """Set once every file can be found by its name."""
        self.waiting: Sequence[str] = ()
        """While a large compile runs that removes no file: the files that it has to read."""
        self.large_compile: threading.Thread | None = None
        """The thread that is compiling many notes, if one is."""
        self.counts_later = False
        """A large compile then only estimates tokens, which halves its memory. Counts and words follow later."""

    def finish_listing(self, waiting: Iterable[str]) -> None:
        self.waiting = tuple(waiting)
        self.listed.set()

    def is_compiling_elsewhere(self) -> bool:
        return self.large_compile not in (None, threading.current_thread())

    def past_aliases(self, store: Store) -> dict[str, str]:
        """All that `aliases` has ever held, in any process."""
        return dict(json.loads(store.get("aliases") or "{}"))

    def record_aliases(self, store: Store) -> None:
        past = self.past_aliases(store) if self.aliases else {}
        if not self.aliases.items() <= past.items():
            with store.writing():
                store.set("aliases", json.dumps(past | self.aliases))
