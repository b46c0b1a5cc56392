"""Tasks, and the plans and specs that they carry out."""

from dataclasses import replace
from datetime import date
from typing import Literal, TypedDict, cast, get_args

from remind_ls.episodes.checkboxes import Checkbox, describe_box, listed_boxes
from remind_ls.episodes.remember import NEXT, RememberResult, add_episode, current, rewrite, with_status
from remind_ls.episodes.results import EpisodeList, ShownEpisode, WrittenEpisode
from remind_ls.episodes.shown import describe_episodes
from remind_ls.episodes.storage.reader import (
    StoredEpisode,
    describe_episode,
    entity_id_of,
    episodes_of,
    find_episode,
    hidden_from,
    live_episodes,
)
from remind_ls.episodes.storage.validation import linked_ids
from remind_ls.errors import ConflictError, UsageError
from remind_ls.search.labels import labels_of
from remind_ls.syntax.markdown.checkboxes import day_in
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.changes import read_change
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, Priority, Status, read_entry
from remind_ls.text.dates import parse_day
from remind_ls.verbs.declaration import Effect, editor_view, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import EpisodeLabels
from remind_ls.verbs.session import Session


class Task(ShownEpisode):
    status: Status
    priority: str
    next_statuses: list[Status]
    """Those that it can go to from here."""
    ready: bool
    """It is to do, and all that it depends on is done."""
    waiting_for: list[str]
    """The ids of the open tasks that it depends on."""


class TaskList(TypedDict):
    tasks: list[Task]
    checkboxes: list[Checkbox]
    """Those of ordinary notes, the soonest due first."""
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
        if task.entry.status == "done" != status:
            _refuse_reopening_by_record(session, task)
        moved = with_status(session, _starting_point(task.entry, status), status, reason).settling("status")
        return rewrite(session, [(task, moved)], f"{status}:{task.row.id}")


@editor_view(effect=Effect.WRITES_FILES)
def complete_task(session: Session, task_id: str) -> WrittenEpisode:
    """Finish a task whatever its status, as ticking its box by hand does."""
    with session.workspace.exclusive():
        task = current(session, task_id, of_type="task")
        started = replace(task.entry, metadata=task.entry.metadata | {"status": "in_progress"})
        done = with_status(session, task.entry if task.entry.status == "done" else started, "done")
        return rewrite(session, [(task, done.settling("status"))], f"done:{task.row.id}")


@verb(group="tasks", effect=Effect.READS)
def list_tasks(
    session: Session,
    *,
    status: Status | None = None,
    entity: str | None = None,
    plan_id: str | None = None,
    include_done: bool = False,
    ready: bool = False,
    notes: bool | None = None,
    limit: int = 50,
    due: str | None = None,
) -> TaskList:
    """Tasks by status and priority. One is `ready` if it is to do and all that it depends on is done.

    notes: also the checkboxes of ordinary notes; the shell and editors give those unless this is false
    due: only what is due by this day, such as today, friday, 7d or 2026-05-03
    """
    limit = bounded(limit, 50, 10**9)
    last_day = _last_day(session, due) if due else None
    if notes is None:
        notes = session.by_person or last_day is not None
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
            boxes = [found for found in listed_boxes(session) if found.box.status in statuses]
        if about:
            boxes = [found for found in boxes if about.partition(":")[2].lower() in found.box.content.lower()]
        if last_day:
            tasks = [task for task in tasks if _is_due(task.entry.content, last_day)]
            boxes = [found for found in boxes if _is_due(found.box.content, last_day)]
        shown = tasks[:limit]
        labels = labels_of(session, (task.entry for task in shown), {})
        return {
            "tasks": [_describe(session, task, waiting_for[task.row.id], labels[task.row.id]) for task in shown],
            "checkboxes": [describe_box(session, found) for found in boxes[:limit]],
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


def _states_of(task: EpisodeEntry) -> list[str]:
    """The one that it shows, and any others that people have given it at the same time."""
    others = (side.value for dispute in task.disagreements if dispute.field == "status" for side in dispute.sides)
    return list(dict.fromkeys([task.status, *(state for state in others if state in get_args(Status))]))


def _starting_point(task: EpisodeEntry, status: str) -> EpisodeEntry:
    """In a disagreement a task can take any side's state, or go on from there."""
    states = _states_of(task)
    start = status if status in states else next((state for state in states if status in NEXT[state]), task.status)
    return replace(task, metadata=task.metadata | {"status": start})


def _next_states(task: EpisodeEntry) -> list[Status]:
    states = _states_of(task)
    following = [after for state in states for after in NEXT[state]]
    return list(dict.fromkeys([*cast(list[Status], states), *following] if len(states) > 1 else following))


def _refuse_reopening_by_record(session: Session, task: StoredEpisode) -> None:
    """The box to untick is not the task's own if a record has finished it."""
    with session.reading() as store:
        records = store.episodes.changes.records_of(task.row.id)
    for row in reversed(records):
        change = read_change(read_entry(row.written, row.id, row.created))
        if change and change.record.status == "done" and not session.screen.hides(row.path):
            raise ConflictError(f"task {task.row.id} is done; untick it at {row.path}:{row.line + 1} to open it again")


def _listed(
    session: Session, of_type: Literal["spec", "plan"], entity: str | None, status: str | None, limit: int
) -> EpisodeList:
    with session.reading() as store:
        about = entity_id_of(session, entity) if entity else None
        most = bounded(limit, 20, 10**9)
        rows = store.episodes.newest(hidden_from(session), most, of_type=of_type, entity=about, status=status)
        return {"episodes": describe_episodes(session, episodes_of(rows))}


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
    return _states_of(task.entry) == ["todo"] and not waiting


def _describe(session: Session, task: StoredEpisode, waiting: list[str], labels: EpisodeLabels) -> Task:
    return {
        **describe_episode(session, task),
        **labels,
        "status": cast(Status, task.entry.status),
        "priority": task.entry.metadata["priority"],
        "next_statuses": _next_states(task.entry),
        "ready": _is_ready(task, waiting),
        "waiting_for": waiting,
    }


def _last_day(session: Session, due: str) -> date:
    today = date.fromtimestamp(session.workspace.clock.now())
    day = parse_day(due, today) or parse_day(f"+{due}", today)
    if day is None:
        raise UsageError(f"due must be a day such as today, friday, 7d or 2026-05-03, not {shorten(due)!r}")
    return day


def _is_due(text: str, last_day: date) -> bool:
    day = day_in(text, "due")
    return day is not None and day <= last_day
