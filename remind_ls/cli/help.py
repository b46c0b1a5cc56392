"""What `remind-ls --help` prints: the commands by subject."""

from collections.abc import Mapping

GROUPS = {
    "Find and read": "search similar fetch fetch-batch node-at tree related backlinks inspect",
    "Look after notes": "check mv daily",
    "Change what memory shows": "write summarize forget revisions accept discard pin unpin keep-warm relate unrelate",
    "History": "snapshots history diff delta rollback revert purge",
    "Episodes": "remember recall ingest flush-ingest decisions questions specs plans update-episode supersede",
    "Tasks": "task tasks",
    "Concepts": "consolidate reconsolidate end-session status update-concept pending-work apply-consolidation",
    "Entities": "entities mentions entity-relations extract-relations",
    "Delete and restore episodes and concepts": (
        "deleted delete-episode restore-episode purge-episode delete-concept restore-concept purge-concept purge-all"
    ),
    "Personal memory": "memory context messages session-search events",
    "Agents": "serve mcp-config skill-install bench",
    "The workspace": "compile stats doctor backup restore workspaces share import export embed-episodes",
}


def overview(summaries: Mapping[str, str]) -> str:
    lines = [
        "usage: remind-ls [--stdio]            speak the Language Server Protocol",
        "       remind-ls COMMAND [--root DIR] [--json] [--help] ...",
    ]
    for subject, names in GROUPS.items():
        lines += ["", f"{subject}:", *(f"  {name:<21}{summaries[name]}" for name in names.split())]
    return "\n".join([*lines, "", "Wherever a node is wanted, give its id or a place such as notes.md:12."])
