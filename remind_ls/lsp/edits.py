"""A planned change as a workspace edit, for what this editor can do."""

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.connection import Connection
from remind_ls.lsp.folder import Folder
from remind_ls.notes.changes import Changes, Replacement, insertion
from remind_ls.text.display import some_of
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View


def can_apply(connection: Connection, changes: Changes) -> bool:
    """Whether the editor can make, move and remove files, as far as this needs it to."""
    needs = {"create": changes.created, "rename": changes.moves, "delete": changes.removed}
    return all(connection.can_operate(kind) for kind, files in needs.items() if files)


def name_unchecked(folder: Folder, changes: Changes) -> None:
    if changes.unchecked:
        folder.warn(f"{changes.unchecked_what} in these files were not checked or mended: {some_of(changes.unchecked)}")


def to_edit(
    connection: Connection, folder: Folder, view: View, changes: Changes, *, text_only: bool = False
) -> lsp.WorkspaceEdit:
    """`text_only` leaves out the making, moving and removing of files, for an editor that moves them itself."""

    def text_edits(path: str, replacements: list[Replacement]) -> tuple[str, int | None, list[lsp.TextEdit]]:
        text = view.text(path)
        draft = view.drafts.get(path)
        newline = text.newline if text else "\n"
        edits = [
            lsp.TextEdit(convert.to_range(span, connection.encoding), new.replace("\n", newline))
            for span, new in replacements
        ]
        return folder.uri(path), draft.version if draft else None, edits

    name_unchecked(folder, changes)
    filled = {path: [insertion(Point(0), text)] for path, text in changes.created.items() if text}
    documents = [text_edits(path, replacements) for path, replacements in (filled | changes.edits).items()]
    has_operations = not text_only and bool(changes.created or changes.moves or changes.removed)
    edit = convert.to_workspace_edit(
        documents, versioned=has_operations or connection.supports("workspace.workspace_edit.document_changes")
    )
    if has_operations:
        edit.document_changes = [
            *(lsp.CreateFile(folder.uri(path)) for path in changes.created),
            *(edit.document_changes or ()),
            *(lsp.RenameFile(folder.uri(old), folder.uri(new)) for old, new in changes.moves),
            *(lsp.DeleteFile(folder.uri(path)) for path in changes.removed),
        ]
        folder.moves.offer(view, changes)
    return edit
