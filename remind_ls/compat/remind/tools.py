"""Remind's tools, and those by which an agent consolidates."""

import json
from collections.abc import Callable
from typing import Any

from remind_ls.compat.remind import presets, replies
from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.parameters import parse_json
from remind_ls.verbs.registry import find
from remind_ls.verbs.session import Json
from remind_ls.verbs.tools import Behaviour, Tool
from remind_ls.workspace.settings.schema import Settings

_LISTS = ("entities", "spec_ids", "depends_on", "tags", "exceptions", "replaces")
_JSON = ("metadata", "relations", "answer")
_TEXTS = ("content", "summary", "title", "conditions", "plan_id", *_LISTS)
_ENTITIES = {"entities": "type:name, such as tool:redis; file, function, class, module, person, project, concept"}


def _as_remind_takes_them(given: Json, _: Settings) -> Json:
    """There a list is a string with commas, an object is a string of JSON, and a blank is no argument."""

    def read(name: str, value: object) -> object:
        if not isinstance(value, str):
            return value
        if name in _JSON or (name in _LISTS and value.lstrip().startswith("[")):
            return parse_json(name, value)
        if name in _LISTS:
            return [part.strip() for part in value.split(",") if part.strip()]
        return value if value or name in _TEXTS else None

    return {name: read(name, value) for name, value in given.items()}


def _tool(
    name: str,
    group: str,
    behaviour: Behaviour,
    description: str,
    words: Callable[[Any], str],
    meanings: dict[str, str] | None = None,
    *,
    verb: Verb | None = None,
    withheld: tuple[str, ...] = (),
) -> Tool:
    return Tool(
        name,
        group,
        behaviour,
        description,
        verb or find(name),
        lambda result, _: words(result),
        meanings or {},
        withheld,
        adapt=_as_remind_takes_them,
    )


def _work(result: Json) -> str:
    return json.dumps(result, ensure_ascii=False) if result["batch"] else "No episodes to consolidate."


TOOLS = (
    _tool(
        "remember",
        "episodes",
        "adds",
        "Keep one self-contained statement. A fact is kept word for word.",
        replies.remembered,
        _ENTITIES
        | {
            "metadata": "For an outcome: strategy, result (success, failure, partial), prediction_error",
            "replaces": "Ids of the episodes that it outdates",
        },
    ),
    _tool(
        "recall",
        "episodes",
        "reads",
        "What was remembered about a query, or all about an entity.",
        replies.recalled,
        {
            "k": "Concepts",
            "episode_k": "Episodes",
            "budget": "Most tokens in the reply",
            "as_of": "A past date or time",
        },
        withheld=("peek",),
    ),
    _tool(
        "ingest", "episodes", "adds", "Buffer raw conversation. What matters in it becomes episodes.", replies.ingested
    ),
    _tool("flush_ingest", "episodes", "sets", "Read the ingest buffer now.", replies.ingested),
    _tool(
        "inspect",
        "episodes",
        "reads",
        "List concepts or episodes, or show one concept in full.",
        replies.inspected,
        verb=presets.INSPECT,
    ),
    _tool(
        "stats",
        "episodes",
        "reads",
        "Counts of episodes, concepts, entities and pending work.",
        replies.stats,
        verb=presets.STATUS,
    ),
    _tool("entities", "episodes", "reads", "Entities, the most mentioned first.", replies.entities),
    _tool("inspect_entity", "episodes", "reads", "An entity's relations and latest episodes.", replies.entity),
    _tool("update_episode", "episodes", "destroys", "Correct an episode or a task.", replies.updated),
    _tool(
        "supersede",
        "episodes",
        "sets",
        "Settle a contradiction: an episode is outdated by another.",
        replies.superseded,
    ),
    _tool("delete_episode", "episodes", "destroys", "Delete an episode. It can be restored.", replies.deleted),
    _tool("restore_episode", "episodes", "sets", "Bring back a deleted episode.", replies.restored),
    _tool("list_deleted", "episodes", "reads", "Deleted episodes and concepts.", replies.deleted_items),
    _tool(
        "consolidate",
        "concepts",
        "adds",
        "Turn pending episodes into concepts.",
        replies.consolidated,
        {"force": "Even fewer than 3"},
    ),
    _tool("pending_work", "concepts", "reads", "Get pending episodes, to write their concepts yourself.", _work),
    _tool(
        "apply_consolidation",
        "concepts",
        "adds",
        "Apply your answer to pending_work, all or nothing.",
        replies.consolidated,
    ),
    _tool(
        "update_concept",
        "concepts",
        "destroys",
        "Correct a concept.",
        replies.updated,
        {"relations": "Replaces all. Each has type, target_id, strength"},
    ),
    _tool("delete_concept", "concepts", "destroys", "Delete a concept. It can be restored.", replies.deleted),
    _tool("restore_concept", "concepts", "sets", "Bring back a deleted concept.", replies.restored),
    _tool("task_add", "tasks", "adds", "Add a task.", replies.task_created),
    _tool(
        "task_update_status",
        "tasks",
        "sets",
        "todo > in_progress > done. The first two can be blocked, which goes back to todo.",
        replies.task_moved,
    ),
    _tool(
        "list_tasks",
        "tasks",
        "reads",
        "Tasks by status and priority.",
        replies.tasks,
        {"ready": "Only those that wait for nothing", "notes": "Also the checkboxes in notes", "due": "By this day"},
    ),
    _tool("list_specs", "tasks", "reads", "The latest specs.", replies.with_statuses),
    _tool("list_plans", "tasks", "reads", "The latest plans.", replies.with_statuses),
)
