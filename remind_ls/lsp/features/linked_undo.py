"""Extend an editor's undo to the other files of the same change.

Undo reaches one buffer, but a change may also have made or deleted other notes. Undoing only the buffer's part would
leave text in no file, or a note under two names. So when the undone buffer is saved, the rest is taken back too.
"""

import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.history.undo import undone
from remind_ls.store.history.moves import Move
from remind_ls.text.display import some_of
from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text
from remind_ls.verbs.edits import Edit, apply_edits, check_editable, source_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.leases import same_lines
from remind_ls.workspace.compile.recorder import OUTSIDE, Recorder
from remind_ls.workspace.files.attachments import remove_emptied_folders
from remind_ls.workspace.files.batch import FileChange, read_bytes

_MOST_REMEMBERED = 20
_AT_ONCE_SECONDS = 2


class _BufferUndo(NamedTuple):
    """A buffer has gone back to the text that it had before a change."""

    at: float
    was_on_disk: bool
    """Its file had that text already. Either the buffer was reloaded, or its save outran the report of the undo."""


@dataclass(eq=False)
class _LinkedChange:
    files: Sequence[FileChange]
    moves: Sequence[Move]
    buffers: dict[str, tuple[Text, Text]]
    """The text before and after, for each edited note that was open."""
    undone_in: dict[str, _BufferUndo] = field(default_factory=dict)
    """The buffers that have gone back to their text before."""

    def reversed(self) -> "_LinkedChange":
        return _LinkedChange(
            [FileChange(file.path, file.after, file.before) for file in self.files],
            [(new, old) for old, new in reversed(self.moves)],
            {path: (after, before) for path, (before, after) in self.buffers.items()},
        )


class LinkedUndo:
    def __init__(self, session: Session, warn: Callable[[str], None]) -> None:
        self._session, self._warn = session, warn
        self._changes: deque[_LinkedChange] = deque(maxlen=_MOST_REMEMBERED)
        self._is_taking_back = False

    def remember(self, files: Sequence[FileChange], moves: Sequence[Move], opened: Collection[str]) -> None:
        """Call for each change that is written. It is kept if it made or deleted a file, and edited an open note."""
        if self._is_taking_back or all(file.before is not None and file.after is not None for file in files):
            return
        buffers = {
            file.path: (read_text(file.before), read_text(file.after))
            for file in files
            if file.path in opened and file.before is not None and file.after is not None
        }
        if buffers:
            self._changes.append(_LinkedChange(files, moves, buffers))

    def typed(self, path: str, text: Text) -> None:
        """Call when a buffer changes, and when it is opened: Neovim reports the undo of a reload by reopening it."""
        for change in list(self._changes):
            if path not in change.buffers:
                continue
            before, after = change.buffers[path]
            if same_lines(text, after):
                change.undone_in.pop(path, None)
            elif same_lines(text, before):
                change.undone_in[path] = _BufferUndo(time.monotonic(), self._is_on_disk(path, text))

    def closed(self, path: str) -> None:
        for change in list(self._changes):
            change.undone_in.pop(path, None)

    def saved(self, path: str) -> Callable[[], None]:
        """Returns what is to be done on the workspace's thread, once the save has been recorded."""
        now = time.monotonic()
        undos = [(change, change.undone_in.pop(path)) for change in list(self._changes) if path in change.undone_in]

        def take_back() -> None:
            for change, (at, was_on_disk) in reversed(undos):
                is_undo = not was_on_disk or self._was_saved_as(path, change.buffers[path][0], now - at)
                if is_undo and change in self._changes:
                    self._changes.remove(change)
                    self._changes.append(change.reversed())  # For a redo.
                    self._take_back(change, path)

        return take_back

    def _is_on_disk(self, path: str, text: Text) -> bool:
        return same_lines(read_text(read_bytes(self._session.workspace, path) or b""), text)

    def _was_saved_as(self, path: str, text: Text, seconds_until_save: float) -> bool:
        """Whether it was this editor that put the text into the file."""
        store = self._session.store
        file = store.files.get(path)
        if file is None or not self._is_on_disk(path, text):
            return False
        ((latest, _),) = store.history.runs(1, [file.id])
        if latest.author == OUTSIDE:  # The watcher can see a quick save before the editor reports it.
            return seconds_until_save < _AT_ONCE_SECONDS
        return (latest.message, latest.author) == (f"save {path}", self._session.workspace.author)

    def _take_back(self, change: _LinkedChange, saved_path: str) -> None:
        session, workspace = self._session, self._session.workspace
        with workspace.exclusive():
            edits, left = [], []
            for path, before, after in change.files:
                if path == saved_path or path in change.undone_in:
                    continue
                try:
                    source = source_of(session, path)
                    edit = Edit(source, undone(path, before, after, source.data))
                    check_editable(session, [edit])
                except RemindError:
                    left.append(path)
                    continue
                if edit.data != source.data:
                    edits.append(edit)
            moves = [
                (old, new)
                for old, new in change.reversed().moves
                if workspace.locate(old).exists() and not workspace.locate(new).exists()
            ]
            self._is_taking_back = True
            try:
                apply_edits(session, edits, Recorder(workspace, f"follow the undo in {saved_path}"), moves)
            finally:
                self._is_taking_back = False
            remove_emptied_folders(workspace, [old for old, _ in moves])
        paths = [edit.source.path for edit in edits]
        message = f"The undo in {saved_path} was part of a larger change."
        if paths:
            message += f" It was taken back in {some_of(paths)} too."
        if left:
            message += f" Changed since, and left alone: {some_of(left)}."
        if paths or left:
            self._warn(message)
