"""Run a tool or read a resource for an agent, on the workspace's thread."""

import json
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.mcp import core, notices
from remind_ls.mcp.clients import ConnectedClient
from remind_ls.mcp.pages import Pages, shortened
from remind_ls.text.lines import well_formed
from remind_ls.verbs import dispatch
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import CONTINUATION, Tool
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

T = TypeVar("T")

_LEAST_BUDGET_FOR_A_NOTICE = 300
_AS_TOOLS = {
    "`history`": "MemoryHistory",
    "`discard`": "the user's discard",
    "`purge`": "the user's purge",
    "`restore-episode`": "restore_episode",
    "`restore-concept`": "restore_concept",
    "`inspect --episodes`": "inspect with show_episodes",
    "`tasks`": "list_tasks",
    "`plans`": "list_plans",
    "`specs`": "list_specs",
    "`deleted`": "list_deleted",
}
"""What an agent calls the shell commands that a message may recommend."""
_AS_CORE_TOOLS = {command: f"the user's {command}" for command in _AS_TOOLS} | {"`tasks`": "list_tasks"}
_ADVICE = {
    "no-node": "get an id from MemorySearch or MemoryTree",
    "no-file": "give a path from the root, as MemoryTree shows them",
    "apply-not-allowed": "call it without apply to leave a revision",
    "unsaved-elsewhere": "ask the user to, then try again",
    "too-large": "write it in parts",
    "empty-text": "give the text, or use MemoryForget to remove a block",
    "outside-workspace": "give a path inside it",
}
"""What an agent can do about an error, by its code."""
_CORE_ADVICE = _ADVICE | {
    "no-node": "get an id from search",
    "no-file": "give a path from the root, as search shows them",
    "empty-text": "give the text, or use forget to remove an item",
}


def call_tool(
    workspace: Workspace,
    connection: ConnectedClient,
    pages: Pages,
    tool: Tool,
    given: Json,
    offered: Collection[str],
    *,
    with_notice: bool,
) -> str:
    budget = given.get("budget")
    if with_notice and not (isinstance(budget, int | float) and 0 < budget < _LEAST_BUDGET_FOR_A_NOTICE):
        connection.unsent_notices = connection.unsent_notices or notices.cold_nodes(workspace, connection.author)
    else:
        with_notice = False
    started = workspace.clock.uptime()
    author = workspace.author
    fields = {"tool": tool.name}
    workspace.author = connection.author
    try:
        postscript = notices.as_postscript(connection.unsent_notices) if with_notice else ""
        asked = json.dumps(given, ensure_ascii=False)
        is_core = tool.group == core.GROUP
        text = _guarded(
            workspace, asked, lambda: _one_part(workspace, pages, tool, given, offered, postscript), is_core=is_core
        )
    except RemindError as error:
        fields["error"] = type(error).__name__  # Its message may repeat an argument.
        raise
    finally:
        workspace.author = author
        elapsed = round((workspace.clock.uptime() - started) * 1000)
        logger.debug("tool call", extra={"connection": connection.id, "fields": fields | {"elapsed_ms": elapsed}})
    connection.unsent_notices = [] if with_notice else connection.unsent_notices
    return text


def _one_part(
    workspace: Workspace, pages: Pages, tool: Tool, given: Json, offered: Collection[str], postscript: str
) -> str:
    continuation = given.get(CONTINUATION)
    if continuation:
        return pages.next(str(continuation), given.get("budget"), postscript)
    # The verb leaves room for the postscript in its budget, but it goes with the first part.
    text = tool.call(workspace, given, offered, postscript=postscript).removesuffix(postscript)
    return pages.first(well_formed(text), given.get("budget"), postscript)


def read(workspace: Workspace, uri: str, reader: Callable[..., object], variables: Json) -> str:
    """A resource is read as a verb is called, with the variables of its URI as the arguments."""
    verb = Verb(uri, reader, "admin", Effect.READS)
    result = _guarded(workspace, uri, lambda: dispatch.call(Session(workspace, for_agent=True), verb, variables))
    return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)


def _guarded(workspace: Workspace, asked: str, job: Callable[[], T], *, is_core: bool = False) -> T:
    """Every failure becomes an error that names no private note and says what to do."""
    try:
        return job()
    except RemindError as error:
        message = str(error)
        names, advice = (_AS_CORE_TOOLS, _CORE_ADVICE) if is_core else (_AS_TOOLS, _ADVICE)
        for ours, theirs in names.items():
            message = message.replace(ours, theirs)
        if error.code and error.code in advice:
            message += f"; {advice[error.code]}"
        with suppress(RemindError):  # Then this is the screen's own refusal.
            message = Screen(workspace, guarded=True).message(message, known=asked)
        kind = next((known for known in (UsageError, NotFoundError) if isinstance(error, known)), RemindError)
        raise kind(shortened(message), code=error.code) from None
    except Exception as error:
        logger.exception("A call failed")
        raise RemindError(
            f"internal error ({type(error).__name__}); tell the user, who can see the server's log"
        ) from None
