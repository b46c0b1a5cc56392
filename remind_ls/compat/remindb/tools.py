"""remindb's tools, and two more."""

from collections.abc import Callable

from remind_ls.compat.remindb import replies
from remind_ls.verbs.registry import find
from remind_ls.verbs.session import Json
from remind_ls.verbs.tools import Tool
from remind_ls.workspace.settings.schema import Settings

_BUDGET = {"budget": "Most tokens in the reply"}
_APPLY = {"apply": "Edit the file, if the user allows that"}
_TARGET = {"target_label": "Or a note or heading", "target_source": "The file with that heading"}


def _may_be_blank(*names: str) -> Callable[[Json, Settings], Json]:
    """remindb takes an empty string for an argument that was left out."""
    return lambda given, _: {name: value for name, value in given.items() if value != "" or name not in names}


def _with_tree_budget(given: Json, settings: Settings) -> Json:
    budget = given.get("budget")
    is_unset = budget is None or (isinstance(budget, int | float) and budget <= 0)
    return given | {"budget": settings.budgets.tree} if is_unset else given


def _with_any_direction(given: Json, _: Settings) -> Json:
    return given if given.get("direction") in ("in", "out") else given | {"direction": "both"}


TOOLS = (
    Tool(
        "MemoryTree",
        "read",
        "reads",
        "Outline of the notes, a file or a block. A budget goes to the warm branches.",
        find("tree"),
        replies.tree,
        _BUDGET | {"root": "Block id"},
        adapt=_with_tree_budget,
    ),
    Tool(
        "MemorySearch",
        "read",
        "reads",
        'Find blocks, best first. Plain words, "phrases", AND/OR/NOT, path:, tag:, type:, in:all. Then fetch by id.',
        find("search"),
        replies.search,
        _BUDGET | {"peek": "Do not warm the hits", "rerank": "Slower, better order", "as_of": "A past date or time"},
        switches=("snippets",),
    ),
    Tool(
        "MemoryFetch",
        "read",
        "reads",
        "A block's text, with its ancestors and descendants.",
        find("fetch"),
        replies.fetch,
        _BUDGET | {"anchor": "Any id, file:line or note name"},
        withheld=("as_written",),
    ),
    Tool(
        "MemoryFetchBatch",
        "read",
        "reads",
        "The text of up to 256 blocks, without context.",
        find("fetch_batch"),
        replies.fetch,
        withheld=("as_written",),
    ),
    Tool(
        "MemoryRelated",
        "read",
        "reads",
        "Blocks linked to or from a block.",
        find("related"),
        replies.related,
        adapt=_with_any_direction,
    ),
    Tool("MemoryStats", "read", "reads", "Counts, temperatures and the latest snapshot.", find("stats"), replies.stats),
    Tool(
        "MemoryDelta",
        "history",
        "reads",
        "Which blocks changed after a snapshot or time.",
        find("delta"),
        replies.delta,
    ),
    Tool(
        "MemoryDiff", "history", "reads", "Net text changes between two snapshots or times.", find("diff"), replies.diff
    ),
    Tool("MemoryHistory", "history", "reads", "A block's latest changes.", find("history"), replies.history),
    Tool(
        "MemoryRollback",
        "history",
        "destroys",
        "Restore everything, a file or a block to a snapshot or time. The user's notes only if they allow it.",
        find("rollback"),
        replies.rolled_back,
        {"drop_after": "Erase later history for good", "force": "Even across a git checkout"},
    ),
    Tool(
        "MemoryWrite",
        "write",
        "destroys",
        "Save a new note, or replace the block that anchor names, as a revision for the user to review.",
        find("write"),
        replies.wrote,
        _APPLY,
        adapt=_may_be_blank("anchor"),
    ),
    Tool(
        "MemorySummarize",
        "write",
        "destroys",
        "Let a shorter text stand for a block, or a heading's section, as a revision. Keep its links.",
        find("summarize"),
        replies.summarized,
    ),
    Tool(
        "MemoryForget",
        "write",
        "destroys",
        "Hide a block, as a revision. With children, use mode cascade or reparent.",
        find("forget"),
        replies.forgot,
        adapt=_may_be_blank("mode"),
    ),
    Tool("MemoryRelate", "write", "sets", "Add an edge between blocks.", find("relate"), replies.edge_made, _TARGET),
    Tool(
        "MemoryUnrelate",
        "write",
        "destroys",
        "Remove an edge that MemoryRelate made.",
        find("unrelate"),
        replies.edge_removed,
    ),
    Tool(
        "MemoryPin",
        "write",
        "sets",
        "Keep a block from cooling.",
        find("pin"),
        replies.pinned,
        {"temperature": "0 to 1"},
    ),
    Tool("MemoryUnpin", "write", "sets", "Let a block cool again.", find("unpin"), replies.unpinned),
    Tool(
        "MemoryCompile",
        "write",
        "sets",
        "Index changed files now. Changes are also picked up unasked.",
        find("compile"),
        replies.compiled,
        withheld=("reseed_temperatures", "reseed_pinned"),
    ),
    Tool(
        "MemoryMove",
        "write",
        "destroys",
        "Move or rename a note or folder, and mend its links.",
        find("mv"),
        replies.moved,
        offered=lambda settings: settings.agents.edit_notes,
    ),
)
