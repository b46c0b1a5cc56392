"""The commands for episodes, tasks and concepts, with Remind's names and flags."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from remind_ls.cli.command import Command, opened, print_result
from remind_ls.cli.options import common_parser, parse, summary_of
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.compat.remind import replies
from remind_ls.episodes import export, imports, ingest, listings, remember
from remind_ls.episodes.entities import entities, inspect_entity
from remind_ls.episodes.storage.validation import read_json
from remind_ls.episodes.verbs import VERBS
from remind_ls.errors import RemindError, UsageError
from remind_ls.syntax.memory_notes.entities import EntityTypeName
from remind_ls.syntax.memory_notes.episodes import TYPES
from remind_ls.verbs.dispatch import Verb, call_once
from remind_ls.verbs.parameters import checked, parameters_of
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.chat_model import chat_model
from remind_ls.workspace.compile.embeddings import embed_now, shortfall
from remind_ls.workspace.files.inputs import TEXT_LIMIT, read_named_file, read_standard_input

Flag = tuple[str, dict[str, Any]]


def _flag(names: str, dest: str, meaning: str, kind: object = str) -> Flag:
    """Its value is the verb's argument `dest`. A `list` flag can be repeated."""
    actions: dict[object, dict[str, Any]] = {bool: {"action": "store_true"}, list: {"action": "append"}}
    return names, {"dest": dest, "help": meaning, "default": None} | actions.get(kind, {"type": kind})


_TYPE = _flag("-t --type", "episode_type", ", ".join(TYPES))
_ENTITIES = _flag("-e --entity", "entities", "type:name; repeat it, or use commas", list)
_ENTITY = _flag("-e --entity", "entity", "only about this entity")
_METADATA = _flag("-m --metadata", "metadata", "a JSON object")
_CONTENT = _flag("-c --content", "content", "the new text")
_CONFIDENCE = _flag("--confidence", "confidence", "from 0 to 1", float)
_LIMIT = _flag("-n --limit", "limit", "the most entries to list", int)
_STATUS = _flag("-s --status", "status", "only with this status")
_PRIORITY = _flag("-p --priority", "priority", "p0, p1 or p2")
_LINKS = (
    _flag("--plan", "plan_id", "the plan that it carries out"),
    _flag("--spec", "spec_ids", "a spec that it meets", list),
    _flag("--depends-on", "depends_on", "a task that it waits for", list),
)
_DRY_RUN = _flag("--dry-run", "dry_run", "show the changes, and make none", bool)
_YES = _flag("-y --yes", "yes", "do not ask first", bool)
_BACKGROUND = _flag("-b --background", "background", "return at once, and go on in another process", bool)
_FOREGROUND = _flag("-f --foreground", "foreground", "do all of the work now, and wait for it", bool)
_JSON_ARGUMENTS = ("metadata", "relations")
_LONGEST_ANSWER = 100


@dataclass(frozen=True)
class _VerbCommand:
    """A command that calls one verb."""

    name: str
    verb: Verb
    words: Callable[[Json], str]
    usage: str = ""
    """Its positional arguments, by the verb's names."""
    flags: Sequence[Flag] = ()
    fixed: Mapping[str, object] = field(default_factory=dict)
    summary: str = ""
    question: str = ""
    """What to ask before something that is hard to undo."""
    call: Callable[[Session, Json, argparse.Namespace], Json | None] | None = None

    def run(self, arguments: list[str], reporter: TerminalListener) -> int:
        parser = common_parser(self.name, self.usage.upper(), self.summary or self.verb.__doc__ or "")
        for names, details in self.flags:  # `ingest` takes over --source, which elsewhere is the workspace.
            parser.add_argument(*names.split(), **details)
        options = parse(parser, arguments)
        given = self._arguments(options)
        checked(self.verb, given)  # Before a database is made for a call that cannot work.
        if self.question and not (options.yes or given.get("dry_run")):
            _confirm(self.question)
        with opened(options, reporter) as session:
            session.wording = None if options.json else self.words
            session.workspace.reload_settings()
            if getattr(options, "background", None) and not given.get("dry_run"):
                return _in_background(session, options, self.name, *["--force"] * bool(given.get("force")))
            result = self.call(session, given, options) if self.call else call_once(session, self.verb, given)
            if result is None:
                return 0
        print_result(options, result, map(safe, self.words(result).split("\n")))
        return 1 if result.get("warning") and "thinker" in result else 0

    def _arguments(self, options: argparse.Namespace) -> Json:
        flags = {details["dest"]: getattr(options, details["dest"]) for _, details in self.flags}
        given = {key: one for key, one in flags.items() if key in parameters_of(self.verb) and one is not None}
        words = list(options.words)
        for name in (one.strip("[]") for one in self.usage.split()):
            if words:
                is_rest = name in ("query", "content", "reason")
                given[name], words = (" ".join(words), []) if is_rest else (words[0], words[1:])
        if words:
            raise UsageError(f"unexpected argument {words[0]!r}")
        if given.get("content") == "-" or ("[content]" in self.usage and "content" not in given):
            given["content"] = read_standard_input().replace("\r\n", "\n").removesuffix("\n")
        given |= {name: read_json(name, given[name]) for name in _JSON_ARGUMENTS if name in given}
        if "data" in given:
            given["data"] = imports.parse_export(given["data"], _read(given["data"], imports.EXPORT_LIMIT))
        if "answer" in given:
            given["answer"] = read_json(given["answer"], _read(given["answer"], TEXT_LIMIT)) or {}
        if "tags" in given:
            given["tags"] = [tag for one in given["tags"] for tag in one.split(",")]
        return dict(self.fixed) | given


