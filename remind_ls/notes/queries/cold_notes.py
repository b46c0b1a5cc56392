"""Which notes nobody has read or edited for months, and which of those are worth a person's attention."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from remind_ls.notes.templates import template_test
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.display import count
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree
from remind_ls.workspace.settings import obsidian
from remind_ls.workspace.settings.excluded_files import excluded_files

DAY = 86400
MUCH_LINKED = 10
"""A note that this many others link to is a work of reference, however long ago it was read."""
_ARCHIVE = "archive"
_NOTES_THAT_MAKE_BOILERPLATE = 5
# The usual names, with a number or a mark before them as in `_templates` and `4 Archive`.
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)[\W\d_]*templates?/", re.IGNORECASE)
_ARCHIVE_FOLDER = re.compile(r"(?:^|/)[\W\d_]*archive[sd]?/", re.IGNORECASE)
_DATED_NAME = re.compile(r"\d{4}-(?:\d\d-\d\d|W\d\d|\d\d\.)")


class ColdNote(NamedTuple):
    path: str
    last_use: float
    nodes: Sequence[NodeRow]
    """Without the front matter."""
    tokens: int
    """Without what is revised, or is repeated in many notes."""

    @property
    def part_to_summarise(self) -> NodeRow:
        """The heading over the whole note, or else the largest of its outermost sections and blocks."""
        outermost = [index for index, node in enumerate(self.nodes) if node.parent_id is None] or [0]
        return self.nodes[max(outermost, key=lambda index: sum(part.tokens for part in subtree(self.nodes, index)))]


class ColdNotes:
    def __init__(self, view: View, hidden_files: Collection[int] = ()) -> None:
        self._view = view
        self._hidden_files = hidden_files
        self._settings = view.workspace.settings
        self._now = view.workspace.clock.now()
        self.since = self._now - self._settings.temperature.cold_after_days * DAY
        """A note that was last used before this time is cold."""

    def last_use(self, path: str) -> float | None:
        """When a cold note was last read or edited. None if it is not cold, or is of a kind that nobody reads."""
        time = self._view.store.attention.last_use(path)
        if time is None or time >= self.since or not self._settings.temperature.enabled:
            return None
        is_being_edited = path in self._view.drafts and path in self._view.changed_drafts
        return time if self.is_for_reading(path) and not is_being_edited else None

    def is_for_reading(self, path: str) -> bool:
        """False for a template, a data file, an excluded file, and what agents keep in the memory folder."""
        is_memory = "/" in path and self._view.workspace.mount.is_memory(path.partition("/")[0])
        return is_note(path) and not is_memory and not self._is_template(path) and path not in self._excluded

    def to_review(self, path: str) -> ColdNote | None:
        """A cold note, unless it is small or is meant to lie still: pinned, archived, dated or much linked."""
        last_use, view = self.last_use(path), self._view
        if last_use is None or _ARCHIVE_FOLDER.search(path) or _DATED_NAME.search(posixpath.basename(path)):
            return None
        nodes = view.nodes(path)
        if any(node.pinned for node in nodes) or self.backlinks(path) >= MUCH_LINKED:
            return None
        body = [node for node in nodes if node.type != "preamble"]
        least = self._settings.diagnostics.cold_min_tokens
        if not body or sum(node.tokens for node in body) < least:
            return None
        tokens = sum(node.tokens for node in body if not node.role and not is_boilerplate(view, node))
        return ColdNote(path, last_use, body, tokens) if tokens >= least else None

    def all_to_review(self, *, by_size: bool = False) -> Iterator[ColdNote]:
        """The longest unused first, or else the largest."""
        hidden = {self._view.store.files.path(file_id) for file_id in self._hidden_files}
        least = self._settings.diagnostics.cold_min_tokens
        paths = self._view.store.attention.unused_since(self.since, least, by_size=by_size)
        return filter(None, (self.to_review(path) for path in paths if path not in hidden))

    def backlinks(self, path: str) -> int:
        """How many notes link to one, counted up to `MUCH_LINKED`."""
        return self._view.store.attention.linking_files(path, MUCH_LINKED, self._hidden_files)

    def age(self, last_use: float) -> str:
        """As in `7 months`."""
        days = int((self._now - last_use) / DAY)
        if days < 60:
            return count(days, "day")
        return count(min(days // 30, 23), "month") if days < 730 else count(days // 365, "year")

    def archived(self, path: str) -> str:
        """Where a note goes when it is archived: under the workspace's own archive, if it has one at the root."""
        return f"{self._archive}/{path}"

    @cached_property
    def _excluded(self) -> Collection[str]:
        return excluded_files(self._view.workspace)

    @cached_property
    def _archive(self) -> str:
        folders = self._view.workspace.scan.folders
        own = (folder for folder in folders if folder.count("/") == 1 and _ARCHIVE_FOLDER.match(folder))
        return min(own, default=_ARCHIVE).removesuffix("/")

    @cached_property
    def _is_template(self) -> Callable[[str], bool]:
        workspace = self._view.workspace
        is_set_as_one = template_test(workspace)
        templater = obsidian.plugin_settings(workspace, "templater-obsidian")
        folder = templater.path("templates_folder") if templater else ""
        return lambda path: bool(_TEMPLATE_FOLDER.search(path)) or is_set_as_one(path) or path.startswith(folder + "/")


def is_boilerplate(view: View, node: NodeRow) -> bool:
    return view.store.nodes.files_with_hash(node.hash, _NOTES_THAT_MAKE_BOILERPLATE) == _NOTES_THAT_MAKE_BOILERPLATE
