"""Read changed files and store them as one snapshot, with a transaction for each batch."""

import gc
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice

from remind_ls.errors import RemindError
from remind_ls.store.nodes.files import FileRow
from remind_ls.store.nodes.new_notes import NewNote
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.compile.attribution import attribute
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.reader import ReadResult, read_note
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.compile.request import ReadRequest
from remind_ls.workspace.compile.result import CompileResult
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.dialects.dialect import Dialect, Site
from remind_ls.workspace.listener import Level
from remind_ls.workspace.memory.layout import subfolder_of
from remind_ls.workspace.workspace import Workspace

# Text that moves between the notes of one batch is recognised even if it was also edited.
_BATCH = 500
_MOST_BATCHES = 32


def takes_several_batches(changed: Collection[str]) -> bool:
    return len(changed) > _BATCH


def report_skipped(workspace: Workspace, readings: Iterable[ReadResult]) -> None:
    for reading in readings:
        if reading.problem:  # Nobody asked for the data beside their notes to be checked, so that gets no pop-up.
            level: Level = "log" if derived_format(reading.path) else "warning"
            workspace.report_once(level, [f"{reading.path} was skipped: {reading.problem}"])


class Batches:
    def __init__(
        self,
        workspace: Workspace,
        known: dict[str, FileRow],
        outcome: CompileResult,
        recorder: Recorder | None = None,
        *,
        words_later: bool = False,
    ) -> None:
        """Without a `recorder`, `attribute` makes one from the first paths that turn out to have changed."""
        self._workspace = workspace
        self._known = known
        self._outcome = outcome
        self._recorder = recorder
        self._words_later = words_later
        self._is_first = not workspace.store.history.head_id()
        self._estimates = self._only_adds = False

    def run(self, changed: list[str], removed: list[str], deadline: float | None) -> None:
        workspace = self._workspace
        compiled = {path for path in changed if path in self._known and self._known[path].hash is not None}
        changed.sort(key=lambda path: (path not in compiled, path))
        waiting = set(changed)
        gone = [ReadResult(path, missing=True) for path in removed]
        is_large = workspace.scan.large_compile is not None
        self._estimates = workspace.scan.counts_later and is_large
        # Then no text can have come from elsewhere, and each block is a new node.
        self._only_adds = self._is_first or (is_large and not (compiled or gone or workspace.store.nodes.any_removed()))
        orders = [self._order(path)._replace(rows_in=self._rows_in(path)) for path in changed]
        # Each batch rewrites most pages of the indexes on ids and hashes, so the batches must be few.
        size = max(_BATCH, len(changed) // _MOST_BATCHES)
        workspace.listener.progress(0, len(changed) or 1)
        try:
            with closing(read_notes(orders, workspace.settings.compile.max_parallelism)) as readings:
                while waiting or gone:
                    workspace.background.check_running()
                    if deadline is not None and workspace.clock.uptime() > deadline:
                        raise RemindError(
                            f"compile.wall_clock_timeout ran out with {len(waiting)} notes left; run it again"
                        )
                    self._write(gone + list(self._next_readings(readings, waiting, size)))
                    gone = []
                    if workspace.scan.large_compile:
                        gc.collect(0)
                    if waiting:
                        workspace.listener.progress(len(changed) - len(waiting), len(changed))
        finally:
            workspace.listener.progress(len(changed) or 1, len(changed) or 1)

    def _order(self, path: str) -> ReadRequest:
        workspace = self._workspace
        file = self._known.get(path)
        known_hash = file.hash if file and file.digest is not None and not file.problem else None
        prepare_with = "" if file and file.hash is not None else str(workspace.home)
        return workspace.read_request(path)._replace(
            known_hash=known_hash, prepare_with=prepare_with, estimate=self._estimates
        )

    def _rows_in(self, path: str) -> Dialect | None:
        """A note's dialect, if it can be stored without a look at anything else. A site cannot be sent to a worker."""
        workspace = self._workspace
        if (
            not self._only_adds
            or not is_note(path)
            or path.startswith(workspace.mount.name + "/")
            or subfolder_of(path)
        ):
            return None
        dialect = workspace.dialects.of(path)
        return None if isinstance(dialect, Site) or path in workspace.scan.kept else dialect

    def _next_readings(self, readings: Iterator[ReadResult], waiting: set[str], size: int) -> Iterator[ReadResult]:
        drafts = self._workspace.buffers.drafts
        for path in waiting & drafts.keys():  # Open notes jump the queue.
            waiting.remove(path)
            yield read_note(self._order(path), (drafts[path].text, drafts[path].note))
        for reading in islice(readings, size if waiting else 0):
            if reading.path in waiting:
                waiting.remove(reading.path)
                yield reading

    def _write(self, batch: list[ReadResult]) -> None:
        workspace, store = self._workspace, self._workspace.store
        batch = [self._or_empty(reading) for reading in self._without_doubtful_rows(batch)]
        news = [reading for reading in batch if reading.note or reading.missing or reading.rows]
        malformed = [reading for reading in batch if reading.data is not None and not reading.note]
        if any(reading.note and not reading.prepared for reading in news):
            workspace.tokens.load()
        if news or malformed:
            self._recorder = self._recorder or attribute(workspace, [reading.path for reading in news + malformed])
        # If a power cut undoes this, the files are simply found changed again.
        with store.writing(durable=False):
            if self._words_later:
                store.words.postpone()
            # In their order, since the links that were stored last tell the workspace's style.
            for has_rows, run in groupby(news, lambda reading: reading.rows is not None):
                if has_rows:
                    self._insert([self._new_note(reading) for reading in run])
                else:
                    commit(workspace, [self._state(reading) for reading in run], self._recorder)
            if not self._is_first and any(reading.rows for reading in news):
                store.relations.mark_all_stale()  # The new names may answer links that were resolved before.
            for reading in malformed:
                self._record_bytes(reading)
            for reading in batch:
                if not (reading.missing or reading.rows):
                    store.files.set_read(reading.path, reading.stamp, reading.problem, reading.mode)
                if reading.times and not reading.rows:
                    store.properties.set_times(reading.path, *reading.times)
        self._outcome.read += len(news)
        self._outcome.snapshot_id = (self._recorder.made if self._recorder else None) or self._outcome.snapshot_id
        report_skipped(workspace, batch)

    def _state(self, reading: ReadResult) -> FileState:
        hints = self._workspace.buffers.hints(reading.path, reading.note) if reading.note else ()
        edited = bool(self._recorder and self._recorder.is_save)
        return FileState(reading.path, reading.note, reading.data, hints, edited, reading.prepared)

    def _insert(self, notes: list[NewNote]) -> None:
        assert self._recorder
        self._workspace.store.new_notes.add(notes, self._recorder.snapshot(), self._recorder.now)

    def _without_doubtful_rows(self, batch: list[ReadResult]) -> list[ReadResult]:
        """Read a note again if its ids may have been used, shown or promised, or if its save warms it."""
        workspace = self._workspace
        if not self._only_adds:
            return batch
        is_save = self._recorder and self._recorder.is_save
        doubts_all = is_save or workspace.buffers.expects_any() or workspace.store.nodes.any_removed()
        doubtful = set(workspace.buffers.drafts)
        if not self._is_first:
            doubtful |= workspace.store.new_notes.not_new({one.path: one.rows for one in batch if one.rows})
        return [
            read_note(self._order(reading.path))
            if reading.rows and (doubts_all or reading.path in doubtful)
            else reading
            for reading in batch
        ]

    def _new_note(self, reading: ReadResult) -> NewNote:
        path, rows, seeds = reading.path, reading.rows, self._workspace.config.seeds
        assert reading.times and rows
        return NewNote(
            path, reading.stamp, reading.mode, *reading.times, seeds.starting_heat(path), seeds.pinned(path), rows
        )

    def _or_empty(self, reading: ReadResult) -> ReadResult:
        """A malformed file that has no good nodes to keep is compiled as one with none."""
        file = self._known.get(reading.path)
        is_new = file is None or file.hash is None
        return reading._replace(note=Note([], [])) if is_new and reading.data and not reading.note else reading

    def _record_bytes(self, reading: ReadResult) -> None:
        """A malformed file keeps its last good nodes. History has its bytes, so a rollback can mend it."""
        store = self._workspace.store
        file = store.files.get(reading.path)
        outline = store.files.outline(reading.path)
        assert file and self._recorder and reading.data is not None
        new_hash = content_hash(reading.data)
        if file.hash != new_hash:
            store.versions.add(file.id, self._recorder.snapshot(), reading.data)
            store.files.set_compiled(file.id, new_hash, file.digest or 0, file.top_id, outline or Note([], []).outline)
