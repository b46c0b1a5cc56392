"""Consolidate the messages of every workspace."""

from functools import partial

from remind_ls.episodes.conversations.inferred import keep_in_project
from remind_ls.errors import ConflictError
from remind_ls.personal.consolidation.run import PersonalConsolidation, consolidate, only_run
from remind_ls.personal.mount import PersonalMount, SessionOrCaller, open_personal
from remind_ls.verbs.declaration import Effect, verb


@verb(group="personal", effect=Effect.WRITES_FILES, slow=True, personal=True)
def consolidate_memory(session: SessionOrCaller) -> PersonalConsolidation:
    """Read the messages since the last run, and keep standing instructions, corrections and recurring facts.

    What was said in one project only becomes an episode of that project.
    """
    with open_personal(session) as personal, only_run(personal) as is_mine:
        personal.policy.require_enabled()
        if not is_mine:
            raise ConflictError("another process is consolidating personal memory; `events` will show its result")
        return consolidate_messages(personal, scheduled=False)


def consolidate_messages(personal: PersonalMount, *, scheduled: bool) -> PersonalConsolidation:
    """Call within `only_run`."""
    return consolidate(personal, partial(keep_in_project, personal.caller), scheduled=scheduled)
