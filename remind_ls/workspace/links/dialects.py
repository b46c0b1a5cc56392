"""What differs between the tools that read a folder of Markdown.

A new tool is one row of `DIALECTS`. The resolver, diagnostics, completion and rename ask `Dialects` which row
governs a note.
"""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from remind_ls.syntax.file_formats import NOTE_SUFFIX, NOTE_SUFFIXES, is_note
from remind_ls.syntax.markdown.outline import AnchorRules


class Dialect(NamedTuple):
    name: str
    marker: str = ""
    """The file by which a folder is recognised as this tool's."""
    anchors: AnchorRules = AnchorRules()
    """How a heading gets its slug, and how exactly a `#fragment` must match."""
    page_suffix: str = ""
    """What replaces a note's suffix in the page that is built from it, if links may name that page."""
    label_first: bool = False
    """Wiki links are written `[[text|Note]]`, where most tools write `[[Note|text]]`."""

    def names_page(self, name: str) -> bool:
        """Whether a link's path is spelled as that of a built page."""
        return bool(self.page_suffix) and name.endswith(self.page_suffix)

    def files_for(self, path: str) -> list[str]:
        """The files that a markdown link to this path can mean, the likeliest first."""
        files = [path, *(path + suffix for suffix in NOTE_SUFFIXES)]
        if self.names_page(path):
            files.append(path.removesuffix(self.page_suffix) + NOTE_SUFFIX)
        return files

    def suffix_in(self, name: str) -> str:
        """How a link's path spells its note's suffix: as the file's, as the page's, or not at all."""
        if is_note(name):
            return NOTE_SUFFIX
        return self.page_suffix if self.names_page(name) else ""


PLAIN = Dialect("plain")
"""As GitHub and Obsidian read notes."""
DENDRON = Dialect("dendron", marker="dendron.yml", label_first=True)
MDBOOK = Dialect("mdbook", marker="book.toml", page_suffix=".html")
DIALECTS = (DENDRON, MDBOOK)
"""Those that are recognised by a marker. Where a folder has several markers, the first wins."""


class Dialects:
    """Which dialect governs each note of a workspace."""

    def __init__(self, by_folder: Mapping[str, Dialect]) -> None:
        """A folder's dialect also governs the folders in it. The root is the empty path."""
        self._by_folder = dict(by_folder)

    @property
    def key(self) -> str:
        """Changes when the same files could compile or resolve differently."""
        return repr(sorted((folder, dialect.name) for folder, dialect in self._by_folder.items()))

    def of(self, path: str) -> Dialect:
        if not self._by_folder:
            return PLAIN
        folder = posixpath.dirname(path)
        while folder not in self._by_folder and folder.strip("/"):
            folder = posixpath.dirname(folder)
        return self._by_folder.get(folder, PLAIN)

    def of_link(self, origin: str, name: str) -> Dialect:
        """The dialect in which the path `name` is read, in a link of the note at `origin`.

        That is the note's own, unless it builds no pages and the path is spelled as another dialect's page. A site's
        marker is often out of sight, as when only a book's `src` folder is opened.
        """
        own = self.of(origin)
        if not own.page_suffix:
            for other in DIALECTS:
                if other.names_page(name):
                    return other
        return own


def find_dialects(root: Path) -> Dialects:
    """Markers are looked for in the root only."""
    for dialect in DIALECTS:
        if os.path.exists(root / dialect.marker):
            return Dialects({"": dialect})
    return Dialects({})
