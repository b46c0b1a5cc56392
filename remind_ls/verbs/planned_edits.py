"""Carry out a planned change, where no editor will apply it itself."""

from remind_ls.errors import ConflictError, RemindError
from remind_ls.notes.changes import Changes, Replacement, applied
from remind_ls.notes.refactor.relink import moved_path
from remind_ls.store.history.moves import Move
from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text
from remind_ls.verbs.edits import Edit, Source, apply_edits, source_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.leases import same_lines
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.edit_times import date_notes
from remind_ls.workspace.files.attachments import record_editors_moves
from remind_ls.workspace.files.batch import CHANGED_ON_DISK


def carry_out(session: Session, view: View, changes: Changes, message: str) -> list[str]:
    """Returns the paths whose change waits in a buffer. `view` is the one that it was planned on."""
    workspace = session.workspace
    with workspace.exclusive():
        for path, lease in workspace.leases.of_others().items():
            if moved_path(changes.moves, path) != path:
                raise ConflictError(
                    f"{path} has unsaved changes in {lease.author}; save or close it there first",
                    code="unsaved-elsewhere",
                )
        moving = [path for path in workspace.buffers.drafts if moved_path(changes.moves, path) != path]
        edits = [Edit(Source(path, None, None), text.encode()) for path, text in changes.created.items()]
        edits += [planned_edit(session, path, view.text(path), some) for path, some in changes.edits.items()]
        edits += [Edit(source_of(session, path), None) for path in changes.removed]
        recorder = Recorder(workspace, message)
        if recorder.is_upkeep:  # Afterwards neither the files nor git would tell when they were last edited.
            date_notes(workspace, lambda path: path in changes.edits or moved_path(changes.moves, path) != path)
        if moving and session.editor and session.editor.moves_files:
            return _move_through_editor(session, edits, changes.moves, recorder)
        for path in moving:
            if workspace.leases.is_unsaved(workspace.buffers.drafts[path], look_again=True):
                raise ConflictError(
                    f"this editor cannot move an open file, and {path} has unsaved changes; save it first"
                )
        edits = [Edit(source._replace(draft=None) if source.path in moving else source, data) for source, data in edits]
        return apply_edits(session, edits, recorder, changes.moves)


def planned_edit(session: Session, path: str, planned: Text | None, replacements: list[Replacement]) -> Edit:
    """`planned` is the text that the replacements were worked out on."""
    source = source_of(session, path)
    if source.data is None or planned is None or not same_lines(read_text(source.data), planned):
        raise ConflictError(f"{path} changed meanwhile; nothing was written, so try again", code=CHANGED_ON_DISK)
    return Edit(source, source.encode(str(applied(source.text(), replacements))))


def _move_through_editor(session: Session, edits: list[Edit], moves: list[Move], recorder: Recorder) -> list[str]:
    """Only the editor can take a buffer along with its file."""
    assert session.editor
    unsaved = apply_edits(session, edits, recorder)
    try:
        session.editor.move(moves, recorder.message)
    except RemindError:
        back = [Edit(source_of(session, source.path), source.data) for source, _ in edits]
        apply_edits(session, back, Recorder(session.workspace, f"take back {recorder.message}"))
        raise
    record_editors_moves(session.workspace, moves, recorder)
    return sorted(moved_path(moves, path) for path in unsaved)
