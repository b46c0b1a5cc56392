"""`import_memory`. It takes in an export, ours or Remind's, all or nothing, and leaves Markdown to `agent_files`."""

import os
import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NotRequired, TypedDict, get_args

from xxhash import xxh64_hexdigest

from remind_ls.english.gist import clip
from remind_ls.episodes.concepts.drafts import ConceptDraft, DraftRelation
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.consolidation.answers import Fields
from remind_ls.episodes.export import OURS, VERSION
from remind_ls.episodes.results import WriteOutcome
from remind_ls.episodes.storage.validation import clean_entities, clean_metadata, clean_text
from remind_ls.errors import UsageError
from remind_ls.limits import MEGABYTE, LimitError
from remind_ls.syntax.memory_notes.concepts import RELATIONS, Line, read_concept
from remind_ls.syntax.memory_notes.episodes import ID, ID_LENGTH, TYPES, EpisodeEntry, Priority, Status, read_time
from remind_ls.syntax.memory_notes.seen_code import read_pieces, with_pieces
from remind_ls.text.lines import well_formed
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.parameters import parse_json
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up

EXPORT_LIMIT = 128 * MEGABYTE
_MOST_VALUES = 8_000_000
_COMMIT = re.compile(r"[0-9a-f]{7,64}")


class ImportedFile(TypedDict):
    path: str
    statements: int
    """How many it holds, new or not."""


class ImportResult(WriteOutcome):
    episodes_imported: int
    concepts_imported: int
    skipped: int
    """How many were here already."""
    files: NotRequired[list[ImportedFile]]
    """This and the rest come only with `paths`."""
    superseded: NotRequired[int]
    """How many episodes of an earlier import gave way to a new wording."""
    entries_imported: NotRequired[int]
    """How many rules for every project went into USER.md."""
    entries_archived: NotRequired[int]
    """How many of those rules found no room there."""
    warning: NotRequired[str]


def parse_export(name: str, text: str) -> Any:
    # A file of tiny values takes over twenty times its size in memory, so their number has a limit too.
    if sum(text.count(mark) for mark in ",:[{") > _MOST_VALUES:
        raise LimitError(f"cannot read {name}: it is over the limit of {_MOST_VALUES:,} JSON values")
    return parse_json(name, text) or {}


@verb(group="admin", effect=Effect.WRITES_FILES, slow=True)
def import_memory(session: Session, data: Json | None = None, *, paths: list[str] | None = None) -> ImportResult:
    """Add the episodes and concepts of an export, as one snapshot. Those that are here already are skipped.

    `paths` takes agents' Markdown instead: files such as CLAUDE.md, folders of rules or memories, or a whole project.
    """
    if paths and data is None:
        return _import_markdown(session, paths)
    if paths or data is None:
        raise UsageError("either data or paths is needed")
    return _import_export(session, data)


def _import_markdown(session: Session, paths: list[str]) -> ImportResult:
    from remind_ls.episodes.agent_files.run import import_rules  # `remember` and `recall` in a shell load this module.

    imported = import_rules(session, [Path(os.path.expanduser(path)) for path in paths])
    result: ImportResult = {
        "episodes_imported": len(imported.episodes.added),
        "concepts_imported": 0,
        "skipped": imported.episodes.known + imported.entries.known,
        "files": [{"path": file.name, "statements": len(file.rules)} for file in imported.files],
        "superseded": imported.episodes.reworded,
        "entries_imported": len(imported.entries.added),
        "entries_archived": imported.entries.archived,
        "snapshot_id": imported.outcome["snapshot_id"],
        "unsaved": imported.outcome["unsaved"],
    }
    if imported.warning:
        result["warning"] = imported.warning
    return result


