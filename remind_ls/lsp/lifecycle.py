"""Starting, stopping, folders and the editor's settings."""

from concurrent.futures import Future
from typing import Any

from lsprotocol import types as lsp

from remind_ls.errors import RemindError
from remind_ls.lsp.server import Server

_SECTION = "remind"


def register(server: Server) -> None:
    server.feature(lsp.INITIALIZE)(initialize)
    server.feature(lsp.INITIALIZED)(initialized)
    server.feature(lsp.SHUTDOWN)(shutdown)
    server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(did_change_folders)
    server.feature(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION)(did_change_configuration)


def initialize(ls: Server, params: lsp.InitializeParams) -> None:
    ls.client_name = params.client_info.name if params.client_info else "editor"
    options = params.initialization_options
    ls.editor_settings = options.get(_SECTION, options) if isinstance(options, dict) else None
    if ls.wants("ownOutline"):  # VS Code lists a note's headings itself, and would show each twice.
        del ls.protocol.fm.features[lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL]
    if params.workspace_folders:
        ls.first_folders = [folder.uri for folder in params.workspace_folders]
    elif ls.workspace.root_uri:
        ls.first_folders = [ls.workspace.root_uri]


def initialized(ls: Server, _params: lsp.InitializedParams) -> None:
    _add_folders(ls, ls.first_folders)
    _ask_for_settings(ls)


def shutdown(ls: Server, _params: None) -> Future[None]:
    # On another thread, because a command in hand may still need the editor's answer to an edit.
    return ls.pool.submit(ls.stop)


def did_change_folders(ls: Server, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    _add_folders(ls, [folder.uri for folder in params.event.added])
    for folder in params.event.removed:
        ls.folders.remove(folder.uri)


def did_change_configuration(ls: Server, params: lsp.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and _SECTION in params.settings:
        _use_settings(ls, params.settings[_SECTION])
    else:
        _ask_for_settings(ls)


def _add_folders(ls: Server, uris: list[str]) -> None:
    for uri in uris:
        try:
            ls.folders.add(uri)
        except RemindError as error:
            ls.show(str(error), lsp.MessageType.Error)


def _ask_for_settings(ls: Server) -> None:
    def answered(reply: Future[Any]) -> None:
        sections = None if reply.exception() else reply.result()
        if isinstance(sections, list) and sections and sections[0] is not None:
            _use_settings(ls, sections[0])

    if ls.supports("workspace.configuration"):
        params = lsp.ConfigurationParams([lsp.ConfigurationItem(section=_SECTION)])
        ls.workspace_configuration(params).add_done_callback(answered)


def _use_settings(ls: Server, settings: object) -> None:
    if settings != ls.editor_settings:
        ls.editor_settings = settings
        for folder in ls.folders.everything():
            folder.workspace.config.set_editor_settings(settings)
            folder.service.wake()
