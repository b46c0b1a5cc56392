"""Put a question about a place in a document to the core, at the right time and on the right thread."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import NamedTuple, TypeVar

from lsprotocol import types as lsp

from remind_ls.errors import UsageError
from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.server import Server
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.lines import Text
from remind_ls.text.positions import Encoding, Point, Span
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.drafts import Drafts
from remind_ls.workspace.buffers.view import View

T = TypeVar("T")


class Question(NamedTuple):
    """A document as it was when a request came, so that later typing cannot move its positions."""

    folder: Folder
    path: str
    text: Text
    note: Note
    drafts: Drafts
    encoding: Encoding

    @property
    def uri(self) -> str:
        return self.folder.uri(self.path)

    @property
    def version(self) -> int | None:
        return self.drafts[self.path].version if self.path in self.drafts else None

    def point(self, position: lsp.Position) -> Point:
        return convert.to_point(self.text, position, self.encoding)

    def range(self, span: Span) -> lsp.Range:
        return convert.to_range(span, self.encoding)

    def view(self) -> View:
        return View(self.folder.workspace, self.drafts, known={self.path: (self.note, self.text)})

    def when_listed(self, answer: Callable[[View], T], pool: Executor) -> T | Future[T]:
        """Answer once every file can be found by name, which is nearly always at once."""
        listed = self.folder.workspace.scan.listed
        if listed.is_set():
            return answer(self.view())

        def later() -> T:
            listed.wait()
            return answer(self.view())

        return pool.submit(later)

    def when_linked(self, answer: Callable[[View], T], *, polls: bool = True) -> Future[T]:
        """Answer once every note's nodes, names and links are stored. The search index may still lack their words."""
        return self.folder.service.submit(lambda: answer(self.view()), searches=False, polls=polls)

    def when_complete(self, answer: Callable[[View], T]) -> Future[T]:
        """Answer once every note has been compiled."""
        return self.folder.service.submit(lambda: answer(self.view()))


def ask_about(ls: Server, document: lsp.TextDocumentIdentifier) -> Question | None:
    """None if the document is not a note of an open workspace."""
    found = ls.folders.find(document.uri)
    if found is None:
        return None
    folder, path = found
    view = View(folder.workspace)
    note, text = view.note(path), view.text(path)
    if note is None or text is None:
        return None
    return Question(folder, path, text, note, view.drafts, ls.encoding)


def question_in(ls: Server, arguments: Json) -> Question:
    """For the `uri` among a command's arguments."""
    uri = arguments.get("uri")
    question = ask_about(ls, lsp.TextDocumentIdentifier(uri)) if isinstance(uri, str) else None
    if question is None:
        raise UsageError(f"uri must be that of a note in an open workspace, not {uri!r}")
    return question
