"""The notes that an editor has open.

One thread edits them. Each edit makes a new `Draft`, which never changes, so any thread can work on one.
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from remind_ls.store.files import Name
from remind_ls.syntax.names import name_key
from remind_ls.syntax.note import Note
from remind_ls.syntax.parser import NoteParser
from remind_ls.syntax.text import Text
from remind_ls.workspace.alignment import Alignment, Known
from remind_ls.workspace.naming import names_of


@dataclass(frozen=True, eq=False)
class Draft:
    path: str
    """From the root; for a buffer with no file, its URI."""
    text: Text
    note: Note
    version: int | None

    @cached_property
    def key(self) -> str:
        return name_key(self.path)

    @cached_property
    def names(self) -> set[Name]:
        return names_of(self.path, self.note)


Drafts = Mapping[str, Draft]


class Buffers:
    def __init__(self) -> None:
        self.drafts: Drafts = {}
        self._parsers: dict[str, NoteParser] = {}
        self._shown: dict[str, tuple[Note, Sequence[str]]] = {}
        self._expected: dict[str, tuple[int, int, str]] = {}
        self._edited = threading.Condition()

    def put(self, path: str, text: Text, version: int | None, *, label_first: bool = False) -> Draft:
        """Open a note, or change it."""
        if path not in self._parsers:
            self._parsers[path] = NoteParser(label_first=label_first)
        draft = Draft(path, text, self._parsers[path].update(text.lines), version)
        with self._edited:
            self.drafts = {**self.drafts, path: draft}
            self._edited.notify_all()
        return draft

    def wait_for_edits(self, old: Sequence[Draft], seconds: float) -> None:
        """Wait until the editor has reported an edit to each of these."""
        with self._edited:
            self._edited.wait_for(lambda: all(self.drafts.get(one.path) is not one for one in old), seconds)

    def close(self, path: str) -> None:
        self.drafts = {other: draft for other, draft in self.drafts.items() if other != path}
        self._parsers.pop(path, None)
        self._shown.pop(path, None)

    def remember_ids(self, path: str, note: Note, ids: Sequence[str]) -> None:
        if path in self.drafts:
            self._shown[path] = note, ids

    def shows(self, node_id: str) -> bool:
        return any(node_id in ids for _, ids in list(self._shown.values()))

    def expect(self, path: str, note: Note, index: int, node_id: str) -> None:
        """A command is about to rewrite a node, which must keep its id however little is left of it."""
        self._expected[path] = note.digest, index, node_id

    def hints(self, path: str, note: Note) -> Sequence[str | None]:
        """The ids last shown for a buffer, carried over to its present blocks."""
        hints = self._carried_over(path, note)
        digest, index, node_id = self._expected.get(path, (None, 0, ""))
        if digest is None or digest != note.digest:
            return hints
        others = hints or [None] * len(note.blocks)
        return [node_id if at == index else None if hint == node_id else hint for at, hint in enumerate(others)]

    def _carried_over(self, path: str, note: Note) -> Sequence[str | None]:
        before, ids = self._shown.get(path, (None, ()))
        if before is None or before is note:
            return ids
        old = [Known(one, block.type, block.hash, block.text) for one, block in zip(ids, before.blocks, strict=True)]
        alignment = Alignment(old, note.blocks, set())
        alignment.match_equal()
        alignment.match_similar()
        alignment.match_position()
        return alignment.ids
