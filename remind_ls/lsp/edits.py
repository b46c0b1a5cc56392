"""A planned change as a workspace edit, for what this editor can do."""

from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.notes.changes import Changes, Replacement, insertion
from remind_ls.text.display import some_of
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View

if TYPE_CHECKING:
    from remind_ls.lsp.folder import Folder
    from remind_ls.lsp.server import Server


def can_apply(server: "Server", changes: Changes) -> bool:
    """Whether the editor can make, move and remove files, as far as this needs it to."""
    needs = {"create": changes.created, "rename": changes.moves, "delete": changes.removed}
    return all(can_operate(server, kind) for kind, some in needs.items() if some)


def can_operate(server: "Server", kind: str) -> bool:
    offered = server.capability("workspace.workspace_edit.resource_operations")
    return isinstance(offered, list | tuple) and kind in offered


def name_unchecked(folder: "Folder", changes: Changes) -> None:
    if changes.unchecked:
        folder.warn(f"Links in these files were not checked or mended: {some_of(changes.unchecked)}")


def to_edit(
    server: "Server", folder: "Folder", view: View, changes: Changes, *, text_only: bool = False
) -> lsp.WorkspaceEdit:
    def text_edits(path: str, replacements: list[Replacement]) -> tuple[str, int | None, list[lsp.TextEdit]]:
        text, draft = view.text(path), view.drafts.get(path)
        newline = text.newline if text else "\n"
        edits = [
            lsp.TextEdit(convert.to_range(span, server.encoding), new.replace("\n", newline))
            for span, new in replacements
        ]
        return folder.uri(path), draft.version if draft else None, edits

    name_unchecked(folder, changes)
    filled = {path: [insertion(Point(0), text)] for path, text in changes.created.items() if text}
    documents = [text_edits(path, replacements) for path, replacements in (filled | changes.edits).items()]
    has_operations = not text_only and bool(changes.created or changes.moves or changes.removed)
    edit = convert.to_workspace_edit(
        documents, versioned=has_operations or server.supports("workspace.workspace_edit.document_changes")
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
