"""Publish diagnostics for the open documents, off the thread that takes keystrokes."""

import logging
import threading

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.connection import Connection
from remind_ls.lsp.folders import Folders
from remind_ls.notes.diagnostics.problems import CheckedFile, CheckedText, Diagnostic
from remind_ls.notes.diagnostics.rules import diagnose, rules_for
from remind_ls.text.positions import Encoding
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.privacy.screen import Screen

logger = logging.getLogger(__name__)

SOURCE = "remind-ls"
_PAUSE_SECONDS = 0.15
_MOST_PAUSES = 10
_MOST_PROBLEMS = 1000
_REFRESHES = {
    "code_lens": lsp.WORKSPACE_CODE_LENS_REFRESH,
    "inlay_hint": lsp.WORKSPACE_INLAY_HINT_REFRESH,
    "semantic_tokens": lsp.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
}


class Publisher:
    def __init__(self, connection: Connection, folders: Folders) -> None:
        self._connection, self._folders = connection, folders
        self._wanted = threading.Event()
        self._typing = False
        self._outdated = False
        self._closed = threading.Event()
        self._published: dict[str, tuple[object, list[lsp.Diagnostic]]] = {}
        self._checked: dict[str, CheckedText] = {}
        self._thread = threading.Thread(target=self._run, name="diagnostics", daemon=True)
        self._thread.start()

    def refresh(self, *, after_typing: bool = False) -> None:
        self._typing = self._typing or after_typing
        self._outdated = self._outdated or not after_typing
        self._wanted.set()

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        self._thread.join()

    def _run(self) -> None:
        while self._wanted.wait() and not self._closed.wait(0.02):
            for _ in range(_MOST_PAUSES):  # Wait for a pause in the typing, but not for ever.
                if not self._typing:
                    break
                self._typing = False
                self._closed.wait(_PAUSE_SECONDS)
            self._wanted.clear()
            is_outdated, self._outdated = self._outdated, False
            if self._closed.is_set():
                return
            documents = dict(self._folders.documents)
            self._checked = {uri: text for uri, text in self._checked.items() if uri in documents}
            for uri in self._published.keys() - documents.keys():
                del self._published[uri]
                self._connection.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
            views = {folder: None for folder, _ in documents.values() if folder.service.ready.is_set()}
            for folder in views:
                try:
                    view = View(folder.workspace)
                    for path in view.drafts:
                        self._publish(view, path, folder.uris.get(path))
                except Exception:
                    if not folder.workspace.background.stopping.is_set():
                        logger.exception("Diagnostics failed")
            if is_outdated and self._connection.wants("changed"):
                self._connection.protocol.tell("remind/changed", {})
            if views and is_outdated:
                # An editor asks again by itself after typing, but not after a change elsewhere.
                for feature, method in _REFRESHES.items():
                    if self._connection.supports(f"workspace.{feature}.refresh_support"):
                        self._connection.protocol.send_request(method)

    def _publish(self, view: View, path: str, uri: str | None) -> None:
        if uri is None:
            return
        version, encoding = view.drafts[path].version, self._connection.encoding
        file = CheckedFile(view, path, view.drafts[path].note, Screen(view.workspace), earlier=self._checked.get(uri))
        self._checked[uri] = file.text
        diagnostics = diagnose(file, rules_for("editor"))[:_MOST_PROBLEMS]
        found = [to_diagnostic(diagnostic, encoding) for diagnostic in diagnostics]
        if self._published.get(uri) != (version, found):
            self._published[uri] = version, found
            self._connection.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, version))


def to_diagnostic(diagnostic: Diagnostic, encoding: Encoding) -> lsp.Diagnostic:
    problem = diagnostic.problem
    return lsp.Diagnostic(
        range=convert.to_range(problem.span, encoding),
        message=problem.message,
        severity=convert.SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        source=SOURCE,
        data={"node_id": problem.node.id} if problem.node else None,
    )
