"""Where every link leads, straight from the files, for a check of a workspace that has no index.

It costs one parse of each file. No node, word or version is stored, and the next compile is still the first.
"""

import gc
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import islice

from remind_ls.limits import MEGABYTE
from remind_ls.store.nodes.files import Name
from remind_ls.syntax.conflict_copies import originals
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.batches import report_skipped
from remind_ls.workspace.compile.changes import find_changes
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.ids import birth_ids
from remind_ls.workspace.compile.names import names_of
from remind_ls.workspace.compile.reader import ReadResult
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.links.relations import target_to_store
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.memory.layout import subfolder_of
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

_FILES_PER_PROGRESS_REPORT = 200
# They are all held in memory, where they take about ten times their size.
_MOST_FILES = 10_000
_MOST_BYTES = 32 * MEGABYTE


@contextmanager
def surveyed(workspace: Workspace) -> Iterator["Survey | None"]:
    """None if it takes the index to give the same answers. The store must not be written to meanwhile."""
    paths = _files_to_read(workspace)
    if paths is None:
        yield None
        return
    collects = gc.isenabled()
    gc.disable()  # All that is read is needed to the end.
    try:
        readings = _read(workspace, paths)
        report_skipped(workspace, readings.values())
        with workspace.store.pretending(lambda: _store_the_least(workspace, readings)):
            yield Survey(workspace, readings)
    finally:
        if collects:
            gc.enable()


def _files_to_read(workspace: Workspace) -> list[str] | None:
    store = workspace.store
    if store.history.head_id() or workspace.buffers.drafts:
        return None
    with workspace.compiling():
        changes = find_changes(workspace)
        if store.history.head_id() or changes.removed or not _fit_in_memory(workspace, changes.changed):
            return None
        files = store.files.present()
    # Whether a copy is as private as its original is told from their nodes.
    if Screen(workspace).exclusions.rules or any(originals(path, only_sure=True) for path in files):
        return None
    # The problem of an unreadable file may have been stored, which takes no snapshot.
    return sorted({*changes.changed, *(path for path, file in files.items() if file.problem)})


def _fit_in_memory(workspace: Workspace, paths: list[str]) -> bool:
    if len(paths) > _MOST_FILES:
        return False
    total, limit = 0, workspace.settings.compile.max_file_size
    for path in paths:
        with suppress(OSError):
            size = os.path.getsize(workspace.locate(path))
            total += size if size <= limit else 0  # A larger one is not read.
    return total <= _MOST_BYTES


def _read(workspace: Workspace, paths: list[str]) -> dict[str, ReadResult]:
    orders = [workspace.read_request(path)._replace(only_links=True) for path in paths]
    found: dict[str, ReadResult] = {}
    total = len(paths) or 1
    try:
        with closing(read_notes(orders, workspace.settings.compile.max_parallelism)) as readings:
            for done, reading in enumerate(readings):
                workspace.background.check_running()
                found[reading.path] = reading
                if done % _FILES_PER_PROGRESS_REPORT == 0:
                    workspace.listener.progress(done, total)
    finally:
        workspace.listener.progress(total, total)
    return found


def _store_the_least(workspace: Workspace, readings: Mapping[str, ReadResult]) -> None:
    """Which files have a problem, which others than notes are compiled, and what the notes of memory say."""
    files = workspace.store.files
    memory = [FileState(path, one.note, one.data) for path, one in readings.items() if one.note and subfolder_of(path)]
    if memory:
        commit(workspace, memory, None)
    for path, reading in readings.items():
        if reading.missing:
            files.set_removed(files.ensure(path))
        elif not is_note(path) and (reading.note or reading.data):
            files.set_compiled(files.ensure(path), content_hash(reading.data or b""), 0, None, None)
    for path in {path for path, _ in files.problems()} | {path for path, one in readings.items() if one.problem}:
        files.set_read(path, "", readings[path].problem if path in readings else "")


class Survey(View):
    """Answers what the resolver and the diagnostics ask, as a view would after a first compile."""

    def __init__(self, workspace: Workspace, readings: Mapping[str, ReadResult]) -> None:
        """`readings` are in the order of their paths, as a compile would store them."""
        super().__init__(workspace)
        self.take_readings({path: ReadResult(path) if one.problem else one for path, one in readings.items()})
        self._notes = {path: reading.note for path, reading in readings.items() if reading.note}
        self._names = {
            path: names_of(self.dialects.of(path), path, self._notes.get(path)) for path in self.store.files.present()
        }
        self._by_key: defaultdict[str, list[tuple[str, str, str]]] = defaultdict(list)
        for path, names in self._names.items():
            for key, kind, name in names:
                self._by_key[key].append((kind, name, path))
        self._version = object()

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        return [row for row in self._by_key.get(key, ()) if row[0] in kinds]

    def all_named(self, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        return [row for rows in self._by_key.values() for row in rows if row[0] in kinds]

    def names(self, path: str) -> set[Name]:
        return self._names.get(path, set())

    def outline(self, path: str) -> Outline:
        return self._notes[path].outline if path in self._notes else super().outline(path)

    def locate(self, node_id: str) -> tuple[str, int] | None:
        return self._places_by_id.get(node_id)

    def includers(self, path: str) -> list[str]:
        return sorted(self._includers.get(path, ()))

    def links_version(self) -> object:
        return self._version

    def latest_links(self, limit: int) -> list[tuple[str, str, str, str]]:
        examples = (
            (style, link.name, origin, target.path)
            for origin in reversed(self._notes)
            for style, link in reversed(self._links_of(origin))
            if style in ("wiki", "inline") and link.name and not (link.node_id or link.source)
            if (target := self._target(link, origin))
            if link.fragment or (target.place and target.place.kind == "top")
        )
        return list(islice(examples, limit))

    def linked_paths(self) -> set[str]:
        """The files that link to another, or that another links to."""
        found = ((origin, self._target(link, origin)) for origin in self._notes for _, link in self._links_of(origin))
        return {path for origin, target in found if target and target.path != origin for path in (origin, target.path)}

    @cached_property
    def _includers(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for origin, note in self._notes.items():
            for _, _, link in note.links:
                if link and link.form == "include" and (target := self._target(link, origin)):
                    found[target.path].add(origin)
        return found

    @cached_property
    def _places_by_id(self) -> dict[str, tuple[str, int]]:
        return {
            node_id: (path, line)
            for path, note in self._notes.items()
            for node_id, line in zip(birth_ids(path, note), note.starts, strict=True)
        }

    def _links_of(self, path: str) -> list[tuple[str, Destination]]:
        """Each with its style. Two that are alike and in the same place are one, as they are in the store."""
        links = ((index, link.span, link.style, to) for index, link, to in self._notes[path].links if to)
        return [(style, to) for _, _, style, to in dict.fromkeys(links)]

    def _target(self, link: Destination, origin: str) -> Target | None:
        return target_to_store(self.resolver, link, origin)
