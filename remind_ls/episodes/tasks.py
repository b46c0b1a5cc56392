"""Tasks, and the plans and specs that they carry out."""

import re
from typing import Literal, TypedDict, cast, get_args

from remind_ls.episodes.remember import NEXT, RememberResult, add_episode, current, rewrite, with_status
from remind_ls.episodes.results import EpisodeInfo, EpisodeList, NotePlace, WrittenEpisode
from remind_ls.episodes.storage.reader import (
    StoredEpisode,
    describe_episode,
    entity_id_of,
    episodes_of,
    find_episode,
    hidden_from,
    live_episodes,
    place_of,
)
from remind_ls.episodes.storage.validation import linked_ids
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.memory_notes.episodes import Priority, Status
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session

_BOX = re.compile(r"^[ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t]+(\[([ xX/])\])[ \t]+(\S.*)", re.MULTILINE)
_BOXES = {" ": "todo", "/": "in_progress", "x": "done", "X": "done"}


class Task(EpisodeInfo):
    status: Status
    priority: str
    next_statuses: list[Status]
    """Those that it can go to from here."""
    ready: bool
    """It is to do, and all that it depends on is done."""
    waiting_for: list[str]
    """The ids of the open tasks that it depends on."""


class Checkbox(NotePlace):
    content: str
    status: str


class TaskList(TypedDict):
    tasks: list[Task]
    checkboxes: list[Checkbox]
    """With `notes`, those of ordinary notes."""
    omitted: int


@verb(group="tasks", effect=Effect.WRITES_FILES)
def task_add(
    session: Session,
    content: str,
    *,
    entities: list[str] | None = None,
    priority: Priority = "p1",
    plan_id: str | None = None,
    spec_ids: list[str] | None = None,
    depends_on: list[str] | None = None,
) -> RememberResult:
    """Add a task. It is a checkbox in today's note."""
    details = {"priority": priority, "plan_id": plan_id, "spec_ids": spec_ids, "depends_on": depends_on}
    metadata = {key: value for key, value in details.items() if value}
    return add_episode(session, content, "task", entities, metadata)


@verb(group="tasks", effect=Effect.WRITES_FILES)
def task_update_status(session: Session, task_id: str, status: Status, reason: str | None = None) -> WrittenEpisode:
    """Move a task on: todo, in_progress, done. The first two can become blocked, and blocked goes back to todo."""
    with session.workspace.exclusive():
        task = current(session, task_id, of_type="task")
        return rewrite(session, [(task, with_status(session, task.entry, status, reason))], f"{status}:{task.row.id}")


@verb(group="tasks", effect=Effect.READS)
def list_tasks(
    session: Session,
    *,
    status: Status | None = None,
    entity: str | None = None,
    plan_id: str | None = None,
    include_done: bool = False,
    ready: bool = False,
    notes: bool = False,
    limit: int = 50,
) -> TaskList:
    """Tasks by status and priority. One is `ready` if it is to do and all that it depends on is done."""
    limit = bounded(limit, 50, 10**9)
    if status:
        statuses = [status]
    elif ready:
        statuses = ["todo"]
    else:
        statuses = [name for name in get_args(Status) if include_done or name != "done"]
    with session.reading():
        about = entity_id_of(session, entity) if entity else None
        tasks = _tasks(session, statuses, about, plan_id)
        waiting_for = _open_dependencies(session, tasks)
        if ready:
            tasks = [task for task in tasks if _is_ready(task, waiting_for[task.entry.id])]
        boxes = []
        if notes and not plan_id:
            boxes = [box for box in _checkboxes(session) if box["status"] in statuses]
        if about:
            boxes = [box for box in boxes if about.partition(":")[2].lower() in box["content"].lower()]
        return {
            "tasks": [_describe(session, task, waiting_for[task.entry.id]) for task in tasks[:limit]],
            "checkboxes": [
                {**box, **place_of(session, box["file"], box["line"], box["node_id"])} for box in boxes[:limit]
            ],
            "omitted": max(len(tasks) - limit, 0) + max(len(boxes) - limit, 0),
        }


@verb(group="episodes", effect=Effect.READS)
def list_specs(
    session: Session, *, entity: str | None = None, status: str | None = None, limit: int = 20
) -> EpisodeList:
    """The latest specs."""
    return _listed(session, "spec", entity, status, limit)


@verb(group="episodes", effect=Effect.READS)
def list_plans(
    session: Session, *, entity: str | None = None, status: str | None = None, limit: int = 20
) -> EpisodeList:
    """The latest plans."""
    return _listed(session, "plan", entity, status, limit)


def _listed(
    session: Session, of_type: Literal["spec", "plan"], entity: str | None, status: str | None, limit: int
) -> EpisodeList:
    with session.reading() as store:
        about = entity_id_of(session, entity) if entity else None
        most = bounded(limit, 20, 10**9)
        rows = store.episodes.newest(hidden_from(session), most, of_type=of_type, entity=about, status=status)
        return {"episodes": [describe_episode(session, episode) for episode in episodes_of(rows)]}


def _tasks(session: Session, statuses: list[Status], entity_id: str | None, plan_id: str | None) -> list[StoredEpisode]:
    """By status in the given order, then by priority, then the oldest first."""
    tasks = []
    for status in statuses:
        rows = session.store.episodes.newest(hidden_from(session), of_type="task", entity=entity_id, status=status)
        tasks += sorted(episodes_of(reversed(rows)), key=lambda task: task.entry.metadata["priority"])
    if plan_id:
        plan = find_episode(session, plan_id, of_type="plan").entry.id
        tasks = [task for task in tasks if plan in linked_ids(task.entry, "plan_id")]
    return tasks


def _open_dependencies(session: Session, tasks: list[StoredEpisode]) -> dict[str, list[str]]:
    """For each task's id, the ids of the tasks that it depends on and that are not done."""
    depends_on = {task.entry.id: linked_ids(task.entry, "depends_on") for task in tasks}
    needed = live_episodes(session, {task_id for ids in depends_on.values() for task_id in ids})
    still_open = {entry.id for entry, _ in needed.values() if entry.type == "task" and entry.status != "done"}
    return {task_id: [other for other in ids if other in still_open] for task_id, ids in depends_on.items()}


def _is_ready(task: StoredEpisode, waiting: list[str]) -> bool:
    return task.entry.status == "todo" and not waiting


def _describe(session: Session, task: StoredEpisode, waiting: list[str]) -> Task:
    return {
        **describe_episode(session, task),
        "status": cast(Status, task.entry.status),
        "priority": task.entry.metadata["priority"],
        "next_statuses": list(NEXT[task.entry.status]),
        "ready": _is_ready(task, waiting),
        "waiting_for": waiting,
    }


def _checkboxes(session: Session) -> list[Checkbox]:
    """Those of ordinary notes, with lines counted from 0."""
    store = session.store
    found: list[Checkbox] = []
    nodes = store.nodes.by_keys(store.episodes.nodes_with_checkboxes()).values()
    for node in session.screen.nodes(sorted(nodes, key=lambda node: (node.path, node.line))):
        if node.role or store.episodes.between(node.file_id, node.line, node.end_line):
            continue
        text = node.shown_content
        hidden = opaque_ranges(text) if re.search(r"```|~~~|<!--", text) else []
        for box in _BOX.finditer(text):
            if not any(start <= box.start(1) < end for start, end in hidden):
                line = node.line + text.count("\n", 0, box.start())
                content, status = box[3].rstrip(), _BOXES[box[2]]
                found.append(
                    {"content": content, "status": status, "file": node.path, "line": line, "node_id": node.id}
                )
    return found
