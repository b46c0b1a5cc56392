"""The index as one editor sees it: the store, with open buffers laid over it. Never waits for a writer."""

import os
import posixpath
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from urllib.parse import unquote

from remind_ls.store.nodes.files import Name
from remind_ls.store.nodes.nodes import NodeRow, NodeText
from remind_ls.syntax.file_formats import NOTE_SUFFIX, derived_format, is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.names import is_network_path
from remind_ls.text.encoding import is_text, read_text
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.drafts import Draft, Drafts
from remind_ls.workspace.compile.commit import node_texts
from remind_ls.workspace.compile.identity import FileState, Identities
from remind_ls.workspace.compile.overrides import overrides_for
from remind_ls.workspace.compile.reader import ReadResult, read_note
from remind_ls.workspace.dialects.dialect import as_folder
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.links.resolver import Catalog, Lookups, Resolver, Target
from remind_ls.workspace.scan.stamps import stamp_at
from remind_ls.workspace.workspace import Workspace


class View(Catalog):
    """Made for one request, on the thread that answers it."""

    def __init__(
        self, workspace: Workspace, drafts: Drafts | None = None, known: Mapping[str, tuple[Note, Text]] | None = None
    ) -> None:
        """`known` has closed notes that the caller has read already, so that both see the same text."""
        super().__init__(workspace.store, workspace.dialects)
        self.workspace = workspace
        self.drafts = workspace.buffers.drafts if drafts is None else drafts
        self._lookups = Lookups()
        self._known = known or {}
        self._read: dict[str, ReadResult] = {}
        self._nodes: dict[str, list[NodeRow]] = {}

    @property
    def resolver(self) -> Resolver:
        """Not kept, since that cycle would hold a long note's nodes in memory until a rare full collection."""
        return Resolver(self, self._lookups)

    @cached_property
    def changed_drafts(self) -> dict[str, Draft]:
        """The buffers whose nodes differ from the stored ones."""
        stored = {path: self.store.files.get(path) for path in self.drafts}
        return {
            path: draft
            for path, draft in self.drafts.items()
            if (file := stored[path]) is None or file.digest != draft.note.digest
        }

    def hides(self, path: str) -> bool:
        """Whether the caller may learn nothing about a file. An editor sees them all."""
        return False

    def resolve(self, link: Destination, origin: str) -> Target | None:
        return self.resolver.resolve(link, origin) or self._unindexed(link, origin)

    def resolve_cheaply(self, link: Destination, origin: str) -> Target | None:
        """As `resolve`, except that a plain link to an indexed file gets no place in it."""
        return (self.resolver.file_for(link, origin) if link.is_plain else None) or self.resolve(link, origin)

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        if list(kinds) == ["file"]:  # Typing changes no file's name, so a keystroke stays cheap.
            stored = super().named(key, kinds)
            opened = [("file", path, path) for path, draft in self.drafts.items() if draft.key == key]
            return stored + [row for row in opened if row not in stored]
        stored = [row for row in super().named(key, kinds) if row[2] not in self.changed_drafts]
        return stored + [
            (name.kind, name.name, path)
            for path, draft in self.changed_drafts.items()
            for name in draft.names
            if name.key == key and name.kind in kinds
        ]

    def names(self, path: str) -> set[Name]:
        return self.drafts[path].names if path in self.drafts else super().names(path)

    def outline(self, path: str) -> Outline:
        note = self._newer_note(path)
        return note.outline if note else super().outline(path)

    def locate(self, node_id: str) -> tuple[str, int] | None:
        stored = super().locate(node_id)
        if stored and stored[0] not in self.changed_drafts:
            return stored
        found = (node for path in self.changed_drafts for node in self.nodes(path) if node.id == node_id)
        return next(((node.path, node.line) for node in found), None)

    def note(self, path: str) -> Note | None:
        """A note as its buffer has it, or else its file. None if that cannot be read."""
        if path in self._known:
            return self._known[path][0]
        if path in self.drafts:
            return self.drafts[path].note
        return self._reading(path).note if is_note(path) else None

    def document(self, path: str) -> Note | None:
        """An HTML or data file. It is no `note`, as what edits a note takes a block's text for its source."""
        return self._reading(path).note if derived_format(path) else None

    def text(self, path: str) -> Text | None:
        """The text that `note` or `document` was parsed from."""
        if path in self._known:
            return self._known[path][1]
        if path in self.drafts:
            return self.drafts[path].text
        data = self._reading(path).data
        return None if data is None else read_text(data)

    @cached_property
    def ignores(self) -> Callable[[str], bool]:
        """Says whether an ignore file covers a path."""
        return cache(self.workspace.scanner().ignores)

    def is_text(self, path: str) -> bool:
        """False for a file that is not UTF-8. An editor only guesses at its text, so its buffer must not be edited."""
        return is_text(read_note(self.workspace.read_request(path)).data)

    def take_readings(self, readings: Mapping[str, ReadResult]) -> None:
        """These files need not be read again."""
        self._read.update(readings)

    def has_read(self, path: str) -> bool:
        return path in self._read

    def _reading(self, path: str) -> ReadResult:
        if path not in self._read:
            workspace = self.workspace
            is_compiled = is_note(path) or derived_format(path) or path in workspace.scan.kept
            readable = is_compiled and os.path.isfile(workspace.locate(path))
            reading = read_note(workspace.read_request(path)) if readable else ReadResult(path)
            self._read[path] = ReadResult(path) if reading.problem else reading
        return self._read[path]

    def nodes(self, path: str) -> list[NodeRow]:
        """A note's nodes in order, as they would be if it were saved and compiled now."""
        if path not in self._nodes:
            if path in self.changed_drafts:
                self._identify(self.unsaved_entries())
            elif path not in self.drafts and (note := self._newer_note(path)):
                self._identify([FileState(path, note)])
            else:
                self._nodes[path] = self.store.nodes.in_file(path)
        return self._nodes[path]

    def index_at(self, path: str, line: int) -> int | None:
        """Which of `nodes(path)` is the last to start on or above a line."""
        above = bisect_right(self.nodes(path), line, key=lambda node: node.line)
        return above - 1 if above else None

    def node_id_at(self, path: str, line: int) -> str | None:
        if path in self.changed_drafts:
            index = self.index_at(path, line)
            return None if index is None else self.nodes(path)[index].id
        file = self.store.files.get(path)
        return self.store.nodes.id_at(file.id, line) if file else None

    def unsaved_entries(self) -> list[FileState]:
        workspace = self.workspace
        return [
            FileState(
                path,
                draft.note,
                None,
                workspace.buffers.hints(path, draft.note),
                workspace.leases.is_unsaved(draft),
            )
            for path, draft in self.changed_drafts.items()
        ]

    def _newer_note(self, path: str) -> Note | None:
        """The note, if the store may be behind it: it is open, or was changed and is not compiled yet."""
        if path not in self.drafts:
            file = self.store.files.get(path)
            if file and path in self._known:
                return None if file.digest == self._known[path][0].digest else self._known[path][0]
            if file and file.stamp and file.stamp == stamp_at(self.workspace.locate(path)):
                return None
        return self.note(path)

    def _identify(self, entries: list[FileState]) -> None:
        workspace = self.workspace
        now = self.workspace.clock.now()
        identities = Identities(self.store, entries, now)
        for plan in identities.plans:
            path, note = plan.entry.path, plan.entry.note
            assert note
            workspace.buffers.remember_ids(path, note, plan.ids)
            texts = node_texts(plan, plan.file.id if plan.file else 0, identities.nodes, workspace.tokens, repeat(0))
            nodes = [self._row(plan.entry, text, identities.nodes.get(text.id), now) for text in texts]
            revisions = self.store.revisions.open_on(plan.ids) if self.store.revisions.any_open() else []
            overrides = overrides_for(nodes, revisions, workspace.tokens)
            self._nodes[path] = [node.under(overrides.get(node.id)) for node in nodes]

    def _row(self, entry: FileState, text: NodeText, old: NodeRow | None, now: float) -> NodeRow:
        workspace, seeds = self.workspace, self.workspace.config.seeds
        if old is None:
            state = (seeds.starting_heat(entry.path), self._clock, seeds.pinned(entry.path), None, now, now)
            return NodeRow.unstored(text, entry.path, *state)
        heat = old.temperature(self._clock)
        read_at = old.last_accessed_at
        if entry.edited and old.hash != text.hash and old.id not in workspace.buffers.warmed:
            heat = min(heat + workspace.settings.temperature.access_boost, 1.0)
            read_at = now
        return NodeRow.unstored(
            text, entry.path, heat, self._clock, old.pinned, read_at, old.created_at, old.updated_at
        )

    @cached_property
    def _clock(self) -> float:
        return self.store.heat.clock()

    def _unindexed(self, link: Destination, origin: str) -> Target | None:
        """A path that exists although it is not indexed: a folder, an ignored file, or one outside."""
        if link.node_id or link.source or (link.wiki and "/" not in link.name):
            return None
        site = None if link.wiki else self.dialects.site_of(origin)
        if site:
            ways = [way for way in self.resolver.ways_for(link, origin) if way.kind == "file"]
        else:
            ways = [Way("file", None, as_folder(posixpath.dirname(origin))), Way("file", "/")]
            ways += [Way("file", "")] if link.wiki else []
        for name in (unquote(link.name), link.name):
            for way in ways:
                address = way.read(name)
                for path in () if address is None else (address, address + NOTE_SUFFIX):
                    location = self.workspace.locate(path)
                    if is_network_path(path) or not os.path.exists(location):
                        continue
                    # A site shows neither a folder, nor a note under its name without the suffix.
                    is_page = site is not None and self.dialects.of(path + "/") is site and not site.shows_folders
                    if not (is_page and (os.path.isdir(location) or self.store.files.get(path))):
                        place = self.resolver.outline(path).find(link.fragment) if is_note(path) else Place("top", 0)
                        return Target(path, place, "unindexed", way=way if site else None)
        return None
