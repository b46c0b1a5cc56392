"""Remember an episode, and change one. What was built on it changes in the same snapshot."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NotRequired, cast

from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.marks import marks_of
from remind_ls.episodes.nearest import nearest_to, repeat_of
from remind_ls.episodes.results import ShownEpisode, WriteOutcome, WrittenEpisode
from remind_ls.episodes.shown import describe_episodes
from remind_ls.episodes.storage.reader import (
    StoredEpisode,
    find_episode,
    live_episodes,
    local_time,
    screened,
)
from remind_ls.episodes.storage.validation import (
    check_choices,
    clean_entities,
    clean_metadata,
    clean_text,
    resolve_links,
)
from remind_ls.episodes.storage.writer import EpisodeWriter, new_id, now_of
from remind_ls.errors import ConflictError, UsageError
from remind_ls.personal.private_text import private_source, refuse_private
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, Priority, Status, TypeName
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recheck import recheck
from remind_ls.workspace.drift.changes import confirmed
from remind_ls.workspace.privacy.screen import Screen

NEXT: dict[str, tuple[Status, ...]] = {
    "todo": ("in_progress", "blocked"),
    "in_progress": ("done", "blocked"),
    "blocked": ("todo",),
    "done": (),
}
_TIME_KEYS = {"in_progress": "started_at", "done": "completed_at"}


class RememberResult(WrittenEpisode):
    private: NotRequired[bool]
    """True if the text is from a private note, and so is kept in a private note of episodes."""
    repeated: NotRequired[bool]
    """True if this very statement was current already. Nothing new was kept, and the id is the old one."""
    replaced: NotRequired[list[str]]
    nearest: NotRequired[list[ShownEpisode]]
    """The current episodes that are most like it, so that the caller can `supersede` one that it outdates."""


class UpdatedEpisode(WrittenEpisode):
    changed: list[str]
    """The arguments, and the keys of the metadata, that made a difference."""


@verb(group="episodes", effect=Effect.WRITES_FILES, catches_up=False)
def remember(
    session: Session,
    content: str,
    *,
    episode_type: TypeName | None = None,
    entities: list[str] | None = None,
    metadata: Json | None = None,
    confidence: float = 1.0,
    replaces: list[str] | None = None,
) -> RememberResult:
    """Keep an episode in today's note. No model is called, and it is on disk when this returns.

    The answer has the nearest current episodes. What is current already is not kept twice.

    replaces: the episodes that this one outdates; they stay as its history
    """
    if not (session.screen.guarded or session.workspace.background.is_served):
        recheck(session.workspace)  # A person's text may be from a private note that was written a moment ago.
    entry = _new_entry(session, content, episode_type, entities, metadata, confidence)
    with session.workspace.exclusive():
        if replaces:
            catch_up(session.workspace, [folder_name(session)])
        with session.reading():
            outdated = {old.entry.id: old for old in (find_episode(session, name) for name in replaces or ())}
            repeated = repeat_of(session, entry, outdated.values())
        if repeated and not replaces:  # Its note may have lost it a moment ago.
            catch_up(session.workspace, [repeated.row.path])
            with session.reading():
                repeated = repeat_of(session, entry, ())
        kept = repeated.entry if repeated else entry
        doubted = repeated if repeated and _is_marked(session, kept) else None
        change = _superseding(session, outdated.values(), kept, doubted)
        if repeated:
            outcome = change.commit(f"remember:{kept.id}")
            result = cast(RememberResult, {**_described(session, kept.id, outcome), "repeated": True})
            if Screen(session.workspace).is_private(repeated.row.path):
                result["private"] = True
        else:
            result = _add(session, entry, change)
    if outdated:
        result["replaced"] = list(outdated)
    result["nearest"] = nearest_to(session, kept, is_repeat=bool(repeated))
    return result


def add_episode(
    session: Session,
    content: str,
    episode_type: TypeName | None,
    entities: list[str] | None,
    metadata: Json | None,
    confidence: float = 1.0,
) -> RememberResult:
    """Keep an episode whatever is known already, for a caller that has caught up on changed files."""
    entry = _new_entry(session, content, episode_type, entities, metadata, confidence)
    with session.workspace.exclusive():
        return _add(session, entry, EpisodeWriter(session))


def _new_entry(
    session: Session,
    content: str,
    episode_type: TypeName | None,
    entities: list[str] | None,
    metadata: Json | None,
    confidence: float,
) -> EpisodeEntry:
    entry = EpisodeEntry(
        new_id(),
        clean_text(session, "content", content),
        now_of(session),
        episode_type,
        clean_entities(session, entities or ()),
        min(max(confidence, 0.0), 1.0),
        clean_metadata(session, metadata or {}),
    )
    check_choices(entry, entry.metadata)
    session.workspace.tokens.load()
    return entry


def _add(session: Session, entry: EpisodeEntry, change: EpisodeWriter) -> RememberResult:
    """Commit it together with what `change` holds already."""
    source = private_source(session, entry.content)
    if entry.chosen_type == "task":
        if entry.metadata.keys() - {"priority"}:
            catch_up(session.workspace, [change.folder])
        with session.reading():
            entry = replace(entry, metadata=entry.metadata | resolve_links(session, entry.id, entry.metadata))
    change.add([entry], private=bool(source))
    result = cast(RememberResult, _described(session, entry.id, change.commit(f"remember:{entry.id}")))
    if source:
        session.workspace.listener.message("warning", kept_private(source))
        result["private"] = True
    return result


def _is_marked(session: Session, entry: EpisodeEntry) -> bool:
    with session.reading():
        return bool(marks_of(session, [entry]))


def _superseding(
    session: Session, outdated: Collection[StoredEpisode], new: EpisodeEntry, doubted: StoredEpisode | None
) -> EpisodeWriter:
    """A writer that marks these as replaced by an episode, which need not have been written yet.

    It also confirms the `doubted` one, which was said again after its code or its branch had moved on.
    """
    if not outdated and not doubted:
        return EpisodeWriter(session)
    editor = ConceptEditor(session)
    with session.reading():
        if doubted:
            still_true = confirmed(session.workspace, new, new)
            editor.change_episode(doubted, replace(still_true, updated=editor.now), settled=True)
        else:
            editor.know([StoredEpisode(new, EpisodeRow(new.id, "", 0, "", 0, False, ""))])
        for old in outdated:
            successor = old.entry.metadata.get("superseded_by")
            if successor == new.id:
                continue
            if isinstance(successor, str) and live_episodes(session, [successor]):
                raise ConflictError(
                    f"{old.entry.id} was replaced by {successor}, so nothing was kept; replace that one"
                )
            marked = replace(old.entry, metadata=old.entry.metadata | {"superseded_by": new.id}, updated=editor.now)
            editor.change_episode(old, marked, settled=True)
        return editor.change()


def kept_private(source: str) -> str:
    return (
        f"this text is from {source}, which is private, so it is kept in a private note of episodes; "
        "to show it to agents, move it to another note"
    )


@verb(group="episodes", effect=Effect.WRITES_FILES)
def update_episode(
    session: Session,
    episode_id: str,
    *,
    content: str | None = None,
    episode_type: TypeName | None = None,
    entities: list[str] | None = None,
    metadata: Json | None = None,
    plan_id: str | None = None,
    spec_ids: list[str] | None = None,
    depends_on: list[str] | None = None,
    priority: Priority | None = None,
    still_true: bool = False,
) -> UpdatedEpisode:
    """Change an episode, which is then consolidated anew. Metadata merges by key, and null removes a key.

    still_true: it holds although its code has changed or its branch is unmerged
    """
    named = {"plan_id": plan_id, "spec_ids": spec_ids, "depends_on": depends_on, "priority": priority}
    given = clean_metadata(session, metadata or {})
    given |= {key: value or None for key, value in named.items() if value is not None}
    if content is None and episode_type is None and entities is None and not given and not still_true:
        raise UsageError("nothing to change; give content, a type, entities, metadata, a priority or a link")
    with session.workspace.exclusive():
        episode = current(session, episode_id)
        old = episode.entry
        text = old.content if content is None else clean_text(session, "content", content, old.content)
        if text != old.content and not Screen(session.workspace).is_private(episode.row.path):
            refuse_private(session, text)
        chosen = {"content": content, "type": episode_type, "entities": entities}
        settled = [*given, *(field for field, value in chosen.items() if value is not None)]
        shown = screened(session.screen, old.metadata)
        given = {key: value for key, value in given.items() if key not in shown or value != shown[key]}
        removed = {key for key, value in given.items() if value is None}
        new = replace(
            old,
            content=text,
            chosen_type=episode_type or old.chosen_type,
            given_entities=old.given_entities if entities is None else clean_entities(session, entities),
            found=old.found if text == old.content else {},
            metadata={key: value for key, value in (old.metadata | given).items() if key not in removed},
        )
        check_choices(new, given if new.type == old.type else new.metadata)
        if new.type == "task" or any(named.values()):
            with session.reading():
                new = replace(new, metadata=new.metadata | resolve_links(session, new.id, given))
        if new.type == old.type == "task" and "status" in given:
            new = with_status(session, replace(new, metadata=new.metadata | {"status": old.status}), given["status"])
        fields = {"content": "content", "chosen_type": "episode_type", "given_entities": "entities"}
        changed = [name for field, name in fields.items() if getattr(old, field) != getattr(new, field)]
        changed += [key for key in given if old.metadata.get(key) != new.metadata.get(key)]
        if still_true or {"content", "entities"} & set(changed):
            before, new = new, confirmed(session.workspace, old, new)
            if still_true and new != before:
                changed.append("still_true")
        return {**rewrite(session, [(episode, new.settling(*settled))], f"update:{new.id}"), "changed": changed}


@verb(group="episodes", effect=Effect.WRITES_FILES)
def supersede(session: Session, episode_id: str, by: str) -> WrittenEpisode:
    """Settle a contradiction: the first episode stays as history, and the second is what holds."""
    with session.workspace.exclusive():
        old = current(session, episode_id)
        new = current(session, by).entry
        if new.id == old.entry.id or new.metadata.get("superseded_by"):
            why = "itself" if new.id == old.entry.id else f"{new.id}, which is superseded itself"
            raise UsageError(f"{old.entry.id} cannot be superseded by {why}")
        entry = replace(old.entry, metadata=old.entry.metadata | {"superseded_by": new.id})
        return rewrite(session, [(old, entry.settling("superseded_by"))], f"supersede:{entry.id}", settled=True)


def require_task(session: Session, task_id: str) -> None:
    with session.reading():
        find_episode(session, task_id, of_type="task")


def with_status(session: Session, task: EpisodeEntry, status: str | None, reason: str | None = None) -> EpisodeEntry:
    if status != task.status and status not in NEXT[task.status]:
        allowed = " or ".join(NEXT[task.status])
        way = f"it can go to {allowed}" if allowed else "untick it in its note to open it again"
        raise ConflictError(f"task {task.id} is {task.status}, so it cannot become {status}; {way}")
    metadata = task.metadata | {"status": status}
    if status != "blocked":
        metadata.pop("blocked_reason", None)
    elif reason and reason.strip():
        metadata["blocked_reason"] = clean_text(session, "reason", reason)
    if status != task.status and status in _TIME_KEYS:
        metadata[_TIME_KEYS[status]] = local_time(now_of(session))
    return replace(task, metadata=metadata)


def current(session: Session, name: str, *, deleted: bool | None = False, of_type: str | None = None) -> StoredEpisode:
    """An episode as its note has it this instant, which a server's watcher may not have reported yet."""
    catch_up(session.workspace, [folder_name(session)])
    with session.reading():
        return find_episode(session, name, deleted=deleted, of_type=of_type)


def rewrite(
    session: Session, pairs: Sequence[tuple[StoredEpisode, EpisodeEntry]], message: str, *, settled: bool = False
) -> WrittenEpisode:
    """Replace episodes by new entries, and describe the first. A `settled` one need not be consolidated again."""
    session.workspace.tokens.load()
    editor = ConceptEditor(session)
    with session.reading():
        for old, new in pairs:
            if new != old.entry:
                editor.change_episode(old, replace(new, updated=editor.now), settled=settled)
        change = editor.change()
    return _described(session, pairs[0][1].id, change.commit(message))


def _described(session: Session, episode_id: str, outcome: WriteOutcome) -> WrittenEpisode:
    with session.reading():
        found = live_episodes(session, [episode_id], even_deleted=True).get(episode_id)
        if found is None:  # An agent may write to a folder that it may not read.
            return cast(WrittenEpisode, {"id": episode_id, **outcome})
        return {**describe_episodes(session, [found], {})[0], **outcome}
