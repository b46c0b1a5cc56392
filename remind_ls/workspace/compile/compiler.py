"""Bring the store up to date with the files on disk."""

import gc
import threading
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from remind_ls.errors import RemindError
from remind_ls.store.nodes.files import FileRow
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.overrides import refresh_overrides
from remind_ls.workspace.compile.reader import ReadRequest, ReadResult, read_note
from remind_ls.workspace.compile.recorder import FIRST_COMPILE, OUTSIDE, Recorder
from remind_ls.workspace.compile.workers import read_notes
from remind_ls.workspace.links.relations import register_files, resolve_stale
from remind_ls.workspace.listener import Level, ScanProblem
from remind_ls.workspace.memory.sharing import take_in_edits
from remind_ls.workspace.scan.scanner import Listing, Scanner
from remind_ls.workspace.workspace import Workspace

# Raise this when the same bytes would compile differently, and every note is compiled again.
COMPILER_VERSION = 3
# Text that moves between the notes of one batch is recognised even if it was also edited.
_BATCH = 500
_MOST_BATCHES = 32
_CACHE_KB_PER_NOTE = 2
_RECOUNTED = 1000


@dataclass
class CompileResult:
    snapshot_id: int | None = None
    read: int = 0
    problems: list[ScanProblem] = field(default_factory=list)
    declined: dict[str, str] = field(default_factory=dict)
    """The files in other formats that are known by name only, each with the reason."""


def catch_up(
    workspace: Workspace,
    paths: Collection[str] | None = None,
    recorder: Recorder | None = None,
    *,
    deadline: float | None = None,
) -> CompileResult:
    """Compile what changed, everywhere or at these paths."""
    with workspace.compiling():
        store = workspace.store
        workspace.find_sites()
        _check_compiler(workspace)
        # Until the rules are on record, a look at some paths could not tell what is new.
        paths = paths if store.get("rules") is not None else None
        workspace.report_once("warning", take_in_edits(workspace.mount, paths))
        listing, known = _look(workspace, paths)
        if workspace.find_sites(listing.markers, are_all=paths is None):
            _check_compiler(workspace)
            listing, known = _look(workspace, paths)
        workspace.scan.record_aliases(workspace.store)
        unlisted = (path for path in known if path not in listing.files)
        gone = [path for path in unlisted if not path.startswith(tuple(listing.unreadable))]
        added = sorted(listing.files.keys() - known.keys())
        attachments_gone = [path for path in gone if not is_note(path) and known[path].hash is None]
        unread = [path for path, file in known.items() if _is_unread(file)]
        rules = {str(content_hash(rule)) for rule in listing.rules}
        recorded = set((store.get("rules") or "").split())
        # A look at some paths meets only the rules on the way to them.
        rules_differ = rules != recorded if paths is None else bool(added and rules - recorded)
        if added or attachments_gone or rules_differ:
            with store.writing():
                register_files(store, workspace.dialects, added, attachments_gone)
                if rules_differ:
                    store.files.set_unseen(added, store.history.head_id())
                if rules_differ and paths is None:
                    store.set("rules", " ".join(sorted(rules)))
        if paths is None:
            workspace.scan.listed.set()
        workspace.report_passed_over(listing.problems)

        changed = [
            path
            for path, stamp in listing.files.items()
            if listing.compiles(path) and not (stamp and path in known and known[path].stamp == stamp)
        ]
        # A file that is no longer to be compiled leaves as an ignored one does, and returns as an attachment.
        demoted = [
            path
            for path in listing.files
            if path in known and (known[path].hash is not None or known[path].problem) and not listing.compiles(path)
        ]
        removed = [path for path in gone if is_note(path) or known[path].hash is not None] + demoted
        outcome = CompileResult(problems=listing.problems, declined=listing.declined)
        late = set(unread).intersection(changed)
        # A file that an interrupted write has made is known not to have been there before.
        late = late and late - {write.path for write in store.writes.pending() if write.before_hash is None}
        if late:
            with store.writing(durable=False):
                store.files.set_unseen(late, store.history.head_id())
        if changed and recorder is None and store.history.head_id():
            # Each editor's save is its own snapshot, whoever notices it first.
            saved = {*workspace.leases.of_others(), *workspace.leases.held}.intersection(changed)
            for path in sorted(saved):
                _Compile(workspace, known, None, outcome).run([path], [], deadline)
            changed = [path for path in changed if path not in saved]
        if store.history.head_id() and (recorder is None or paths is None):
            # Other worktrees write here. Undoing a change to the notes must not take their work along.
            covers = workspace.mount.covers
            if any(map(covers, changed + removed)) and (recorder or not all(map(covers, changed + removed))):
                memory = _Compile(workspace, known, None, outcome)
                memory.run(list(filter(covers, changed)), list(filter(covers, removed)), deadline)
                changed = list(filterfalse(covers, changed))
                removed = list(filterfalse(covers, removed))
        with _large_compile(workspace) if len(changed) > _BATCH else nullcontext():
            if changed or removed:
                _Compile(workspace, known, recorder, outcome).run(changed, removed, deadline)
            returning = demoted + [path for path in added if path in listing.declined]
            if returning:
                with store.writing():
                    register_files(store, workspace.dialects, demoted, ())
                    for path in returning:
                        store.files.set_attachment(path)
            resolve_stale(store, workspace.dialects)
        while not workspace.scan.counts_later and recount_tokens(workspace):
            workspace.background.check_running()
    return outcome


