"""Notes as the store has them, with which a change is compared to find the stretch that it touched."""

import threading
from collections.abc import Callable

from remind_ls.store.history.deltas import UnreadableError
from remind_ls.store.nodes.files import FileRow
from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import LONG_BYTES, MOST_KEPT, NoteParser, copy_of_kept
from remind_ls.text.diff import common_ends
from remind_ls.text.encoding import read_text


class Baselines:
    """It holds those of the open notes, and of long ones that have lately changed."""

    def __init__(self, copy_of_parser: Callable[[str], NoteParser | None]) -> None:
        """`copy_of_parser` answers for the open notes."""
        self._copy_of_parser = copy_of_parser
        self._open: dict[str, Note] = {}
        self._closed: dict[str, Note] = {}
        self._lock = threading.Lock()

    def remember(self, path: str, note: Note, *, is_open: bool) -> None:
        """The store may have this note. Its digest will tell."""
        with self._lock:
            self._open.pop(path, None)
            self._closed.pop(path, None)
            (self._open if is_open else self._closed)[path] = note
            for oldest in list(self._closed)[:-MOST_KEPT]:
                del self._closed[oldest]

    def forget(self, path: str) -> None:
        with self._lock:
            self._open.pop(path, None)
            self._closed.pop(path, None)

    def clear(self) -> None:
        with self._lock:
            self._open, self._closed = {}, {}

    def stored(self, store: Store, file: FileRow, note: Note, data: bytes | None) -> Note | None:
        """What is stored of a file that now has this note and these bytes. None if that is dear to find out."""
        before = self._open.get(file.path) or self._closed.get(file.path)
        if before is None or before.digest != file.digest:
            before = self._from_history(store, file, note, data or b"")
        return before if before and before.digest == file.digest else None

    def _from_history(self, store: Store, file: FileRow, note: Note, data: bytes) -> Note | None:
        """The parser that has read the new text needs to parse only what differs in the old."""
        if len(data) < LONG_BYTES or file.digest is None or not is_note(file.path):
            return None
        try:
            old = store.versions.at(file.id, store.history.head_id())
        except UnreadableError:
            return None
        if old is None or sum(common_ends(old, data)) < len(old) / 2:
            return None
        parser = self._copy_of_parser(file.path) or copy_of_kept(note)
        return parser.read_alike(read_text(old).lines) if parser else None
