"""Tell other processes which files hold unsaved text.

A lease is a row, valid while its holder keeps a lock file locked. The system drops the lock with the
process, so an editor that dies leaves no file blocked.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from remind_ls.errors import RemindError
from remind_ls.limits import MEGABYTE, read_limited
from remind_ls.store.history.journal import Lease
from remind_ls.store.store import Store
from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.drafts import Draft, Drafts

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LARGEST_BUFFER = 256 * MEGABYTE


def file_lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path, thread_local=False, mode=0o600)


class Leases:
    def __init__(self, folder: Path, locate: Callable[[str], Path], store: Callable[[], Store]) -> None:
        self._folder = folder
        self._locate = locate
        self._store = store
        self._holder = os.urandom(8).hex()
        self._lock: BaseFileLock | None = None
        self._saved: dict[str, Text] = {}
        self._compared: dict[str, tuple[Draft, bool]] = {}
        self.held: set[str] = set()

    def is_unsaved(self, draft: Draft, *, look_again: bool = False) -> bool:
        """Whether a buffer holds text that its file never had. One that merely lags behind does not."""
        compared, unsaved = self._compared.get(draft.path, (None, True))
        if compared is not draft or look_again:
            saved = self._saved.get(draft.path)
            unsaved = saved is None or not same_lines(saved, draft.text)
            with suppress(OSError, ValueError, RemindError):
                if unsaved and self._is_on_disk(draft):
                    self._saved[draft.path], unsaved = draft.text, False
            self._compared[draft.path] = draft, unsaved
        return unsaved

    def renew(self, drafts: Drafts, author: str, *, look_again: bool = False) -> None:
        for closed in self._compared.keys() - drafts.keys():
            self._compared.pop(closed, None)
            self._saved.pop(closed, None)
        wanted = {path for path, draft in drafts.items() if self.is_unsaved(draft, look_again=look_again)}
        if wanted != self.held:
            if self._lock is None:
                self._lock = file_lock(self._folder / self._holder)
                self._lock.acquire()
            store = self._store()
            with store.writing(durable=False):
                store.writes.set_leases(self._holder, author, wanted)
            self.held = wanted

    def of_others(self) -> dict[str, Lease]:
        """By path. Clears away the leases of processes that have ended."""
        store = self._store()
        leases = [lease for lease in store.writes.leases() if lease.holder != self._holder]
        ended = {holder for holder in {lease.holder for lease in leases} if not self._is_alive(holder)}
        for holder in ended:
            with store.writing(durable=False):
                store.writes.set_leases(holder, "", ())
        return {lease.path: lease for lease in leases if lease.holder not in ended}

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            (self._folder / self._holder).unlink(missing_ok=True)

    def _is_on_disk(self, draft: Draft) -> bool:
        data = read_limited(self._locate(draft.path), _LARGEST_BUFFER)
        return draft.text.is_plainly(data) or same_lines(read_text(data), draft.text)

    def _is_alive(self, holder: str) -> bool:
        try:
            with file_lock(self._folder / holder).acquire(timeout=0):
                pass
        except TimeoutError:
            return True
        with suppress(OSError):
            (self._folder / holder).unlink()
        return False


def same_lines(text: Text, other: Text) -> bool:
    """Equal but for line ends and a final newline, which editors add and convert unasked."""
    shorter, longer = sorted((text.lines, other.lines), key=len)
    return longer == shorter or (len(longer) == len(shorter) + 1 and not longer[-1] and longer[:-1] == shorter)