def _is_unread(file: FileRow) -> bool:
    """Whether history has no bytes of a known file. One that is too large or binary is stored with the hash of none."""
    return file.hash is None or (bool(file.problem) and file.hash == content_hash(b""))


@contextmanager
def _large_compile(workspace: Workspace) -> Iterator[None]:
    # Within a batch, the collector would stop every thread to walk over nodes that are all still needed.
    collects = gc.isenabled()
    workspace.scan.large_compile = threading.current_thread()
    gc.disable()
    try:
        workspace.listener.names_settled()
        yield
        workspace.listener.names_settled()
    finally:
        workspace.scan.large_compile = None
        if collects:
            gc.enable()


def recount_tokens(workspace: Workspace) -> bool:
    """Replace some estimates, if the vocabulary is here. The text is the same, so there is no snapshot."""
    store, tokens = workspace.store, workspace.tokens
    is_due = tokens.available and bool(store.nodes.estimated(1)) and tokens.load()
    if is_due:
        with store.writing(durable=False):
            store.nodes.set_tokens([(key, tokens.count(text)) for key, text in store.nodes.estimated(_RECOUNTED)])
            revised = store.nodes.by_ids(revision.node_id for revision in store.revisions.open())
            refresh_overrides(store, tokens, {node.path: node.file_id for node in revised.values()})
    return is_due


def _check_compiler(workspace: Workspace) -> None:
    store = workspace.store
    limit = workspace.settings.compile.max_file_size
    wanted = {
        "root": str(workspace.root.path),
        "compiler": f"{COMPILER_VERSION} {workspace.dialects.key} {sorted(workspace.scan.kept)} {limit}",
    }
    if any(store.get(key) != value for key, value in wanted.items()):
        with store.writing():
            store.files.require_compile()
            attachments = [path for path, file in store.files.present().items() if file.hash is None]
            register_files(store, workspace.dialects, attachments, ())  # On a site they have routes.
            store.relations.mark_all_stale()
            for key, value in wanted.items():
                store.set(key, value)


def _look(workspace: Workspace, paths: Collection[str] | None) -> tuple[Listing, dict[str, FileRow]]:
    """What is on disk, and what the store believes is."""
    follow = workspace.settings.compile.follow_symlinks
    scanner = Scanner(
        workspace.mount, workspace.config.ignore, follow_symlinks=follow, formats=workspace.settings.formats
    )
    files = workspace.store.files
    if paths is None or not workspace.root.path.is_dir():
        listing = scanner.everything()
        scanner.add_kept(workspace.scan.kept)
        workspace.scan.folders = set(listing.folders)
        workspace.scan.aliases = listing.aliases
        return listing, files.present()
    paths = {*paths, *(alias for alias, real in workspace.scan.aliases.items() if real in paths)}
    paths |= {workspace.scan.aliases[path] for path in paths if path in workspace.scan.aliases}
    listing = scanner.only(paths)
    scanner.add_kept(kept for kept in workspace.scan.kept if any(f"{kept}/".startswith(f"{path}/") for path in paths))
    workspace.scan.aliases |= listing.aliases
    replaced = tuple(path + "/" for path in paths if path + "/" in workspace.scan.folders)
    if replaced:
        workspace.scan.folders = {folder for folder in workspace.scan.folders if not folder.startswith(replaced)}
    if listing.folders:
        workspace.scan.folders = workspace.scan.folders | set(listing.folders)
    return listing, {name: row for path in paths for name, row in files.under(path).items()}


