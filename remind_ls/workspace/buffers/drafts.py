"""The notes that an editor has open.

Each edit makes a new `Draft`, which never changes, so any thread can work on one.
"""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from remind_ls.store.nodes.files import Name
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import LONG_BYTES, NoteParser
from remind_ls.syntax.names import name_key
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.baselines import Baselines
from remind_ls.workspace.buffers.upkeep import Upkeep
from remind_ls.workspace.compile.alignment import Alignment, Known
from remind_ls.workspace.compile.names import names_of
from remind_ls.workspace.compile.stretch import changed_blocks
from remind_ls.workspace.dialects.dialect import Dialect
from remind_ls.workspace.dialects.finder import Dialects


@dataclass(frozen=True, eq=False)
class Draft:
    path: str
    """From the root; for a buffer with no file, its URI."""
    text: Text
    note: Note
    version: int | None
    dialect: Dialect

    @cached_property
    def key(self) -> str:
        return name_key(self.path)

    @cached_property
    def names(self) -> set[Name]:
        return names_of(self.dialect, self.path, self.note)


Drafts = Mapping[str, Draft]
_MOST_EXPECTED = 64


class Buffers:
    def __init__(self, dialects: Dialects) -> None:
        self._dialects = dialects
        self.save_messages: dict[str, str] = {}
        """For a buffer that a command has edited, what to call its next save."""
        self.upkeep = Upkeep()
        self.warmed: set[str] = set()
        """The nodes that this editor has warmed since the last tick."""
        self.drafts: Drafts = {}
        self.baselines = Baselines(self._copy_of_parser)
        self._parsers: dict[str, NoteParser] = {}
        self._shown: dict[str, tuple[Note, Sequence[str]]] = {}
        self._expected: dict[tuple[str, int], Mapping[int, str]] = {}
        self._edited = threading.Condition()

    def put(self, path: str, text: Text, version: int | None) -> Draft:
        """Open a note, or change it."""
        with self._edited:
            if path not in self._parsers:
                self._parsers[path] = NoteParser()
            dialect = self._dialects.of(path)
            note = self._parsers[path].read(text.lines, dialect.flavour_of(path))
            draft = Draft(path, text, note, version, dialect)
            if path not in self.drafts:
                self.baselines.remember(path, note, is_open=True)
            self.drafts = {**self.drafts, path: draft}
            self._edited.notify_all()
        return draft

    def read_in(self, dialects: Dialects) -> None:
        """From now on the notes are in these dialects, and so are those that are open."""
        with self._edited:
            self._dialects = dialects
            self.baselines.clear()
            for path, draft in self.drafts.items():
                if dialects.of(path) != draft.dialect:
                    self.put(path, draft.text, draft.version)

    def wait_for_edits(self, old: Sequence[Draft], seconds: float) -> None:
        """Wait until the editor has reported an edit to each of these, or has closed it."""
        with self._edited:
            self._edited.wait_for(lambda: all(self.drafts.get(draft.path) is not draft for draft in old), seconds)

    def close(self, path: str) -> None:
        with self._edited:
            self.drafts = {other: draft for other, draft in self.drafts.items() if other != path}
            self.baselines.forget(path)
            self._edited.notify_all()
        self._parsers.pop(path, None)
        self._shown.pop(path, None)

    def remember_stored(self, path: str, note: Note, changed_size: int) -> None:
        """`changed_size` is that of its file, or 0 if it is new."""
        with self._edited:
            if path in self.drafts or (changed_size >= LONG_BYTES and is_note(path)):
                self.baselines.remember(path, note, is_open=path in self.drafts)
            else:
                self.baselines.forget(path)

    def _copy_of_parser(self, path: str) -> NoteParser | None:
        with self._edited:
            parser = self._parsers.get(path)
            return parser.copy() if parser else None

    def remember_ids(self, path: str, note: Note, ids: Sequence[str]) -> None:
        if path in self.drafts:
            self._shown[path] = note, ids

    def shows(self, node_id: str) -> bool:
        return any(node_id in ids for _, ids in list(self._shown.values()))

    def expect(self, path: str, note: Note, ids: Mapping[int, str]) -> None:
        """An edit may soon give a path this note, whose blocks at these indexes must then have these ids."""
        with self._edited:
            self._expected.pop((path, note.digest), None)
            self._expected[path, note.digest] = ids
            if len(self._expected) > _MOST_EXPECTED:
                del self._expected[next(iter(self._expected))]

    def expects_any(self) -> bool:
        return bool(self._expected)

    def expecting(self, node_ids: set[str]) -> list[tuple[str, int, set[int]]]:
        """The path, digest and block indexes of each expected note that is to hold some of these nodes."""
        with self._edited:
            found = [
                (path, digest, {index for index, node_id in ids.items() if node_id in node_ids})
                for (path, digest), ids in self._expected.items()
            ]
        return [(path, digest, indexes) for path, digest, indexes in found if indexes]

    def hints(self, path: str, note: Note) -> Sequence[str | None]:
        """The ids last shown for a buffer, carried over to its present blocks, or those expected."""
        hints = self._carried_over(path, note)
        expected = self._expected.get((path, note.digest)) if self._expected else None
        if not expected:
            return hints
        taken = set(expected.values())
        others = [None if hint in taken else hint for hint in hints] or [None] * len(note.blocks)
        return [expected.get(index, hint) for index, hint in enumerate(others)]

    def _carried_over(self, path: str, note: Note) -> Sequence[str | None]:
        before, ids = self._shown.get(path, (None, ()))
        if before is None or before is note:
            return ids
        was, now = changed_blocks(before.blocks, note.blocks)
        old = [Known(ids[at], (block := before.blocks[at]).type, block.hash, block.text) for at in was]
        alignment = Alignment(old, note.blocks[now.start : now.stop], set())
        alignment.match_equal()
        alignment.match_similar()
        alignment.match_position()
        return [*ids[: was.start], *alignment.ids, *ids[was.stop :]]
