"""Which workspace a document belongs to."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import NotFoundError
from remind_ls.lsp.connection import Connection
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.uris import path_of
from remind_ls.workspace.buffers.drafts import Draft
from remind_ls.workspace.locations import Root, data_home, find_root


class DocumentPath(NamedTuple):
    folder: Folder
    path: str

    @property
    def draft(self) -> Draft | None:
        return self.folder.workspace.buffers.drafts.get(self.path)


class Folders:
    def __init__(self, connection: Connection, on_change: Callable[[], None]) -> None:
        """`on_change` is called, from any thread, when what a workspace shows may be different."""
        self._on_change = on_change
        self._connection = connection
        self._open: dict[Root, Folder] = {}
        self._named: dict[Path, Root] = {}
        """The editor's own folders. Any other workspace is open only while one of its documents is."""
        self.documents: dict[str, DocumentPath] = {}
        """The open ones, by URI."""

    def everything(self) -> list[Folder]:
        return list(self._open.values())

    def main(self) -> list[Folder]:
        """The editor's own folders, or if it has none those of its documents."""
        named = [self._open[root] for root in dict.fromkeys(self._named.values())]
        return named or self.everything()

    def add(self, uri: str) -> None:
        path = path_of(uri)
        if path and path.is_dir():
            self._named[path] = self._ensure(find_root(path), path).root

    def remove(self, uri: str) -> None:
        path = path_of(uri)
        if path:
            self._named.pop(path, None)
        self.close_unused()

    def find(self, uri: str) -> DocumentPath | None:
        """A document of a workspace that is open already."""
        found = self.documents.get(uri)
        if found:
            return found
        path = path_of(uri)
        if path is None:
            return None
        deepest_first = sorted(
            self._open.values(), key=lambda folder: (folder.root.shallow, -len(folder.root.path.parts))
        )
        real = Path(os.path.realpath(path.parent), path.name)
        for folder in deepest_first:
            inner = folder.workspace.mount.relative(real)
            if inner:
                return DocumentPath(folder, inner)
        for folder in deepest_first:  # Else by the path as the editor writes it, with no symlink followed.
            inner = folder.root._replace(path=folder.spelled).relative(path)
            if inner:
                return DocumentPath(folder, inner)
        return None

    def find_or_open(self, uri: str) -> DocumentPath:
        """A document's workspace, which is opened if need be."""
        found = self.find(uri)
        if found:
            return found
        path = path_of(uri)
        if path is None:
            folder = self.main()[0] if self._open else self._scratch()
            return DocumentPath(folder, uri)
        self._ensure(find_root(path.parent, lone_file=True), path.parent)
        found = self.find(uri)
        if found:
            return found
        raise NotFoundError(f"{uri} belongs to no workspace")

    def close_unused(self) -> None:
        for root, folder in list(self._open.items()):
            if root not in self._named.values() and not folder.uris:
                del self._open[root]
                self._connection.pool.submit(folder.service.close)

    def _ensure(self, root: Root, spelled_inside: Path) -> Folder:
        """Open a root, unless it is open. `spelled_inside` is a folder in it, as the editor writes that."""
        if root not in self._open:
            spellings = (
                folder for folder in (spelled_inside, *spelled_inside.parents) if folder.resolve() == root.path
            )
            self._open[root] = Folder(
                self._connection,
                root,
                next(spellings, root.path),
                is_first=not self._named and not self._open,
                on_change=self._on_change,
                all_folders=self.everything,
            )
        return self._open[root]

    def _scratch(self) -> Folder:
        """An empty workspace, for a buffer with no file in an editor with no folder."""
        path = data_home() / "scratch"
        path.mkdir(parents=True, exist_ok=True)
        return self._ensure(Root(path.resolve(), shallow=True), path)