class _Compile:
    def __init__(
        self, workspace: Workspace, known: dict[str, FileRow], recorder: Recorder | None, outcome: CompileResult
    ) -> None:
        self._workspace = workspace
        self._known = known
        self._recorder = recorder
        self._outcome = outcome
        self._is_first = not workspace.store.history.head_id()

    def run(self, changed: list[str], removed: list[str], deadline: float | None) -> None:
        workspace = self._workspace
        compiled = {path for path in changed if path in self._known and self._known[path].hash is not None}
        changed.sort(key=lambda path: (path not in compiled, path))
        waiting = set(changed)
        gone = [ReadResult(path, missing=True) for path in removed]
        estimate = workspace.scan.counts_later and workspace.scan.large_compile is not None
        orders = [self._order(path)._replace(estimate=estimate) for path in changed]
        # Each batch rewrites most pages of the indexes on ids and hashes, so those must be few and stay in memory.
        size = max(_BATCH, len(changed) // _MOST_BATCHES)
        workspace.store.set_cache(len(changed) * _CACHE_KB_PER_NOTE)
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
            workspace.store.set_cache()
            workspace.listener.progress(len(changed) or 1, len(changed) or 1)

    def _order(self, path: str) -> ReadRequest:
        workspace = self._workspace
        file = self._known.get(path)
        known_hash = file.hash if file and file.digest is not None and not file.problem else None
        prepare_with = "" if file and file.hash is not None else str(workspace.home)
        return workspace.read_request(path)._replace(known_hash=known_hash, prepare_with=prepare_with)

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
        batch = [self._or_empty(reading) for reading in batch]
        news = [reading for reading in batch if reading.note or reading.missing]
        malformed = [reading for reading in batch if reading.data is not None and not reading.note]
        if any(reading.note and not reading.prepared for reading in news):
            workspace.tokens.load()
        if news or malformed:
            self._recorder = self._recorder or self._attribute([reading.path for reading in news + malformed])
        edited = bool(self._recorder and self._recorder.is_save)
        entries = []
        for reading in news:
            hints = workspace.buffers.hints(reading.path, reading.note) if reading.note else ()
            entries.append(FileState(reading.path, reading.note, reading.data, hints, edited, reading.prepared))
        # If a power cut undoes this, the files are simply found changed again.
        with store.writing(durable=False):
            if entries:
                commit(workspace, entries, self._recorder)
            for reading in malformed:
                self._record_bytes(reading)
            for reading in batch:
                if not reading.missing:
                    store.files.set_read(reading.path, reading.stamp, reading.problem, reading.mode)
        self._outcome.read += len(news)
        self._outcome.snapshot_id = (self._recorder.made if self._recorder else None) or self._outcome.snapshot_id
        for reading in batch:
            if reading.problem:  # Nobody asked for the data beside their notes to be checked, so that gets no pop-up.
                level: Level = "log" if derived_format(reading.path) else "warning"
                workspace.report_once(level, [f"{reading.path} was skipped: {reading.problem}"])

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

    def _attribute(self, paths: list[str]) -> Recorder:
        """Whose change this is. A file that an editor held unsaved text for was saved by that editor."""
        workspace = self._workspace
        if self._is_first:
            return Recorder(workspace, FIRST_COMPILE)
        if len(paths) == 1 and (lease := workspace.leases.of_others().get(paths[0])):
            return Recorder(workspace, f"save {paths[0]}", lease.author, save=True)
        draft = workspace.buffers.drafts.get(paths[0]) if len(paths) == 1 else None
        # A verb's edit may be saved before a lease is taken for it.
        was_edited = draft and (draft.path in workspace.leases.held or draft.path in workspace.buffers.save_messages)
        if draft and was_edited and not workspace.leases.is_unsaved(draft, look_again=True):
            return save_recorder(workspace, draft.path)
        return Recorder(workspace, f"change to {paths[0]}" if len(paths) == 1 else "changes to several files", OUTSIDE)


def save_recorder(workspace: Workspace, path: str) -> Recorder:
    return Recorder(workspace, workspace.buffers.save_messages.pop(path, f"save {path}"), save=True)
