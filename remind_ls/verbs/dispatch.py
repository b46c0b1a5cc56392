"""Every verb by its public name, and the one way to call it."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from remind_ls.admin import backup, doctor, overview
from remind_ls.errors import RemindError
from remind_ls.history import rollback, timeline
from remind_ls.nodes import edges, fetch, pins, revisions, write
from remind_ls.notebook import check, notes
from remind_ls.search.search import search
from remind_ls.search.similar import similar
from remind_ls.store.connection import DamagedError
from remind_ls.verbs import memory_folder
from remind_ls.verbs.declaration import declaration_of
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.embeddings import embed_in_background
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.files.recovery import recover_interrupted_write
from remind_ls.workspace.service.loop import Chore
from remind_ls.workspace.workspace import Workspace

Verb = Callable[..., Any]

VERBS: dict[str, Verb] = {
    "search": search,
    "similar": similar,
    "nodeAt": fetch.node_at,
    "fetch": fetch.fetch,
    "fetchBatch": fetch.fetch_batch,
    "tree": fetch.tree,
    "related": edges.related,
    "relate": edges.relate,
    "unrelate": edges.unrelate,
    "pin": pins.pin,
    "unpin": pins.unpin,
    "keepWarm": pins.keep_warm,
    "summarize": write.summarize,
    "write": write.write,
    "forget": write.forget,
    "revisions": revisions.revisions,
    "accept": revisions.accept,
    "discard": revisions.discard,
    "delta": timeline.delta,
    "diff": timeline.diff,
    "history": timeline.history,
    "snapshots": timeline.snapshots,
    "rollback": rollback.rollback,
    "revert": rollback.revert,
    "check": check.check,
    "mv": notes.mv,
    "daily": notes.daily,
    "backlinks": notes.backlinks,
    "compile": overview.compile_notes,
    "stats": overview.stats,
    "doctor": doctor.doctor,
    "backup": backup.backup,
    "restore": backup.restore,
    "purge": overview.purge,
    "share": memory_folder.share,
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
        return cast(Json | None, verb(session, **arguments))
    except DamagedError as error:
        _prepare(workspace, verb)
        if all(VERBS[name] is not verb for name in _REPEATABLE):  # It may have changed a file already.
            raise RemindError(f"{error}. That is mended now, but this call may not have been carried out") from error
        return cast(Json | None, verb(session, **arguments))


def _prepare(workspace: Workspace, verb: Verb) -> None:
    is_another = workspace.check_database()
    workspace.reload_settings()
    workspace.tokens.fetch_in_background()
    recover_interrupted_write(workspace)
    declared = declaration_of(verb)
    if is_another or declared is None or declared.catches_up:
        catch_up(workspace)
    keep_up(workspace)
