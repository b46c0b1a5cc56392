"""Tasks, and the plans and specs that they carry out."""

import re
from typing import Literal, get_args

from remind_ls.episodes.remember import NEXT, add_episode, current, rewrite, with_status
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
from remind_ls.verbs.session import Json, Session

_BOX = re.compile(r"^[ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t]+(\[([ xX/])\])[ \t]+(\S.*)", re.MULTILINE)
_BOXES = {" ": "todo", "/": "in_progress", "x": "done", "X": "done"}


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
) -> Json:
    """Add a task. It is a checkbox in today's note."""
    details = {"priority": priority, "plan_id": plan_id, "spec_ids": spec_ids, "depends_on": depends_on}
    metadata = {key: value for key, value in details.items() if value}
    return add_episode(session, content, "task", entities, metadata)


@verb(group="tasks", effect=Effect.WRITES_FILES)
def task_update_status(session: Session, task_id: str, status: Status, reason: str | None = None) -> Json:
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
) -> Json:
    """Tasks by status and priority. One is `ready` if it is to do and all that it depends on is done."""
    limit, order = bounded(limit, 50, 10**9), get_args(Status)
    wanted = {"todo"} if ready and not status else {status} if status else set(order[: 3 + include_done])
    with session.reading() as store:
        about = entity_id_of(session, entity) if entity else None
        rows = [
            row
            for one in wanted
            for row in store.episodes.newest(hidden_from(session), of_type="task", entity=about, status=one)[::-1]
        ]
        tasks = episodes_of(rows)
        if plan_id:
            plan = find_episode(session, plan_id, of_type="plan").entry.id
            tasks = [task for task in tasks if plan in linked_ids(task.entry, "plan_id")]
        tasks.sort(key=lambda task: (order.index(task.entry.status), task.entry.metadata["priority"]))
        needed = live_episodes(session, {one for task in tasks for one in linked_ids(task.entry, "depends_on")})
        open_ids = {key for key, one in needed.items() if one.entry.type == "task" and one.entry.status != "done"}
        waits = [(task, [one for one in linked_ids(task.entry, "depends_on") if one in open_ids]) for task in tasks]
        waits = [(task, waiting) for task, waiting in waits if not ready or _is_ready(task, waiting)]
        boxes = [box for box in _checkboxes(session) if box["status"] in wanted] if notes and not plan_id else []
        boxes = [box for box in boxes if not about or about.partition(":")[2].lower() in box["content"].lower()]
        return {
            "tasks": [_describe(session, task, waiting) for task, waiting in waits[:limit]],
            "checkboxes": [box | place_of(session, box["file"], box["line"], box["node_id"]) for box in boxes[:limit]],
            "omitted": max(len(waits) - limit, 0) + max(len(boxes) - limit, 0),
        }


@verb(group="episodes", effect=Effect.READS)
def list_specs(session: Session, *, entity: str | None = None, status: str | None = None, limit: int = 20) -> Json:
    """The latest specs."""
    return _listed(session, "spec", entity, status, limit)


@verb(group="episodes", effect=Effect.READS)
def list_plans(session: Session, *, entity: str | None = None, status: str | None = None, limit: int = 20) -> Json:
    """The latest plans."""
    return _listed(session, "plan", entity, status, limit)


def _listed(
    session: Session, of_type: Literal["spec", "plan"], entity: str | None, status: str | None, limit: int
) -> Json:
    with session.reading() as store:
        about, most = entity_id_of(session, entity) if entity else None, bounded(limit, 20, 10**9)
        rows = store.episodes.newest(hidden_from(session), most, of_type=of_type, entity=about, status=status)
        return {"episodes": [describe_episode(session, one) for one in episodes_of(rows)]}


def _is_ready(task: StoredEpisode, waiting: list[str]) -> bool:
    return task.entry.status == "todo" and not waiting


def _describe(session: Session, task: StoredEpisode, waiting: list[str]) -> Json:
    state = {"status": task.entry.status, "priority": task.entry.metadata["priority"]}
    state["next_statuses"] = list(NEXT[task.entry.status])
    return describe_episode(session, task) | state | {"ready": _is_ready(task, waiting), "waiting_for": waiting}


def _checkboxes(session: Session) -> list[Json]:
    """Those of ordinary notes, with lines counted from 0."""
    store, found = session.store, []
    nodes = store.nodes.by_keys(store.episodes.nodes_with_checkboxes()).values()
    for node in session.screen.nodes(sorted(nodes, key=lambda node: (node.path, node.line))):
        if node.role or store.episodes.between(node.file_id, node.line, node.end_line):
            continue
        text = node.shown_content
        hidden = opaque_ranges(text) if re.search(r"```|~~~|<!--", text) else []
        for box in _BOX.finditer(text):
            if not any(start <= box.start(1) < end for start, end in hidden):
                place = {"file": node.path, "line": node.line + text.count("\n", 0, box.start()), "node_id": node.id}
                found.append({"content": box[3].rstrip(), "status": _BOXES[box[2]]} | place)
    return found