def _import_export(session: Session, data: Json) -> ImportResult:
    top = Fields(session, "export", data, None)
    if "episodes" not in data and "concepts" not in data:
        raise UsageError(
            "this is not an export: it has neither episodes nor concepts; `messages import` takes conversations"
        )
    if data.get("version", VERSION) not in range(1, VERSION + 1):
        raise top.wrong("version", f"from 1 to {VERSION}")
    workspace, table = session.workspace, session.store.episodes
    workspace.tokens.load()
    with workspace.exclusive():
        catch_up(workspace, [folder_name(session)])
        editor = ConceptEditor(session)
        extras = _Extras(top)
        episodes: dict[str, Fields] = {}
        parsed: dict[str, EpisodeEntry] = {}
        for record in top.objects("episodes"):
            entry = _entry(editor, record, extras)
            episodes[entry.id] = record
            parsed[entry.id] = entry
        concepts = {_id_of(record, "summary"): record for record in top.objects("concepts")}
        with session.reading():
            known = {row.id for row in table.by_ids(episodes, ())}
            known |= {row.id for row in table.concepts.by_ids(concepts, ())}
            entries = sorted((entry for entry in parsed.values() if entry.id not in known), key=_day)
            private = {key for key, record in episodes.items() if record.part(OURS).value.get("private")}
            editor.add_episodes([entry for entry in entries if entry.id not in private])
            editor.add_episodes([entry for entry in entries if entry.id in private], private=True)
            editor.aside |= {entry.id: entry.mark for entry in entries if episodes[entry.id].value.get("consolidated")}
            drafts = {key: _draft(editor, key, record) for key, record in concepts.items() if key not in known}
            for key, draft in drafts.items():
                _relate(editor, draft, concepts[key])
            uses = [(key, *_use(concepts[key])) for key in drafts]
            change = editor.change()
        outcome = change.commit(f"import: {len(entries)} episodes, {len(drafts)} concepts")
        with session.store.writing():
            for use in uses:
                table.concepts.set_use(*use)
    made = sum(key in editor.edited for key in drafts)
    return {
        "episodes_imported": len(entries),
        "concepts_imported": made,
        "skipped": len(known),
        "snapshot_id": outcome["snapshot_id"],
        "unsaved": outcome["unsaved"],
    }


class _Extras:
    """What Remind keeps beside an episode, and we keep in it."""

    def __init__(self, top: Fields) -> None:
        self.spellings = {record.text("id"): record.text("display_name") for record in top.objects("entities")}
        self.mentions: dict[str, list[str]] = defaultdict(list)
        self.relations: dict[str, list[list[object]]] = defaultdict(list)
        for record in top.objects("mentions"):
            self.mentions[record.text("episode_id")].append(record.text("entity_id"))
        for record in top.objects("entity_relations"):
            relation = [record.text(key, needed=True) for key in ("source_id", "target_id", "relation_type")]
            for episode_id in record.texts("source_episode_ids") or [record.text("source_episode_id")]:
                self.relations[episode_id].append([*relation, record.number("strength", 0.5)])

    def spelled(self, entity_id: str) -> str:
        (kind, _, name) = entity_id.partition(":")
        spelling = self.spellings.get(entity_id, "")
        written = f"{kind}:{spelling}" if spelling and spelling.lower() == name.lower() else entity_id
        return written.replace(",", " ")


def _day(entry: EpisodeEntry) -> tuple[object, ...]:
    return entry.created.date(), entry.created


def _id_of(record: Fields, text_key: str) -> str:
    """The same at each import, so that a second one adds nothing."""
    return _usable(record.text("id") or f"{record.value.get(text_key)} {record.value.get('created_at')}")


def _usable(given: str) -> str:
    return given if re.fullmatch(ID, given) else xxh64_hexdigest(well_formed(given).encode())[:ID_LENGTH]


def _time(record: Fields, *keys: str) -> datetime | None:
    """The time under the first of these keys that has a value."""
    for key in keys:
        if record.value.get(key):
            time = read_time(record.text(key))
            if time is None:
                raise record.wrong(key, "a time such as 2026-03-02T09:15:00")
            return time
    return None


