"""Tell an agent which nodes have gone cold, once."""

from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.service.ticker import newly_cold
from remind_ls.workspace.workspace import Workspace

_NAMED_IN_A_RESULT = 3


def cold_nodes(workspace: Workspace, author: str) -> list[Json]:
    """Those that this agent has not heard of. Asking counts as hearing."""
    screen = Session(workspace, for_agent=True).screen
    clock = workspace.store.heat.clock()
    return [
        {
            "id": node.id,
            "label": node.shown_label,
            "file": node.path,
            "temperature": round(node.temperature(clock), 4),
            "tokens": node.tokens,
        }
        for node in screen.nodes(newly_cold(workspace, author, screen.hidden_file_ids()))
    ]


def as_notification(nodes: list[Json]) -> Json:
    return {
        "message": "Cold nodes detected; consider summarizing via MemorySummarize",
        "suggested_action": "MemorySummarize",
        "nodes": nodes,
    }


def as_postscript(nodes: list[Json]) -> str:
    """For a protocol without notifications. It names the largest, where a summary saves most."""
    if not nodes:
        return ""
    largest = sorted(nodes, key=lambda node: -node["tokens"])[:_NAMED_IN_A_RESULT]
    named = ", ".join(f"{node['id']} ({node['tokens']} tok)" for node in largest)
    if len(nodes) > len(largest):
        named += f" and {len(nodes) - len(largest)} more"
    return f"\n\nCold nodes detected; consider MemorySummarize or MemoryPin: {named}"
