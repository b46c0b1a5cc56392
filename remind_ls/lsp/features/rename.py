"""Rename, and files that the editor is about to move."""

import os
from concurrent.futures import Future
from functools import partial

from lsprotocol import types as lsp

from remind_ls.errors import UsageError
from remind_ls.lsp import convert
from remind_ls.lsp.edits import can_apply, name_unchecked, to_edit
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import ask_about
from remind_ls.lsp.server import Server
from remind_ls.notebook.private_moves import keep_excluded
from remind_ls.notes.changes import Changes, applied
from remind_ls.notes.refactor.move import plan_move
from remind_ls.notes.refactor.relink import moved_path
from remind_ls.notes.refactor.rename import renaming_at
from remind_ls.store.history.moves import Move
from remind_ls.text.lines import well_formed
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.edit_times import date_notes


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)(prepare_rename)
    server.feature(lsp.TEXT_DOCUMENT_RENAME)(rename)
    anything = lsp.FileOperationRegistrationOptions([lsp.FileOperationFilter(lsp.FileOperationPattern("**/*"), "file")])
    server.feature(lsp.WORKSPACE_WILL_RENAME_FILES, anything)(will_rename_files)
    server.feature(lsp.WORKSPACE_DID_RENAME_FILES, anything)(did_rename_files)


def prepare_rename(ls: Server, params: lsp.PrepareRenameParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    def answer(view: View) -> lsp.PrepareRenamePlaceholder | None:
        found = renaming_at(view, question.path, question.point(params.position))
        return lsp.PrepareRenamePlaceholder(convert.to_range(found.span, ls.encoding), found.name) if found else None

    return question.when_linked(answer)


def rename(ls: Server, params: lsp.RenameParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    folder = question.folder

    def answer(view: View) -> lsp.WorkspaceEdit:
        catch_up(folder.workspace)  # A link written a moment ago, by anybody, must not be missed.
        found = renaming_at(view, question.path, question.point(params.position))
        if found is None:
            raise UsageError("there is no link, heading, tag, property, block id, footnote or label here to rename")
        if not view.is_text(question.path):
            raise UsageError(f"{question.path} is not UTF-8, so nothing in it can be renamed; save it as UTF-8 first")
        changes = found.plan(well_formed(params.new_name))
        _expect_upkeep(view, changes)
        if ls.wants("renamesOnDisk"):
            carry_out(folder.session, view, changes, _snapshot_message(found.name, params.new_name, changes))
            keep_excluded(folder.workspace, changes.moves)
            name_unchecked(folder, changes)
            return lsp.WorkspaceEdit(changes={})
        if can_apply(ls, changes):
            return to_edit(ls, folder, view, changes)
        return _move_on_disk(ls, folder, view, changes)

    return question.when_linked(answer)


def _expect_upkeep(view: View, changes: Changes) -> None:
    """So that the notes which a rename changes stay as cold as they were. Unsaved text is a person's own edit."""
    workspace = view.workspace
    date_notes(workspace, lambda path: path in changes.edits or moved_path(changes.moves, path) != path)
    for path, replacements in changes.edits.items():
        text = view.text(path)
        if text and path not in view.changed_drafts:
            for name in {path, moved_path(changes.moves, path)}:
                workspace.buffers.upkeep.expect(name, text, applied(text, replacements))


def _move_on_disk(ls: Server, folder: Folder, view: View, changes: Changes) -> lsp.WorkspaceEdit:
    """For an editor that cannot move a file. It is left only the edits to the notes that it has open."""
    stays_open = {path for path in view.drafts if moved_path(changes.moves, path) == path}
    for_editor = Changes(unchecked=changes.unchecked)
    for path in stays_open & changes.edits.keys():
        for_editor.edits[path] = changes.edits.pop(path)
    old, new = changes.moves[0]
    carry_out(folder.session, view, changes, f"mv {old} {new}")
    keep_excluded(folder.workspace, changes.moves)
    if old in view.drafts:
        ls.open_document(folder.uri(new), otherwise=f"{old} is now {new}. Open it under its new name.")
    return to_edit(ls, folder, view, for_editor)


def _snapshot_message(old_name: str, new_name: str, changes: Changes) -> str:
    if changes.moves:
        old, new = changes.moves[0]
        return f"mv {old} {new}"
    return f"rename {old_name} to {well_formed(new_name)}"


def will_rename_files(ls: Server, params: lsp.RenameFilesParams) -> Future[lsp.WorkspaceEdit | None] | None:
    moves = {}
    for folder, announced in _moves_in(ls, params).items():
        unmended = [move for move in announced if folder.moves.announce(move)]
        if unmended:
            moves[folder] = unmended
    if ls.wants("reloads"):
        return None  # Edits would wait in unsaved buffers. The links are mended on disk once the files have moved.

    def plan(folder: Folder) -> Future[lsp.WorkspaceEdit]:
        drafts = folder.workspace.buffers.drafts

        def job() -> lsp.WorkspaceEdit:
            # A link written a moment ago must not be missed, but neither must a file that has left already.
            if all(os.path.lexists(folder.workspace.locate(old)) for old, _ in moves[folder]):
                catch_up(folder.workspace)
            view = View(folder.workspace, drafts)
            changes = plan_move(view, moves[folder])
            if not folder.moves.leave_to_editor(moves[folder]):
                return lsp.WorkspaceEdit()
            _expect_upkeep(view, changes)
            return to_edit(ls, folder, view, changes, text_only=True)

        return folder.service.submit(job, searches=False)

    plans = [plan(folder) for folder in moves]

    def together() -> lsp.WorkspaceEdit | None:
        edits = [future.result() for future in plans]
        documents = [change for edit in edits for change in edit.document_changes or ()]
        plain = {uri: changes for edit in edits for uri, changes in (edit.changes or {}).items()}
        return lsp.WorkspaceEdit(plain or None, documents or None) if documents or plain else None

    return ls.pool.submit(together)


def did_rename_files(ls: Server, params: lsp.RenameFilesParams) -> None:
    touched: dict[Folder, set[str]] = {}
    for file in params.files:
        for uri in (file.old_uri, file.new_uri):
            document = ls.folders.find(uri)
            if document:
                touched.setdefault(document.folder, set()).add(document.path)
    for folder, paths in touched.items():
        folder.service.files_changed(paths)
    for folder, moves in _moves_in(ls, params).items():
        folder.moves.report(moves)
        folder.service.later(partial(folder.moves.mend, moves))


def _moves_in(ls: Server, params: lsp.RenameFilesParams) -> dict[Folder, list[Move]]:
    """The moves that stay within one workspace, by that workspace."""
    moves: dict[Folder, list[Move]] = {}
    for file in params.files:
        old = ls.folders.find(file.old_uri)
        new = ls.folders.find(file.new_uri)
        if old and new and old.folder is new.folder and old.path != ".":
            moves.setdefault(old.folder, []).append((old.path, new.path))
    return moves