def _entry(editor: ConceptEditor, record: Fields, extras: _Extras) -> EpisodeEntry:
    session = editor.session
    content = record.value.get("content")
    ours = record.part(OURS)
    if not isinstance(content, str) or not content.strip():
        raise record.wrong("content", "a string that is not empty")
    kind: str | None = record.choice("episode_type", TYPES) if record.value.get("episode_type") else None
    names = [extras.spelled(name) for name in record.texts("entity_ids") + extras.mentions[record.text("id")]]
    found = {"title": record.text("title"), "relations": extras.relations[record.text("id")]}
    if ours.value:
        kind = kind if ours.value.get("chosen_type") else None
        names = ours.texts("given_entities")
        found = ours.part("found").value
    created = _time(ours, "created") or _time(record, "created_at", "timestamp") or editor.now
    entry = EpisodeEntry(
        _id_of(record, "content"),
        clean_text(session, "content", well_formed(content)),
        created,
        kind,
        clean_entities(session, names),
        record.number("confidence", 1.0),
        clean_metadata(session, record.part("metadata").value),
        clean_metadata(session, {key: value for key, value in found.items() if value}),
        None if record.text("updated_at") == record.text("created_at") else _time(record, "updated_at"),
        _time(record, "deleted_at"),
        author=session.screen.incoming(well_formed(ours.text("author"))),
        branch=session.screen.incoming(well_formed(ours.text("branch"))),
        commit=ours.text("commit") if _COMMIT.fullmatch(ours.text("commit")) else "",
    )
    if ours.text("code"):
        entry = with_pieces(entry, read_pieces(ours.text("code")))
    if kind != "task":
        return entry
    task = Fields(session, f"task {entry.id}", {"status": "todo", "priority": "p1"} | entry.metadata, None)
    state = {"status": task.choice("status", get_args(Status)), "priority": task.choice("priority", get_args(Priority))}
    return replace(entry, metadata=entry.metadata | state)


def _draft(editor: ConceptEditor, concept_id: str, record: Fields) -> ConceptDraft:
    draft = editor.create(concept_id)
    ours = record.part(OURS)
    theirs = ours.text("theirs")
    if theirs:
        draft.note = read_concept(theirs, "")
        if not draft.note.of("title"):
            draft.note.lines.insert(0, Line("", "title", ours=True))
    draft.note.created = _time(record, "created_at")
    draft.deleted = _time(record, "deleted_at")
    draft.title = " ".join(record.text("title").split())
    draft.summary = ours.text("lead") if ours.value else record.text("summary", needed=True)
    draft.authored = bool(ours.value.get("authored")) if ours.value else True
    draft.topic = tuple(ours.texts("topic"))
    draft.fixed = set(ours.texts("fixed"))
    draft.confidence = record.number("confidence", 0.5)
    draft.tags = tuple(record.texts("tags"))
    own = {line.text for line in draft.theirs()}
    draft.conditions = "" if record.text("conditions") in own else record.text("conditions")
    draft.exceptions = [text for text in record.texts("exceptions") if text not in own]
    for gist in editor.gists(map(_usable, record.texts("source_episodes"))):
        draft.sources[gist.id], draft.marks[gist.id] = None, gist.entry.mark
    draft.title = draft.title or ("" if draft.sources else clip(" ".join(draft.summary.split()), 60))
    return draft


def _relate(editor: ConceptEditor, draft: ConceptDraft, record: Fields) -> None:
    for link in record.objects("relations"):
        key = link.choice("type", RELATIONS), _usable(link.text("target_id", needed=True))
        if key[1] != draft.id and editor.draft(key[1]):
            draft.relations[key] = DraftRelation(link.number("strength", 0.5), link.text("context"))


def _use(record: Fields) -> tuple[float, int, float | None]:
    count = record.value.get("access_count") or 0
    last = _time(record, "last_accessed")
    if type(count) is not int or not 0 <= count < 2**62:
        raise record.wrong("access_count", "a whole number")
    return record.number("decay_factor", 1.0), count, last.timestamp() if last else None
