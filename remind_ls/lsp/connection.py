"""The editor at the other end: what it can do, and the ways to tell it something."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import cast

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from remind_ls import __version__
from remind_ls.lsp.convert import notice
from remind_ls.lsp.protocol import Protocol
from remind_ls.text.positions import Encoding


class Connection(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("remind-ls", __version__, protocol_cls=Protocol)
        self.client_name = "editor"
        self.editor_settings: object = None
        self.pool = ThreadPoolExecutor(8, "waiter")
        """Threads that wait for results, so that the reader of messages does not have to."""

    @cached_property
    def encoding(self) -> Encoding:
        chosen = self.server_capabilities.position_encoding or "utf-16"
        return cast(Encoding, getattr(chosen, "value", chosen))

    @property
    def is_neovim(self) -> bool:
        """No capability tells of the ways in which it differs."""
        return self.client_name.lower().startswith("neovim")

    def capability(self, path: str) -> object:
        """A client capability by its dotted name, or None."""
        found: object = self.client_capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found

    def supports(self, path: str) -> bool:
        return self.capability(path) not in (None, False)

    def can_operate(self, kind: str) -> bool:
        """Whether a workspace edit may `create`, `rename` or `delete` files."""
        offered = self.capability("workspace.workspace_edit.resource_operations")
        return isinstance(offered, list | tuple) and kind in offered

    def wants(self, extension: str) -> bool:
        """Whether the client asked for one of our extensions, in its `experimental.remind` capability."""
        experimental = self.capability("experimental")
        ours = experimental.get("remind") if isinstance(experimental, dict) else None
        return isinstance(ours, dict) and ours.get(extension) is True

    def show(self, message: str, kind: lsp.MessageType = lsp.MessageType.Info) -> None:
        self.window_show_message(lsp.ShowMessageParams(kind, f"remind-ls: {notice(message)}"))

    def open_document(self, uri: str, selection: lsp.Range | None = None, *, otherwise: str) -> None:
        """Have the editor show a file, or if it cannot, a message."""
        if self.supports("window.show_document.support"):
            self.window_show_document(lsp.ShowDocumentParams(uri, take_focus=True, selection=selection))
        else:
            self.show(otherwise)
