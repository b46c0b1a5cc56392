"""Bring the store up to date with the files on disk."""

from collections.abc import Collection

from remind_ls.store.connection import ONE_PASS_CACHE_KB
from remind_ls.workspace.compile.changes import find_changes
from remind_ls.workspace.compile.overrides import refresh_overrides
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.compile.result import CompileResult
from remind_ls.workspace.links.relations import resolve_stale
from remind_ls.workspace.workspace import Workspace

_RECOUNTED = 1000
_INDEXED = 4000


def catch_up(
    workspace: Workspace,
    paths: Collection[str] | None = None,
    recorder: Recorder | None = None,
    *,
    deadline: float | None = None,
    words_later: bool = False,
) -> CompileResult:
    """Compile what changed, everywhere or at these paths.

    With `words_later`, a large compile leaves the search index behind, for `index_words`.
    """
    with workspace.compiling():
        changes = find_changes(workspace, paths)
        outcome = CompileResult(problems=changes.listing.problems, declined=changes.listing.declined)
        if changes.added or changes.changed or changes.removed:
            from remind_ls.workspace.compile.storing import store_changes  # Most commands find nothing changed.

            store_changes(workspace, changes, outcome, recorder, deadline=deadline, words_later=words_later)
        else:
            if changes.is_whole:
                workspace.scan.finish_listing(())
            resolve_stale(workspace.store, workspace.dialects)
        if not workspace.scan.counts_later:  # An editor's service knows which of its jobs search.
            finish_words(workspace)
        while not workspace.scan.counts_later and recount_tokens(workspace):
            workspace.background.check_running()
    return outcome


def index_words(workspace: Workspace) -> bool:
    """Index some of the words that a compile, in any process, has left for later. False if there are none."""
    store = workspace.store
    is_due = store.words.any_waiting()
    if is_due:
        with store.with_cache(ONE_PASS_CACHE_KB), store.writing(durable=False):
            store.words.index_waiting(_INDEXED)
    return is_due


def finish_words(workspace: Workspace) -> None:
    while index_words(workspace):
        workspace.background.check_running()


def recount_tokens(workspace: Workspace) -> bool:
    """Replace some estimates, if the vocabulary is here. The text is the same, so there is no snapshot."""
    store, tokens = workspace.store, workspace.tokens
    is_due = tokens.available and bool(store.nodes.estimated(1)) and tokens.load()
    if is_due:
        with store.with_cache(ONE_PASS_CACHE_KB), store.writing(durable=False):
            store.nodes.set_tokens([(key, tokens.count(text)) for key, text in store.nodes.estimated(_RECOUNTED)])
            revised = store.nodes.by_ids(revision.node_id for revision in store.revisions.open())
            refresh_overrides(store, tokens, {node.path: node.file_id for node in revised.values()})
    return is_due
