"""Carry out a planned change, where no editor will apply it itself."""

from remind_ls.errors import ConflictError
from remind_ls.memory.editing import Edit, Source, apply_edits, source_of
from remind_ls.memory.session import Session
from remind_ls.notes.changes import Changes, applied
from remind_ls.notes.relinking import moved_path
from remind_ls.syntax.encoding import read_text
from remind_ls.workspace.attachments import record_editors_moves
from remind_ls.workspace.recording import Recorder
from remind_ls.workspace.view import View


def carry_out(session: Session, view: View, changes: Changes, message: str) -> list[str]:
    """Returns the paths whose change waits in a buffer. `view` is the one that it was planned on."""
    workspace = session.workspace
    with workspace.exclusive():
        for path, lease in workspace.leases.of_others().items():
            if moved_path(changes.moves, path) != path:
                raise ConflictError(f"{path} has unsaved changes in {lease.author}; save or close it there first")
        moving = {
            path: draft for path, draft in workspace.buffers.drafts.items() if moved_path(changes.moves, path) != path
        }
        if moving and session.editor and session.editor.move(view, changes, message):
            record_editors_moves(workspace, changes.moves, Recorder(workspace, message))
            return sorted(moved_path(changes.moves, path) for path in changes.edits)
        if unsaved := [path for path, draft in moving.items() if workspace.leases.is_unsaved(draft, look_again=True)]:
            raise ConflictError(
                f"this editor cannot move an open file, and {unsaved[0]} has unsaved changes; save it first"
            )

        edits = [Edit(Source(path, None, None), text.encode()) for path, text in changes.created.items()]
        for path, replacements in changes.edits.items():
            source, planned = source_of(session, path), view.text(path)
            if source.data is None or planned is None or read_text(source.data).lines != planned.lines:
                raise ConflictError(f"{path} changed meanwhile; nothing was written, so try again")
            data = source.encode(str(applied(source.text(), replacements)))
            edits.append(Edit(source._replace(draft=None) if path in moving else source, data))
        edits += [Edit(source_of(session, path), None) for path in changes.removed]
        return apply_edits(session, edits, Recorder(workspace, message), changes.moves)
