"""The server's state: its connection to the editor, its workspaces, and their diagnostics."""

from collections.abc import Callable

from remind_ls.lsp.connection import Connection
from remind_ls.lsp.features.diagnostics import Publisher
from remind_ls.lsp.folders import Folders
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

    def stop(self) -> None:
        self.diagnostics.close()
        for folder in self.folders.everything():
            folder.service.close()
