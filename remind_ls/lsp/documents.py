"""Keep the open buffers in step with the editor."""

from lsprotocol import types as lsp

from remind_ls.errors import RemindError
from remind_ls.history.review import end_saved_revisions
from remind_ls.lsp import convert
from remind_ls.lsp.server import Server
from remind_ls.lsp.uris import path_of
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.text.lines import Text, well_formed


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(did_save)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(did_close)
    server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)(did_change_watched_files)


def did_open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    is_file = path_of(item.uri) is not None
    # Other schemes show old versions or previews of a note, which must not pass for the note.
    is_file_or_new = is_file or item.uri.startswith("untitled:") or item.uri == "file://"
    # An HTML or data file is compiled by its suffix, whatever language the editor shows it in.
    if not is_file_or_new or derived_format(item.uri) or not (item.language_id == "markdown" or is_note(item.uri)):
        return
    try:
        document = ls.folders.find_or_open(item.uri)
    except RemindError as error:
        ls.show(str(error), lsp.MessageType.Error)
        return
    folder, path = document
    workspace = folder.workspace
    if well_formed(path) != path:
        return  # Its name is not valid Unicode, which the scan reports.
    if len(item.text) > workspace.settings.compile.max_file_size:
        workspace.report_once("warning", [f"{path} is not served: it is over compile.max_file_size"])
        return
    ls.folders.documents[item.uri] = document
    folder.uris[path] = item.uri
    text = Text.of(well_formed(item.text))
    folder.linked_undo.typed(path, text)
    workspace.buffers.put(path, text, item.version)
    ls.notice_use_of(item.uri)
    folder.service.files_changed({path} if is_file else set())
    ls.diagnostics.refresh()


def did_change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    document = ls.folders.documents.get(params.text_document.uri)
    draft = document.draft if document else None
    if document is None or draft is None:
        return
    text = draft.text
    for change in params.content_changes:
        new = well_formed(change.text)
        if isinstance(change, lsp.TextDocumentContentChangePartial):
            start = convert.to_point(text, change.range.start, ls.encoding)
            end = convert.to_point(text, change.range.end, ls.encoding)
            text = text.replace(start, end, new)
            document.folder.offers.typed(document.path, start.line + new.rstrip().count("\n"))
        else:
            before, text = text, Text.of(new)
            differing = (at for at, (old, now) in enumerate(zip(before.lines, text.lines, strict=False)) if old != now)
            document.folder.offers.typed(document.path, next(differing, len(text.lines) - 1))
    workspace = document.folder.workspace
    document.folder.linked_undo.typed(document.path, text)
    workspace.buffers.put(document.path, text, params.text_document.version)
    ls.notice_use_of(params.text_document.uri)
    if document.path not in workspace.leases.held:
        document.folder.service.wake()
    ls.diagnostics.refresh(after_typing=True)


def did_save(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    document = ls.folders.documents.get(params.text_document.uri)
    if document:
        folder, path = document
        folder.service.saved(path)
        folder.service.later(folder.linked_undo.saved(path))
        folder.service.later(lambda: end_saved_revisions(folder.session))
        for job in list(folder.after_save.values()):
            folder.service.later(job)


def did_close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    document = ls.folders.documents.pop(params.text_document.uri, None)
    if document:
        folder, path = document
        folder.uris.pop(path, None)
        folder.workspace.buffers.close(path)
        folder.service.later(lambda: folder.workspace.buffers.save_messages.pop(path, None))
        folder.linked_undo.closed(path)
        folder.reading.closed(path)
        ls.folders.close_unused()
        ls.diagnostics.refresh()


def did_change_watched_files(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    for event in params.changes:
        document = ls.folders.find(event.uri)
        if document:
            document.folder.service.files_changed({document.path})
