"""Files that the editor moves: whose links it has mended itself, and the mending of all the others."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from remind_ls.errors import ConflictError, RemindError
from remind_ls.lsp.features.past_view import before_moves, innermost_first, reversed_moves
from remind_ls.notebook.private_moves import keep_excluded
from remind_ls.notes.changes import Changes
from remind_ls.notes.refactor.move import plan_move
from remind_ls.notes.refactor.relink import moved_path
from remind_ls.store.history.moves import Move
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.display import some_of
from remind_ls.verbs.edits import apply_edits, check_editable
from remind_ls.verbs.planned_edits import planned_edit
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files.attachments import record_editors_moves

_ATTEMPTS = 3


class EditorMoves:
    """The editor's reports come in on one thread, and `mend` runs on the workspace's."""

    def __init__(self, session: Session, warn: Callable[[str], None]) -> None:
        self._session, self._warn = session, warn
        self._lock = threading.Lock()
        self._offered: dict[Move, tuple[str, int]] = {}
        """Moves that were handed to the editor with edits, each with one edited note and its digest before."""
        self._requested: set[Move] = set()
        """Moves that the editor is making for us right now."""
        self._mended: set[Move] = set()
        """Moves that it has made for us, and may yet report."""
        self._undoable: set[Move] = set()
        """The editor's undo and redo make these moves unannounced, together with their edits."""
        self._last_reported: list[Move] = []
        self._unmended: list[list[Move]] = []
        """As they were reported, the oldest first."""

    def offer(self, view: View, changes: Changes) -> None:
        """The editor is handed moves with their edits, and may or may not apply them."""
        edited = next(iter(changes.edits), None)
        if edited is None:
            return
        note = view.note(edited) or view.document(edited)
        if note:
            self._offered.update(dict.fromkeys(changes.moves, (edited, note.digest)))

    @contextmanager
    def requesting(self, moves: Sequence[Move]) -> Iterator[None]:
        """While the editor is asked to make moves whose links have been mended."""
        self._requested = set(moves)
        self._mended.update(moves)
        try:
            yield
        finally:
            self._requested = set()

    def announce(self, move: Move) -> bool:
        """The editor is about to make a move. Returns whether its links still need mending."""
        if move in self._requested:
            return False
        self._last_reported = []
        self._mended.discard(move)
        self._undoable.discard(move)
        if move in self._offered:
            # VS Code announces our own moves too, after it has applied their edits.
            edited, digest = self._offered.pop(move)
            view = View(self._session.workspace)
            note = view.note(edited) or view.document(edited)
            if note is not None and note.digest != digest:
                self._undoable.update([move, (move[1], move[0])])
        return move not in self._undoable

    def leave_to_editor(self, moves: Sequence[Move]) -> bool:
        """Call before answering an announcement with edits. False if the editor has not waited for them."""
        with self._lock:
            if any(move in batch for batch in self._unmended for move in moves):
                return False
            self._undoable.update([*moves, *reversed_moves(moves)])
            return True

    def report(self, moves: Sequence[Move]) -> None:
        """The editor has made these moves. `mend` must follow."""
        with self._lock:
            # A move may be reported twice, and mending a relative link twice would break it.
            handled = {*self._mended, *self._undoable, *self._offered, *self._last_reported}
            self._last_reported = list(moves)
            unmended = [move for move in moves if move not in handled]
            if unmended:
                self._unmended.append(unmended)
            self._mended.difference_update(moves)
            for move in moves:
                self._offered.pop(move, None)

    def mend(self, reported: Sequence[Move]) -> None:
        """Record moves, and mend the links of those whose links are still unmended."""
        workspace = self._session.workspace
        with workspace.exclusive():
            keep_excluded(workspace, reported)
            record_editors_moves(workspace, reported, Recorder(workspace, "files moved"))
            try:
                self._mend_with_retries()
            except Exception:
                self._unmended.clear()  # The person is told. Left here, they would cancel out a later move back.
                raise

    def _mend_with_retries(self) -> None:
        for _ in range(_ATTEMPTS - 1):
            with suppress(ConflictError):  # A note changed, or moved, while its edits were worked out.
                self._mend_unmended()
                return
        self._mend_unmended()

    def _mend_unmended(self) -> None:
        workspace = self._session.workspace
        batches = list(self._unmended)
        moves = _combined(batches)
        # A file that has moved on again is mended when that move is reported.
        moved_on = [move for move in moves if not os.path.lexists(workspace.locate(move[1]))]
        arrived = [move for move in moves if move not in moved_on]
        if arrived:
            catch_up(workspace)  # A link written a moment ago, by anybody, must not be missed.
            self._mend_links(arrived)
        with self._lock:
            self._unmended[: len(batches)] = [moved_on] if moved_on else []

    def _mend_links(self, moves: list[Move]) -> None:
        """The files have moved already, so a note that cannot be changed must not hold up the others."""
        session, workspace = self._session, self._session.workspace
        with before_moves(workspace, moves) as view:
            changes = plan_move(view, moves)
            planned = {path: view.text(path) for path in changes.edits}
        # The past view does not know the moved notes under their new names, and takes them for ignored ones.
        compiled = {
            path for _, new in moves for path, row in workspace.store.files.under(new).items() if not row.problem
        }
        edits = []
        left = [path for path in changes.unchecked if not (path in compiled and is_note(path))]
        for path, replacements in changes.edits.items():
            edit = planned_edit(session, moved_path(moves, path), planned[path], replacements)
            try:
                check_editable(session, [edit])
                edits.append(edit)
            except RemindError as error:
                left.append(f"{edit.source.path} ({error})")
        old, new = moves[0]
        recorder = Recorder(workspace, f"mend links after moving {old} to {new}")
        recorder.made = self._snapshot_of(moves)  # Reverting that must put back both the files and the links.
        apply_edits(session, edits, recorder)
        self._keep_lineage(moves, list(changes.edits), recorder)
        if left:
            self._warn(f"Links to {old} were not checked or mended in {some_of(left)}")

    def _snapshot_of(self, moves: list[Move]) -> int | None:
        """The latest snapshot, if it is the one that recorded these moves."""
        store = self._session.store
        head = store.history.head_id()
        paths = [*store.versions.changed(head - 1, head), *(row.source for row in store.moves.between(head - 1, head))]
        return head if any(moved_path(moves, path) != path for path in paths) else None

    def _keep_lineage(self, moves: list[Move], edited: list[str], recorder: Recorder) -> None:
        """A moved note that was then edited has a new version, which must still say where the note came from."""
        store = self._session.store
        rows = [(store.files.get(path), store.files.get(moved_path(moves, path))) for path in edited]
        renamed = [(old.id, new.id) for old, new in rows if old and new and old.id != new.id]
        if renamed and recorder.made:
            with store.writing():
                store.versions.set_renamed(renamed, recorder.made)


def _combined(batches: Sequence[Sequence[Move]]) -> list[Move]:
    """Moves that followed one another, as one set from where each thing began to where it ended."""
    combined = {}
    for index, batch in enumerate(batches):
        for origin, _ in batch:
            for earlier in reversed(batches[:index]):
                origin = moved_path(reversed_moves(earlier), origin)
            destination = origin
            for moves in batches:
                destination = moved_path(innermost_first(moves), destination)
            if destination != origin:
                combined[origin] = destination
    return innermost_first(list(combined.items()))