def _read(file: str, limit: int) -> str:
    return read_standard_input(limit) if file == "-" else read_named_file(file, limit)


def _confirm(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
    if answer.strip().lower() not in ("y", "yes"):
        raise RemindError("nothing was changed; --yes goes on without asking")


def _in_background(session: Session, options: argparse.Namespace, *arguments: str) -> int:
    chat_model(session.workspace)  # A model that cannot work is reported now, while somebody is there.
    place = ["--root", str(session.workspace.root.path), "--db", str(session.workspace.database.path)]
    command = [
        sys.executable,
        "-P",
        "-m",
        "remind_ls",
        *arguments,
        *place,
        *(["--llm", options.llm] if options.llm else []),
    ]
    nowhere = subprocess.DEVNULL
    # Windows has no sessions. There a console of its own keeps Ctrl-C and a closed terminal from ending it.
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=flags
    )
    process.returncode = 0  # It is meant to outlive us, which Python would warn of.
    print_result(options, {"started": True, "pid": process.pid}, ["Started in the background; `status` shows it."])
    return 0


def _ingest(session: Session, given: Json, options: argparse.Namespace) -> Json | None:
    result = call_once(session, ingest.ingest, given)
    return ingest.flush_ingest(session) if options.foreground and result and result["buffered_characters"] else result


def _end_session(session: Session, given: Json, options: argparse.Namespace) -> Json | None:
    if options.foreground or chat_model(session.workspace) is None:
        return call_once(session, ingest.end_session, given)
    _in_background(session, options, "end-session", "--foreground")
    return None


def _recall(session: Session, given: Json, options: argparse.Namespace) -> Json | None:
    if options.raw:
        options.json, session.wording = True, None
    return call_once(session, VERBS["recall"], given)


def _update_task(session: Session, given: Json, _: argparse.Namespace) -> Json | None:
    call_once(session, remember.require_task, {"task_id": given["episode_id"]})
    return call_once(session, VERBS["updateEpisode"], given)


def _export(arguments: list[str], reporter: TerminalListener) -> int:
    options = parse(common_parser("export", "FILE", VERBS["exportMemory"].__doc__ or ""), arguments)
    if len(options.words) != 1:
        raise UsageError("one file is needed, or - for standard output")
    with opened(options, reporter) as session:
        data = call_once(session, VERBS["exportMemory"], {}) or {}
    if (file := options.words[0]) == "-":
        print(json.dumps(data))
        return 0
    counts = export.write_export(data, Path(file))
    print_result(
        options, counts, [f"Exported {counts['episodes']} episodes and {counts['concepts']} concepts to {safe(file)}."]
    )
    return 0


def _task(arguments: list[str], reporter: TerminalListener) -> int:
    at = next((index for index, word in enumerate(arguments) if word in _TASK), None)
    if at is not None:
        return _TASK[arguments[at]].run(arguments[:at] + arguments[at + 1 :], reporter)
    if not {"-h", "--help"} & set(arguments):
        raise UsageError(f"task takes one of {', '.join(_TASK)}")
    print("\n".join(f"usage: remind-ls {line.name} {line.usage.upper()} [options]" for line in _TASK.values()))
    return 0


