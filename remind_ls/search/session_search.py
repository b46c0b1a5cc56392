"""`session_search`: a search of messages and archived personal entries, with results in Reeboot's shape."""

from typing import TypedDict

from remind_ls.errors import UsageError
from remind_ls.personal import files
from remind_ls.personal.messages.places import names_of_this_workspace
from remind_ls.personal.messages.record import local_time
from remind_ls.personal.mount import SessionOrCaller, open_personal
from remind_ls.search.user_items import UserCandidates
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.query.parser import Query, parse_query
from remind_ls.syntax.query.snippets import snippet
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded


class MessageExcerpt(TypedDict):
    id: int
    conversation: str
    workspace: str | None
    """The root of the workspace in which it was said, if that is known."""
    role: str
    created_at: str
    excerpt: str
    """With each match in square brackets."""


class SessionSearchResult(TypedDict):
    results: list[MessageExcerpt]
    archived: list[str]
    """The matching entries that have left MEMORY.md or USER.md for want of room."""


@verb(group="personal", effect=Effect.READS, personal=True)
def session_search(
    session: SessionOrCaller, query: str, *, limit: int | None = None, here: bool = False
) -> SessionSearchResult:
    """Search past conversations from every workspace, and the archive of personal memory.

    `here` keeps to what was said in this workspace, in any worktree of its clone.
    """
    if not query.strip():
        raise UsageError("query is empty")
    limit = bounded(limit, 10, 100)
    with open_personal(session) as personal:
        parsed = parse_query(query, personal.workspace.settings.search.language)
        said_in = names_of_this_workspace(personal) if here else None
        notes = [] if here else [files.ARCHIVE]
        found = UserCandidates(personal, parsed, limit, notes=notes, messages=True, said_in=said_in).ranked()
    messages = [match.item.message for match in found if match.item.message]
    archived = [match.item.text for match in found if not match.item.message]
    return {"results": [_excerpt(message, parsed) for message in messages[:limit]], "archived": archived[:limit]}


def _excerpt(message: Message, query: Query) -> MessageExcerpt:
    return {
        "id": message.id,
        "conversation": message.conversation,
        "workspace": message.workspace or None,
        "role": message.role,
        "created_at": local_time(message.created_at),
        "excerpt": snippet(message.content, query, ellipsis="...").marked("[", "]"),
    }
