"""Every verb by its public name, and the one way to call it."""

from collections.abc import Callable, Mapping

from remind_ls.errors import RemindError
from remind_ls.memory import (
    arranging,
    backing_up,
    checking,
    doctoring,
    fetching,
    overview,
    own_folder,
    pinning,
    relating,
    restoring,
    revising,
    timeline,
    writing,
)
from remind_ls.memory.arguments import checked
from remind_ls.memory.searching import search
from remind_ls.memory.session import Json, Session
from remind_ls.memory.suggesting import similar
from remind_ls.store.connection import DamagedError
from remind_ls.workspace.compiling import catch_up
from remind_ls.workspace.embedding import embed_in_background
from remind_ls.workspace.recovery import recover_interrupted_write
from remind_ls.workspace.service import Chore
from remind_ls.workspace.upkeep import keep_up
from remind_ls.workspace.workspace import Workspace

Verb = Callable[..., Json | None]

VERBS: dict[str, Verb] = {
    "search": search,
    "similar": similar,
    "nodeAt": fetching.node_at,
    "fetch": fetching.fetch,
    "fetchBatch": fetching.fetch_batch,
    "tree": fetching.tree,
    "related": relating.related,
    "relate": relating.relate,
    "unrelate": relating.unrelate,
    "pin": pinning.pin,
    "unpin": pinning.unpin,
    "keepWarm": pinning.keep_warm,
    "summarize": writing.summarize,
    "write": writing.write,
    "forget": writing.forget,
    "revisions": revising.revisions,
    "accept": revising.accept,
    "discard": revising.discard,
    "delta": timeline.delta,
    "diff": timeline.diff,
    "history": timeline.history,
    "snapshots": timeline.snapshots,
    "rollback": restoring.rollback,
    "revert": restoring.revert,
    "check": checking.check,
    "mv": arranging.mv,
    "daily": arranging.daily,
    "backlinks": arranging.backlinks,
    "compile": overview.compile_notes,
    "stats": overview.stats,
    "doctor": doctoring.doctor,
    "backup": backing_up.backup,
    "restore": backing_up.restore,
    "purge": overview.purge,
    "share": own_folder.share,
}
READ_ONLY = frozenset(
    {
        "nodeAt",
        "tree",
        "revisions",
        "delta",
        "diff",
        "history",
        "snapshots",
        "check",
        "backlinks",
        "stats",
        "doctor",
        "similar",
    }
)
"""These change nothing, not even heat."""

_REPEATABLE = READ_ONLY | {"search", "fetch", "fetchBatch", "related", "compile"}
CHORES: tuple[Chore, ...] = (embed_in_background,)


def call_once(session: Session, verb: Verb, given: Mapping[str, object]) -> Json | None:
    """Call a verb where no server keeps the index current: catch up first, unless it `catches_up_itself`."""
    arguments = checked(verb, given)
    workspace = session.workspace
    try:
        _prepare(workspace, verb)
    except DamagedError:
        _prepare(workspace, verb)
    try:
        return verb(session, **arguments)
    except DamagedError as error:
        _prepare(workspace, verb)
        if all(VERBS[name] is not verb for name in _REPEATABLE):  # It may have changed a file already.
            raise RemindError(f"{error}. That is mended now, but this call may not have been carried out") from error
        return verb(session, **arguments)


def _prepare(workspace: Workspace, verb: Verb) -> None:
    is_another = workspace.check_database()
    workspace.reload_settings()
    workspace.tokens.fetch_in_background()
    recover_interrupted_write(workspace)
    if is_another or not getattr(verb, "catches_up_itself", verb is overview.compile_notes):
        catch_up(workspace)
    keep_up(workspace)
