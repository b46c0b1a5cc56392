"""Remind's shell commands and flags, as spellings of our verbs."""

import json
from typing import Any

from remind_ls.compat.remind import presets, replies
from remind_ls.episodes import imports
from remind_ls.syntax.memory_notes.episodes import TYPES
from remind_ls.verbs.command_lines import YES, CommandLine, Flag
from remind_ls.verbs.parameters import parse_json
from remind_ls.verbs.registry import find
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.chat_model import chat_model
from remind_ls.workspace.files.inputs import TEXT_LIMIT, read_named_file, read_standard_input

_TYPE = Flag("-t --type", "episode_type", ", ".join(TYPES))
_ENTITIES = Flag("-e --entity", "entities", "type:name; repeat it, or use commas")
_ENTITY = Flag("-e --entity", "entity", "only about this entity")
_METADATA = Flag("-m --metadata", "metadata", "a JSON object")
_CONTENT = Flag("-c --content", "content", "the new text")
_STILL_TRUE = Flag("--still-true", "still_true", "it holds although its code has changed or its branch is unmerged")
_CONFIDENCE = Flag("--confidence", "confidence", "from 0 to 1")
_LIMIT = Flag("-n --limit", "limit", "the most entries to list")
_STATUS = Flag("-s --status", "status", "only with this status")
_PRIORITY = Flag("-p --priority", "priority", "p0, p1 or p2")
_LINKS = (
    Flag("--plan", "plan_id", "the plan that it carries out"),
    Flag("--spec", "spec_ids", "a spec that it meets"),
    Flag("--depends-on", "depends_on", "a task that it waits for"),
)
_DRY_RUN = Flag("--dry-run", "dry_run", "show the changes, and make none")
_BACKGROUND = Flag("-b --background", "background", "return at once, and go on in another process")
_FOREGROUND = Flag("-f --foreground", "foreground", "do all of the work now, and wait for it")


def _read(file: str, limit: int) -> str:
    return read_standard_input(limit) if file == "-" else read_named_file(file, limit)


def _answer_from_file(given: Json) -> Json:
    if "answer" not in given:
        return given
    return given | {"answer": parse_json(given["answer"], _read(given["answer"], TEXT_LIMIT)) or {}}


def _export_from_file(given: Json) -> Json:
    if "data" not in given:
        return given
    return given | {"data": imports.parse_export(given["data"], _read(given["data"], imports.EXPORT_LIMIT))}


def _content_from_standard_input(given: Json) -> Json:
    return {"content": "-"} | given


def _split_tags(given: Json) -> Json:
    if "tags" not in given:
        return given
    return given | {"tags": [tag for tags in given["tags"] for tag in tags.split(",")]}


def _consolidate_in_background(_session: Session, flags: Json) -> list[str]:
    if not flags["background"] or flags["dry_run"]:
        return []
    return ["consolidate", "--force"] if flags["force"] else ["consolidate"]


def _end_session_in_background(session: Session, flags: Json) -> list[str]:
    """Only a chat model makes it slow."""
    if flags["foreground"] or chat_model(session.workspace) is None:
        return []
    return ["end-session", "--foreground"]


def _entity_or_entities(result: Any) -> str:
    return replies.entity(result) if "id" in result else replies.entities(result)


def _task_move(name: str, status: str, words: str = "task_id") -> CommandLine:
    verb = find("task_update_status")
    summary = f"Set a task's status to {status}"
    return CommandLine(f"task {name}", verb, replies.task_moved, words, (), {"status": status}, summary)


def _listing(kind: str) -> CommandLine:
    fixed, summary = {"episode_type": kind, "limit": 20}, f"The latest {kind}s"
    return CommandLine(f"{kind}s", find("list_episodes"), replies.episodes, "", (_LIMIT, _ENTITY), fixed, summary)


def _deleting(kind: str) -> list[CommandLine]:
    question = "Erase it for good, with the history of its note?"
    return [
        CommandLine(f"delete-{kind}", find(f"delete_{kind}"), replies.deleted, f"{kind}_id", (YES,)),
        CommandLine(f"restore-{kind}", find(f"restore_{kind}"), replies.restored, f"{kind}_id"),
        CommandLine(f"purge-{kind}", find(f"purge_{kind}"), replies.purged, f"{kind}_id", (YES,), question=question),
    ]


