"""Personal memory over MCP."""

import json

from remind_ls.errors import RemindError
from remind_ls.personal import entries
from remind_ls.personal.mount import caller_in
from remind_ls.verbs.items import MESSAGE_PREFIX
from remind_ls.verbs.registry import find
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Prompt, Resource, Tool
from remind_ls.workspace.settings.schema import Settings
from remind_ls.workspace.workspace import Workspace

_BLOCK = "The user's personal memory: MEMORY.md and USER.md as they are now"
_LEAD = "The user's personal memory follows, as it was when you connected. remindb://context has it as it is now."


def _is_on(settings: Settings) -> bool:
    return all(settings.memory.enabled)


def _block(session: Session) -> str:
    return str(entries.context(session)["text"])


def _written(result: Json, _: Json) -> str:
    return f"{result['message']} It has {result['chars']}/{result['limit']} chars."


def _found(result: Json, _: Json) -> str:
    hits = (hit | {"id": f"{MESSAGE_PREFIX}{hit['id']}"} for hit in result["results"])
    results = [{key: value for key, value in hit.items() if value} for hit in hits]
    archived = {"archived": result["archived"]} if result["archived"] else {}
    return json.dumps({"results": results} | archived, ensure_ascii=False)


def _recorded(result: Json, _: Json) -> str:
    if result["id"] is None:
        return "Not recorded: the user has turned that off in this workspace."
    return f"Recorded in {result['conversation']}."


TOOLS = (
    Tool(
        "memory",
        "personal",
        "destroys",
        "Keep a short lasting note that is shown in every conversation. For requests to remember and firm corrections.",
        find("memory"),
        _written,
        {"target": "user: who they are and what they want. memory: your notes", "old_text": "Part of the entry"},
        offered=_is_on,
    ),
    Tool(
        "session_search",
        "personal",
        "reads",
        "Search past conversations, from every workspace or only here.",
        find("session_search"),
        _found,
    ),
    Tool(
        "record_message",
        "personal",
        "adds",
        "Keep a message, word for word, for session_search. Only if the user asks: hooks may do it already.",
        find("record_message"),
        _recorded,
    ),
)
RESOURCES = (Resource("remindb://context", _BLOCK, _block, "text/plain", _is_on),)
PROMPTS = (Prompt("context", _BLOCK, _block, _is_on),)


def instructions(workspace: Workspace) -> str:
    """Called on the server's main thread whenever a client connects, perhaps before the first compile."""
    try:
        block = entries.context(caller_in(workspace, is_agent=True))["text"]
    except RemindError:
        return "The user's personal memory cannot be read; `remind context` tells them why."
    return f"{_LEAD}\n\n{block}" if block else ""
