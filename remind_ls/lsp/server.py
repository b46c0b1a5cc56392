"""The server's state: its connection to the editor, its workspaces, and their diagnostics."""

from collections.abc import Callable

from remind_ls.lsp.connection import Connection
from remind_ls.lsp.features.diagnostics import Publisher
from remind_ls.lsp.folders import DocumentPath, Folders
from remind_ls.verbs.session import Json


class Server(Connection):
    def __init__(self) -> None:
        super().__init__()
        self.first_folders: list[str] = []
        """The URIs that came with `initialize`."""
        self.editor_commands: dict[str, Callable[[Server, Json], object]] = {}
        """Commands behind lenses, actions and completions, which are not verbs."""
        self.folders = Folders(self, on_change=lambda: self.diagnostics.refresh())
        self.diagnostics: Publisher = Publisher(self, self.folders)

    def look_at(self, document: DocumentPath | None) -> None:
        for folder in self.folders.everything():
            folder.reading.look_at(document.path if document and document.folder is folder else None)

    def notice_use_of(self, uri: str) -> None:
        """For an editor that does not say where the person looks, a sign of that."""
        if uri in self.folders.documents and not self.wants("looks"):
            self.look_at(self.folders.documents[uri])

    def stop(self) -> None:
        self.diagnostics.close()
        for folder in self.folders.everything():
            folder.service.close()
