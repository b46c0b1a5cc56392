"""The one way to call a verb, for every front end."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from remind_ls.errors import RemindError
from remind_ls.store.connection import DamagedError
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.privacy import screened
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up, finish_words
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.workspace import Workspace


def call(session: Session, verb: Verb, given: Mapping[str, object]) -> Any:
    """Check the arguments, catch up on changed files, run the verb, and keep from an agent what is private."""
    arguments = checked(verb.function, given)
    return screened(session, verb, arguments, lambda: _call_with_repair(session, verb, arguments))


def _call_with_repair(session: Session, verb: Verb, arguments: Mapping[str, object]) -> Any:
    """A database that turns out to be damaged is rebuilt, and the call is repeated where that is safe."""
    workspace = session.workspace
    if not workspace.background.is_served:  # A server keeps up by itself.
        try:
            _prepare(workspace, verb)
        except DamagedError:
            _prepare(workspace, verb)
    try:
        if workspace.background.is_served and session.screen.guarded and verb.catches_up:
            catch_up(workspace)  # The watcher reports a moment late, and a note may just have been made private.
        return _run(session, verb, arguments)
    except DamagedError as error:
        if workspace.background.is_side_thread():  # The server's own thread may be using the database, and mends it.
            raise
        _prepare(workspace, verb)
        workspace.listener.changed()
        if not verb.repeatable:  # It may have changed a file already.
            raise RemindError(f"{error}. That is mended now, but this call may not have been carried out") from error
        return _run(session, verb, arguments)


def _prepare(workspace: Workspace, verb: Verb) -> None:
    was_replaced = workspace.check_database()
    workspace.reload_settings()
    workspace.tokens.fetch_in_background()
    if workspace.store.writes.pending():  # Otherwise a verb that only reads need not load what writes files.
        from remind_ls.workspace.files.recovery import recover_interrupted_write

        recover_interrupted_write(workspace)
    if was_replaced or verb.catches_up:
        catch_up(workspace)
    finish_words(workspace)
    keep_up(workspace)


def _run(session: Session, verb: Verb, arguments: Mapping[str, object]) -> Any:
    needs_lock = verb.effect is Effect.WRITES_FILES and not verb.locks_itself and not arguments.get("dry_run")
    function = verb.wrapper(verb.function) if verb.wrapper else verb.function
    with session.workspace.exclusive() if needs_lock else nullcontext():
        return function(session, **arguments)
