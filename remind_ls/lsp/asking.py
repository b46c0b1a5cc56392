"""Put a question about a place in a document to the core, at the right time and on the right thread."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from lsprotocol import types as lsp

from remind_ls.errors import RemindError
from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.server import Server
from remind_ls.syntax.encoding import read_text
from remind_ls.syntax.names import is_note
from remind_ls.syntax.positions import Encoding, Point
from remind_ls.syntax.text import Text
from remind_ls.workspace.buffers import Drafts
from remind_ls.workspace.disk import read_bytes
from remind_ls.workspace.view import View

T = TypeVar("T")


class Question(NamedTuple):
    """A document as it was when a request came, so that later typing cannot move its positions."""

    folder: Folder
    path: str
    text: Text
    drafts: Drafts
    encoding: Encoding

    def point(self, position: lsp.Position) -> Point:
        return convert.to_point(self.text, position, self.encoding)

    def view(self) -> View:
        return View(self.folder.workspace, self.drafts)

    def when_complete(self, answer: Callable[[View], T]) -> Future[T]:
        """Answer once every note has been compiled."""
        return self.folder.service.submit(lambda: answer(self.view()))


def ask_about(ls: Server, document: lsp.TextDocumentIdentifier) -> Question | None:
    """None if the document is not a note of an open workspace."""
    found = ls.folders.find(document.uri)
    if found is None:
        return None
    folder, path = found
    drafts = folder.workspace.buffers.drafts
    if path in drafts:
        return Question(folder, path, drafts[path].text, drafts, ls.encoding)
    try:
        data = read_bytes(folder.workspace, path) if is_note(path) else None
        return None if data is None else Question(folder, path, read_text(data), drafts, ls.encoding)
    except RemindError:
        return None
