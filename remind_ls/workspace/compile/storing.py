"""Store the files that have changed, with a snapshot for each author."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import filterfalse

from remind_ls.store.connection import ONE_PASS_CACHE_KB
from remind_ls.workspace.compile.batches import Batches, takes_several_batches
from remind_ls.workspace.compile.changes import FileChanges
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.compile.result import CompileResult
from remind_ls.workspace.links.relations import register_files, resolve_stale
from remind_ls.workspace.workspace import Workspace

# Enough for the indexes on ids and hashes. The other pages are written or read once.
_CACHE_KB_PER_NOTE = 1


def store_changes(
    workspace: Workspace,
    changes: FileChanges,
    outcome: CompileResult,
    recorder: Recorder | None,
    *,
    deadline: float | None,
    words_later: bool,
) -> None:
    """Also resolves their links. Call while `compiling`."""
    store = workspace.store
    listing, known, is_whole, added, changed, removed, demoted = changes
    if is_whole:
        workspace.scan.finish_listing(changed if takes_several_batches(changed) and not removed else ())
    batches = partial(Batches, workspace, known, outcome)
    if changed and recorder is None and store.history.head_id():
        # Each editor's save is its own snapshot, whoever notices it first.
        saved = {*workspace.leases.of_others(), *workspace.leases.held}.intersection(changed)
        for path in sorted(saved):
            batches().run([path], [], deadline)
        changed = [path for path in changed if path not in saved]
    if store.history.head_id() and (recorder is None or is_whole):
        # Other worktrees write here. Undoing a change to the notes must not take their work along.
        covers = workspace.mount.covers
        if any(map(covers, changed + removed)) and (recorder or not all(map(covers, changed + removed))):
            batches().run(list(filter(covers, changed)), list(filter(covers, removed)), deadline)
            changed = list(filterfalse(covers, changed))
            removed = list(filterfalse(covers, removed))
    is_large = takes_several_batches(changed)
    with _large_compile(workspace, len(changed)) if is_large else nullcontext():
        if changed or removed:
            batches(recorder, words_later=words_later and is_large).run(changed, removed, deadline)
        returning = demoted + [path for path in added if path in listing.declined]
        if returning:
            with store.writing():
                register_files(store, workspace.dialects, demoted, ())
                for path in returning:
                    store.files.set_attachment(path)
        resolve_stale(store, workspace.dialects)


@contextmanager
def _large_compile(workspace: Workspace, notes: int) -> Iterator[None]:
    # Within a batch, the collector would stop every thread to walk over nodes that are all still needed.
    collects = gc.isenabled()
    workspace.scan.large_compile = threading.current_thread()
    gc.disable()
    try:
        workspace.listener.names_settled()
        with workspace.store.with_cache(max(notes * _CACHE_KB_PER_NOTE, ONE_PASS_CACHE_KB)):
            yield
        workspace.listener.names_settled()
    finally:
        workspace.scan.large_compile, workspace.scan.waiting = None, ()
        if collects:
            gc.enable()