TASK_LINES = (
    CommandLine("task add", find("task_add"), replies.task_created, "content", (_ENTITIES, _PRIORITY, *_LINKS)),
    CommandLine(
        "task update", presets.UPDATE_TASK, replies.updated, "episode_id", (_CONTENT, _ENTITIES, _PRIORITY, *_LINKS)
    ),
    _task_move("start", "in_progress"),
    CommandLine("task done", presets.FINISH_TASK, replies.task_moved, "task_id"),
    _task_move("block", "blocked", "task_id [reason]"),
    _task_move("unblock", "todo"),
)
_RECALL = (
    Flag("-k", "k", "how many concepts; 3 by default"),
    Flag("-ek --episode-k", "episode_k", "how many episodes; 5 by default"),
    Flag("-c --context", "context", "more words, which count for less"),
    Flag("-e --entity", "entity", "all about this entity, instead of a query"),
    Flag("--budget", "budget", "the most tokens in the reply"),
    Flag("--peek", "peek", "do not count this as use"),
    Flag("--as-of", "as_of", 'answer as of a time, such as 2026-03-01, monday or "2 hours ago"'),
    Flag("--raw", "json", "the same as --json"),
)
_TASKS = (
    _STATUS,
    _ENTITY,
    Flag("-p --plan", "plan_id", "only of this plan"),
    Flag("--all", "include_done", "also those that are done"),
    Flag("--ready", "ready", "only those that wait for nothing"),
    Flag("--notes", "notes", "also the checkboxes of ordinary notes, as by default", opposite="--no-notes"),
    Flag("--due", "due", "only what is due by a day, such as friday or 7d; alone, by today", alone="today"),
    _LIMIT,
)
_CONCEPT = (
    Flag("-t --title", "title", "the new title"),
    Flag("-s --summary", "summary", "the new summary"),
    Flag("-c --confidence", "confidence", "from 0 to 1"),
    Flag("--conditions", "conditions", "when it applies"),
    Flag("--exception", "exceptions", "replaces all exceptions"),
    Flag("--tag", "tags", "replaces all tags"),
    Flag("--relations", "relations", "a JSON list of objects with type, target_id and strength"),
)
_REPLACES = Flag("-r --replaces", "replaces", "an episode that this one outdates; repeat it for more")
_NO_EMBED = Flag("--no-embed", "no_embed", "for Remind's scripts: this command never embeds")
LINES = (
    CommandLine(
        "remember",
        find("remember"),
        replies.remembered,
        "content",
        (_TYPE, _ENTITIES, _METADATA, _CONFIDENCE, _REPLACES, _NO_EMBED),
    ),
    CommandLine(
        "recall",
        find("recall"),
        replies.recalled,
        "[query]",
        _RECALL,
        summary="What is remembered about a query or an entity",
    ),
    CommandLine(
        "ingest",
        presets.INGEST,
        replies.ingested,
        "[content]",
        (Flag("-s --source", "source", "where the text is from"), _FOREGROUND),
        adapt=_content_from_standard_input,
    ),
    CommandLine("flush-ingest", find("flush_ingest"), replies.ingested, "", (_FOREGROUND,)),
    CommandLine(
        "consolidate",
        find("consolidate"),
        replies.consolidated,
        "",
        (Flag("-f --force", "force", "even fewer than three episodes"), _DRY_RUN, _BACKGROUND),
        in_background=_consolidate_in_background,
    ),
    CommandLine(
        "end-session",
        find("end_session"),
        replies.consolidated,
        "",
        (_FOREGROUND,),
        in_background=_end_session_in_background,
    ),
    CommandLine(
        "reconsolidate",
        find("reconsolidate"),
        replies.consolidated,
        "",
        (YES, _DRY_RUN),
        question="Drop the concepts and build them anew?",
    ),
    CommandLine(
        "pending-work", find("pending_work"), lambda work: json.dumps(work, ensure_ascii=False, indent=1), "", (_LIMIT,)
    ),
    CommandLine(
        "apply-consolidation",
        find("apply_consolidation"),
        replies.consolidated,
        "batch answer",
        (_DRY_RUN,),
        summary="Apply the JSON file that answers a batch of pending work",
        adapt=_answer_from_file,
    ),
    CommandLine("status", presets.STATUS, replies.status, summary="Whether work is running, and how much waits"),
    CommandLine(
        "entities",
        presets.ENTITIES,
        _entity_or_entities,
        "[entity_id]",
        (Flag("-t --type", "entity_type", "only of this type"), _LIMIT),
    ),
    CommandLine(
        "mentions",
        find("inspect_entity"),
        replies.episodes,
        "entity_id",
        (_LIMIT,),
        {"show_relations": False},
        "The episodes that mention an entity",
    ),
    CommandLine(
        "entity-relations",
        find("inspect_entity"),
        replies.entity_relations,
        "entity_id",
        summary="How an entity is related to others",
    ),
    CommandLine(
        "extract-relations",
        find("extract_relations"),
        replies.extracted,
        "",
        (
            Flag("--batch-size", "batch_size", "episodes in one request to a model"),
            Flag("-f --force", "force", "also those that a model has read"),
        ),
    ),
    CommandLine(
        "embed-episodes",
        presets.EMBED,
        lambda result: f"{result['vectors']} texts have a vector.",
        "",
        (Flag("--batch-size", "batch_size", "for Remind's scripts: batches size themselves", has_value=True),),
    ),
    _listing("decision"),
    _listing("question"),
    CommandLine("specs", find("list_specs"), replies.with_statuses, "", (_LIMIT, _ENTITY, _STATUS)),
    CommandLine("plans", find("list_plans"), replies.with_statuses, "", (_LIMIT, _ENTITY, _STATUS)),
    CommandLine("tasks", find("list_tasks"), replies.tasks, "", _TASKS),
    CommandLine(
        "update-episode",
        find("update_episode"),
        replies.updated,
        "episode_id",
        (_CONTENT, _TYPE, _ENTITIES, _METADATA, _PRIORITY, *_LINKS, _STILL_TRUE),
    ),
    CommandLine(
        "supersede",
        find("supersede"),
        replies.superseded,
        "episode_id by",
        summary="Mark an episode as outdated by another",
    ),
    CommandLine("update-concept", find("update_concept"), replies.updated, "concept_id", _CONCEPT, adapt=_split_tags),
    *_deleting("episode"),
    *_deleting("concept"),
    CommandLine(
        "purge-all", find("purge_all"), replies.purged, "", (YES,), question="Erase all that is deleted for good?"
    ),
    CommandLine(
        "deleted",
        find("list_deleted"),
        replies.deleted_items,
        "",
        (Flag("-t --type", "item_type", "episodes or concepts"), _LIMIT),
    ),
    CommandLine(
        "import",
        find("import_memory"),
        replies.imported,
        "data",
        summary="Add the episodes and concepts of an export file, ours or Remind's",
        adapt=_export_from_file,
    ),
)
