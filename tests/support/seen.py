"""What an agent can learn of a workspace, asked in this process through the sessions that the MCP server uses."""

import json
from contextlib import closing, suppress

from remind_ls import Memory, RemindError
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session


def as_agent(workspace, verb, **arguments):
    workspace.reload_settings()
    return dispatch.call(Session(workspace, for_agent=True), registry.find(verb), arguments)


def seen_in(workspace, query="hush shared"):
    """The tree, a search, every node and all of history, as one text in lower case."""
    head = as_agent(workspace, "compile")["snapshot_id"]
    calls = [("tree", {}), ("search", {"query": query}), ("delta", {}), ("snapshots", {})]
    calls += [("fetch", {"anchor": node.id}) for node in workspace.store.nodes.live()]
    calls += [("diff", {"from_snapshot_id": number - 1, "to_snapshot_id": number}) for number in range(1, head + 1)]
    replies = []
    for verb, arguments in calls:
        with suppress(RemindError if verb == "fetch" else ()):
            replies.append(as_agent(workspace, verb, **arguments))
    return json.dumps(replies, ensure_ascii=False).lower()


def seen(vault):
    return seen_in(vault.workspace)


def seen_from(root):
    """By an agent that has just started with this root."""
    with closing(Memory(root)) as memory:
        return seen_in(memory._session.workspace)