def _moving(name: str, status: str, usage: str = "task_id") -> _VerbCommand:
    return _VerbCommand(f"task {name}", VERBS["taskUpdateStatus"], replies.task_moved, usage, (), {"status": status})


def _of_type(kind: str) -> _VerbCommand:
    fixed = {"episode_type": kind, "limit": 20}
    return _VerbCommand(
        f"{kind}s", VERBS["listEpisodes"], replies.episodes, "", (_LIMIT, _ENTITY), fixed, f"The latest {kind}s"
    )


def _embed(session: Session) -> Json:
    """Give episodes and notes the vectors that they lack, where search by meaning is on."""
    if not session.workspace.settings.search.semantic:
        raise RemindError("search by meaning is off; turn on search.semantic, or add --embedding local")
    embed_now(session.workspace)
    if problem := shortfall(session.workspace):
        raise RemindError(problem)
    return {"vectors": session.store.vectors.count()}


def _entities(
    session: Session, entity_id: str | None = None, *, entity_type: EntityTypeName | None = None, limit: int = 50
) -> Json:
    """List the entities, or show one."""
    if entity_id:
        return inspect_entity(session, entity_id, limit=limit)
    return entities(session, entity_type=entity_type, limit=limit)


_TASK = {
    "add": _VerbCommand("task add", VERBS["taskAdd"], replies.task_created, "content", (_ENTITIES, _PRIORITY, *_LINKS)),
    "update": _VerbCommand(
        "task update",
        VERBS["updateEpisode"],
        replies.updated,
        "episode_id",
        (_CONTENT, _ENTITIES, _PRIORITY, *_LINKS),
        call=_update_task,
    ),
    "start": _moving("start", "in_progress"),
    "done": _moving("done", "done"),
    "block": _moving("block", "blocked", "task_id [reason]"),
    "unblock": _moving("unblock", "todo"),
}
_RECALL = (
    _flag("-k", "k", "how many concepts; 3 by default", int),
    _flag("-ek --episode-k", "episode_k", "how many episodes; 5 by default", int),
    _flag("-c --context", "context", "more words, which count for less"),
    _flag("-e --entity", "entity", "all about this entity, instead of a query"),
    _flag("--budget", "budget", "the most tokens in the reply", int),
    _flag("--peek", "peek", "do not count this as use", bool),
    _flag("--raw", "raw", "the same as --json", bool),
)
_TASKS = (
    _STATUS,
    _ENTITY,
    _flag("-p --plan", "plan_id", "only of this plan"),
    _flag("--all", "include_done", "also those that are done", bool),
    _flag("--ready", "ready", "only those that wait for nothing", bool),
    _flag("--notes", "notes", "also the checkboxes of ordinary notes", bool),
    _LIMIT,
)
_CONCEPT = (
    _flag("-t --title", "title", "the new title"),
    _flag("-s --summary", "summary", "the new summary"),
    _flag("-c --confidence", "confidence", "from 0 to 1", float),
    _flag("--conditions", "conditions", "when it applies"),
    _flag("--exception", "exceptions", "replaces all exceptions", list),
    _flag("--tag", "tags", "replaces all tags", list),
    _flag("--relations", "relations", "a JSON list of objects with type, target_id and strength"),
)
_NO_EMBED = _flag("--no-embed", "no_embed", "for Remind's scripts: this command never embeds", bool)
_ERASE = "Erase it for good, with the history of its note?"
_LINES = (
    _VerbCommand(
        "remember",
        VERBS["remember"],
        replies.remembered,
        "content",
        (_TYPE, _ENTITIES, _METADATA, _CONFIDENCE, _NO_EMBED),
    ),
    _VerbCommand(
        "recall",
        VERBS["recall"],
        replies.recalled,
        "[query]",
        _RECALL,
        summary="What is remembered about a query or an entity",
        call=_recall,
    ),
    _VerbCommand(
        "ingest",
        VERBS["ingest"],
        replies.ingested,
        "[content]",
        (_flag("-s --source", "source", "where the text is from"), _FOREGROUND),
        call=_ingest,
    ),
    _VerbCommand("flush-ingest", VERBS["flushIngest"], replies.ingested, "", (_FOREGROUND,)),
    _VerbCommand(
        "consolidate",
        VERBS["consolidate"],
        replies.consolidated,
        "",
        (_flag("-f --force", "force", "even fewer than three episodes", bool), _DRY_RUN, _BACKGROUND),
    ),
    _VerbCommand("end-session", VERBS["endSession"], replies.consolidated, "", (_FOREGROUND,), call=_end_session),
    _VerbCommand(
        "reconsolidate",
        VERBS["reconsolidate"],
        replies.consolidated,
        "",
        (_YES, _DRY_RUN),
        question="Drop the concepts and build them anew?",
    ),
    _VerbCommand(
        "pending-work", VERBS["pendingWork"], lambda work: json.dumps(work, ensure_ascii=False, indent=1), "", (_LIMIT,)
    ),
    _VerbCommand(
        "apply-consolidation",
        VERBS["applyConsolidation"],
        replies.consolidated,
        "batch answer",
        (_DRY_RUN,),
        summary="Apply the JSON file that answers a batch of pending work",
    ),
    _VerbCommand(
        "status", listings.episode_stats, replies.status, summary="Whether work is running, and how much waits"
    ),
    _VerbCommand(
        "entities",
        _entities,
        lambda one: (replies.entity if "id" in one else replies.entities)(one),
        "[entity_id]",
        (_flag("-t --type", "entity_type", "only of this type"), _LIMIT),
    ),
    _VerbCommand(
        "mentions",
        VERBS["inspectEntity"],
        replies.episodes,
        "entity_id",
        (_LIMIT,),
        {"show_relations": False},
        "The episodes that mention an entity",
    ),
    _VerbCommand(
        "entity-relations",
        VERBS["inspectEntity"],
        replies.entity_relations,
        "entity_id",
        summary="How an entity is related to others",
    ),
    _VerbCommand(
        "extract-relations",
        VERBS["extractRelations"],
        replies.extracted,
        "",
        (
            _flag("--batch-size", "batch_size", "episodes in one request to a model", int),
            _flag("-f --force", "force", "also those that a model has read", bool),
        ),
    ),
    _VerbCommand(
        "embed-episodes",
        _embed,
        lambda one: f"{one['vectors']} texts have a vector.",
        "",
        (_flag("--batch-size", "batch_size", "for Remind's scripts: batches size themselves", int),),
    ),
    _of_type("decision"),
    _of_type("question"),
    _VerbCommand("specs", VERBS["listSpecs"], replies.with_statuses, "", (_LIMIT, _ENTITY, _STATUS)),
    _VerbCommand("plans", VERBS["listPlans"], replies.with_statuses, "", (_LIMIT, _ENTITY, _STATUS)),
    _VerbCommand("tasks", VERBS["listTasks"], replies.tasks, "", _TASKS),
    _VerbCommand(
        "update-episode",
        VERBS["updateEpisode"],
        replies.updated,
        "episode_id",
        (_CONTENT, _TYPE, _ENTITIES, _METADATA, _PRIORITY, *_LINKS),
    ),
    _VerbCommand(
        "supersede",
        VERBS["supersede"],
        replies.superseded,
        "episode_id by",
        summary="Mark an episode as outdated by another",
    ),
    _VerbCommand("update-concept", VERBS["updateConcept"], replies.updated, "concept_id", _CONCEPT),
    *(
        line
        for kind in ("episode", "concept")
        for line in (
            _VerbCommand(f"delete-{kind}", VERBS[f"delete{kind.title()}"], replies.deleted, f"{kind}_id", (_YES,)),
            _VerbCommand(f"restore-{kind}", VERBS[f"restore{kind.title()}"], replies.restored, f"{kind}_id"),
            _VerbCommand(
                f"purge-{kind}", VERBS[f"purge{kind.title()}"], replies.purged, f"{kind}_id", (_YES,), question=_ERASE
            ),
        )
    ),
    _VerbCommand(
        "purge-all", VERBS["purgeAll"], replies.purged, "", (_YES,), question="Erase all that is deleted for good?"
    ),
    _VerbCommand(
        "deleted",
        VERBS["listDeleted"],
        replies.deleted_items,
        "",
        (_flag("-t --type", "item_type", "episodes or concepts"), _LIMIT),
    ),
    _VerbCommand(
        "import",
        VERBS["importMemory"],
        replies.imported,
        "data",
        summary="Add the episodes and concepts of an export file, ours or Remind's",
    ),
)

COMMANDS = {line.name: Command(line.summary or summary_of(line.verb), line.run) for line in _LINES}
COMMANDS["task"] = Command(f"Work on a task: {', '.join(_TASK)}", _task)
COMMANDS["export"] = Command("Write every episode and concept to a JSON file", _export)
